"""Both pages in headless Chromium, which must be on PATH. Run with `pytest -m browser`.

Set KQ_SCREENSHOTS to a folder to keep a picture of each ruleset at each width.
"""

import os
import shutil
from pathlib import Path

import pytest

from kq_agents.protocol import Service
from kq_agents.server.guards import Guard
from kq_agents.web import replay_page
from support.serving import HOSTILE, recorded, serving, with_hostile_names
from support.suite import every_ruleset, scenario, snowballs

pytestmark = pytest.mark.browser

SCREENS = {"laptop": {"width": 1366, "height": 768}, "phone": {"width": 390, "height": 844}}
PATIENCE_MS = 600_000  # the first game of a ruleset compiles it


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    program = shutil.which("chromium") or shutil.which("chromium-browser") or pytest.fail("Chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def page(browser):
    """Any error in the console fails the test, unless the test takes it from `page.errors`."""
    page = browser.new_page(viewport=SCREENS["laptop"], reduced_motion="reduce")
    page.errors, page.fetched = [], []
    page.set_default_timeout(PATIENCE_MS / 10)
    page.on("console", lambda message: message.type == "error" and page.errors.append(message.text))
    page.on("pageerror", lambda error: page.errors.append(error))
    page.on("request", lambda request: page.fetched.append(request.url))
    yield page
    page.close()
    assert page.errors == []


def inspect(page, name):
    """At each width, nothing spills over the side."""
    for screen, size in reversed(SCREENS.items()):
        page.set_viewport_size(size)
        assert page.evaluate("document.documentElement.scrollWidth") <= size["width"]
        if folder := os.environ.get("KQ_SCREENSHOTS"):
            page.screenshot(path=Path(folder, f"{name}-{screen}.png"), full_page=screen == "phone")


def settle(page):
    page.locator('body[aria-busy="false"]').wait_for(timeout=PATIENCE_MS)
    assert page.locator("#trouble").is_hidden(), page.inner_text("#trouble")


def press(page, selector):
    page.locator(selector).first.dispatch_event("click")
    settle(page)


def start(page, url, name):
    page.goto(url)
    settle(page)
    page.check(f'input[value="{name}"]')
    page.select_option("#bot", "random")
    page.click("#start")
    settle(page)


@every_ruleset
def test_a_whole_game_is_played(page, name):
    with serving(Service(scenarios={name: scenario(name)}, seed=1)) as url:
        start(page, url, name)
        if not page.locator(".reach").count():  # a round need not begin with moving
            press(page, "#commit")
        square = page.locator(".reach").last.get_attribute("aria-label").removeprefix("Move to ")
        page.locator(".reach > rect").last.click(position={"x": 3, "y": 3})
        assert page.locator(".layer-over .plan").count() == 1
        page.click("#commit")
        settle(page)
        assert f"moves to {square}" in page.inner_text("#log")
        aimed = False
        while page.locator("#verdict").is_hidden():
            if not aimed and page.locator(".sights text").count():
                inspect(page, f"play-{name}")
                page.locator(".sights circle").last.click()
                aimed = True
                if not page.locator(".layer-over .plan").count():
                    page.locator(".option:has(.odds)").first.click()
                assert page.locator(".layer-over .plan.aimed").count() == 1
            press(page, "#suggest")
            press(page, "#commit")
        assert aimed
        assert page.inner_text("#verdict h2") in ("Victory", "Defeat", "A draw", "Time ran out")
        inspect(page, f"end-{name}")
        press(page, "#verdict button")
        assert page.locator("#lobby").is_visible()
    assert all(each == f"{url}/" or each.startswith(f"{url}/v1/") for each in page.fetched)


def test_a_token_is_asked_for_and_a_reload_keeps_the_match(page):
    token = "a-long-enough-token"
    with serving(Service(scenarios={"snow": with_hostile_names(scenario("snowballs"))}), Guard(token=token)) as url:
        page.goto(url)
        page.fill("#token", token)
        page.keyboard.press("Enter")
        page.locator("#lobby").wait_for()
        assert all("401" in error for error in page.errors)
        inspect(page, "lobby")
        page.errors.clear()
        start(page, url, "snow")
        press(page, "#commit")
        page.reload()
        settle(page)
        assert "Round 2" in page.inner_text("#clock")
        assert HOSTILE in page.inner_text("#orders") and page.locator("img").count() == 0


def test_the_api_docs_need_nothing_from_elsewhere(page):
    with serving(Service()) as url:
        page.route(lambda address: not address.startswith(url), lambda route: route.abort())
        page.goto(f"{url}/docs")
        page.get_by_text("Ask a bot for a team's declarations").wait_for()
    assert all(each.startswith((url, "data:")) for each in page.fetched)


def watch(page, replay, folder):
    (folder / "replay.html").write_text(replay_page(replay), encoding="utf-8")
    page.goto((folder / "replay.html").as_uri())


@every_ruleset
def test_a_replay_is_scrubbed(page, name, tmp_path):
    replay = recorded(scenario("killzone" if name == "skirmish" else name))
    frames = [frame["scenes"] for frame in replay["frames"]]
    busiest = max(
        range(len(frames)), key=lambda at: sum(each["target"] is not None for each in frames[at]["red"]["events"])
    )
    watch(page, replay, tmp_path)
    for eyes in ("truth", "blue", "red"):
        page.click(f'#eyes [value="{eyes}"]')
        for step in (len(frames) - 1, 0, len(frames) // 2, busiest):
            page.fill("#scrub", str(step))
            scene = frames[step][eyes]
            assert f"Round {frames[max(0, step - 1)][eyes]['round']}" in page.inner_text("#clock")
            assert page.locator("#board .token").count() == sum(
                each["status"] in ("alive", "dead") for each in scene["fighters"]
            )
            assert page.locator("#board .fog").count() == (eyes != "truth")
    assert page.locator("#board .shot").count() > 0
    page.locator("#log summary").first.click()
    assert page.locator("#log .die").first.is_visible()
    inspect(page, f"watch-{name}")
    assert len(page.fetched) == 1


def test_a_replay_plays_and_pauses_and_names_stay_text(page, tmp_path):
    page.emulate_media(reduced_motion="no-preference")
    watch(page, recorded(with_hostile_names(scenario("snowballs"))), tmp_path)
    page.select_option("#speed", "3")
    page.click("#play")
    page.locator("#log section").first.wait_for()
    page.click("#play")
    paused = page.input_value("#scrub")
    page.wait_for_timeout(1000)
    assert page.input_value("#scrub") == paused != "0"
    page.click("#play")
    page.locator("#progress b").wait_for()
    assert HOSTILE in page.inner_text("#cards") and HOSTILE in page.inner_text("#log")
    assert page.locator("img").count() == 0


def test_both_pages_show_water_and_the_objective(page, tmp_path):
    drawing = """
        +---+---+---+---+
        | 1 | ~       2 |
        +   +   +   +   +
        |     ~   !     |
        +   +   +   +   +
        |               |
        +---+---+---+---+
    """
    pond = snowballs(map={"drawing": drawing}, team_size=1, rounds=30, objective={"task": "reach", "defender": "blue"})

    def check(name):
        assert page.inner_text("#objective") == "Red must reach (2, 1) by round 30, or blue wins"
        assert page.locator("#board .goal").get_attribute("transform") == "translate(80 40)"
        assert page.locator("#board .water path").first.get_attribute("d").count("z") == 2
        assert sum(each.get_attribute("d").count("M") for each in page.locator("#board .wall").all()) == 14 + 1
        assert {"Water", "Objective"} <= {each.inner_text() for each in page.locator("#legend li").all()}
        inspect(page, name)

    watch(page, recorded(pond), tmp_path)
    check("watch-pond")
    with serving(Service(scenarios={"pond": pond}, seed=1)) as url:
        start(page, url, "pond")
        check("play-pond")
