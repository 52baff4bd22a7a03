"""Using the pages as a player does. Set KQ_SCREENSHOTS to a folder to keep a picture of each `inspect`."""

import contextlib
import os
from pathlib import Path

import numpy as np

from kq_agents.protocol import Service
from kq_agents.web import replay_page
from support.firefox import Tab, until
from support.serving import serving

SCREENS = {"laptop": {"width": 1366, "height": 768}, "phone": {"width": 390, "height": 844}}
PATIENCE_MS = 600_000  # the first game of a ruleset compiles it
DOUBLE_CLICK_MS = 500


class Statue:
    stateless = True

    def act(self, team):
        return np.zeros((len(team.records), team.size), np.int64)


def inspect(page, name):
    """At each width, nothing spills over the side."""
    for screen, size in reversed(SCREENS.items()):
        page.set_viewport_size(size)
        assert page.evaluate("document.documentElement.scrollWidth") <= size["width"]
        if folder := os.environ.get("KQ_SCREENSHOTS"):
            page.screenshot(path=Path(folder, f"{name}-{screen}.png"), full_page=screen == "phone")


def texts(page, selector):
    return page.evaluate(
        "(selector) => [...document.querySelectorAll(selector)].map((each) => each.textContent)", selector
    )


def wait_for(page, selector, words=""):
    until(lambda: any(words in each for each in texts(page, selector)))


def idle(page):
    until(lambda: page.evaluate("document.body.ariaBusy === 'false'"), PATIENCE_MS / 1000)


def settle(page):
    idle(page)
    assert page.is_hidden("#trouble"), page.inner_text("#trouble")


def click(page, selector, **options):
    """A real click, too late to be the second half of a double one."""
    page.wait_for_timeout(DOUBLE_CLICK_MS)
    page.click(selector, **options)
    idle(page)


def press(page, selector):
    """Quicker than `click`, but not twice running on one button."""
    page.dispatch_event(selector, "click")
    settle(page)


def start(page, url, name, bot="random"):
    page.goto(url)
    settle(page)
    page.click(f'input[value="{name}"]')
    page.select_option("#bot", bot)
    page.select_option("#level", "hard")
    press(page, "#start")


def play_out(page):
    while page.is_hidden("#verdict"):
        press(page, "#suggest")
        press(page, "#commit")


@contextlib.contextmanager
def facing_statues(page, setting, **options):
    """Start a game against a team that only waits, and yield the service."""
    service = Service({"statue": Statue()}, {"test": setting}, seed=1, **options)
    with serving(service) as url:
        start(page, url, "test", "statue")
        yield service


def download(page, selector):
    """Click, and return the path of the file that is saved."""
    if isinstance(page, Tab):
        click(page, selector)
        return until(lambda: [each for each in page.browser.downloads.glob("*.json") if each.stat().st_size])[0]
    with page.expect_download() as saved:
        click(page, selector)
    return saved.value.path()


def match_of(page):
    return page.evaluate("sessionStorage.getItem('match')")


def watch(page, replay, folder):
    (folder / "replay.html").write_text(replay_page(replay), encoding="utf-8")
    page.goto((folder / "replay.html").as_uri())
