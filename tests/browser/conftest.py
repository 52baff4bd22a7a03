"""Headless Chromium, and Firefox where a test asks for both. Each must be on PATH. Run with `pytest -m browser`."""

import contextlib
import shutil

import pytest

from support.browsing import PATIENCE_MS, SCREENS
from support.firefox import running


def _program(*names):
    return next(filter(None, map(shutil.which, names)), None) or pytest.fail(f"{names[0]} is not on PATH")


@pytest.fixture(scope="session")
def chromium():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=_program("chromium", "chromium-browser"))


@pytest.fixture(scope="session")
def firefox(tmp_path_factory):
    with running(_program("firefox-esr", "firefox"), tmp_path_factory.mktemp("firefox")) as browser:
        yield browser


@pytest.fixture
def browser_name():
    return "chromium"


@pytest.fixture
def new_tab(request, browser_name):
    """Opens tabs that share their storage. An error in a console fails the test, unless it is cleared from `errors`."""
    browser = request.getfixturevalue(browser_name)
    with _tabs(browser) if browser_name == "chromium" else browser.tabs(SCREENS["laptop"]) as open_tab:
        yield open_tab


@contextlib.contextmanager
def _tabs(chromium):
    context = chromium.new_context(viewport=SCREENS["laptop"], reduced_motion="reduce")
    context.set_default_timeout(PATIENCE_MS / 10)
    errors, crashes = [], []

    def open_tab():
        page = context.new_page()
        page.errors, page.fetched = errors, []
        page.on("console", lambda message: message.type == "error" and errors.append(message.text))
        page.on("pageerror", lambda error: crashes.append(error))
        page.on("request", lambda request: page.fetched.append(request.url))
        return page

    yield open_tab
    context.close()
    assert crashes == errors == []


@pytest.fixture
def page(new_tab):
    return new_tab()
