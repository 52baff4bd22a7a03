"""A player's game is never lost, in either browser."""

import threading

import pytest

from kq_agents.protocol import Limits
from kq_agents.protocol.hosting import Lobby
from kq_env.replay import load_replay
from support.browsing import (
    DOUBLE_CLICK_MS,
    click,
    download,
    facing_statues,
    idle,
    inspect,
    match_of,
    play_out,
    press,
    settle,
    texts,
    wait_for,
)
from support.position import hallway
from support.suite import snowballs

pytestmark = [pytest.mark.browser, pytest.mark.parametrize("browser_name", ["chromium", "firefox"])]

YARD = snowballs(map={"drawing": hallway("111......222")}, team_size=3, fire=False)


@pytest.fixture
def service(page):
    with facing_statues(page, YARD) as service:
        yield service


def turn(page, service):
    return service.look(match_of(page))["turn"]


def ordered(page):
    return len(texts(page, "#squad .done"))


def advance(page, steps):
    for _ in range(steps):
        press(page, "#suggest")
        press(page, "#commit")


def click_twice(page, selector):
    """The second click comes 100 ms after the page is ready for it, which is what defeats a mere busy flag."""
    page.wait_for_timeout(DOUBLE_CLICK_MS)
    script = """async (selector) => {
        document.querySelector(selector).scrollIntoView({ block: "center" });
        const { x, y, width, height } = document.querySelector(selector).getBoundingClientRect();
        const at = { clientX: x + width / 2, clientY: y + height / 2, detail: 1, bubbles: true };
        const under = () => document.elementFromPoint(at.clientX, at.clientY);
        const click = () => under().dispatchEvent(new MouseEvent("click", at));
        const began = performance.now();
        click();
        do await new Promise((resolve) => setTimeout(resolve, 100));
        while (document.body.ariaBusy === "true" && performance.now() - began < 300);
        click();
    }"""
    page.evaluate(script, selector)
    settle(page)


def fail_once(page, answered):
    """The next request fails, after the server has acted on it if `answered`."""
    script = """(answered) => {
        const real = fetch;
        fetch = async (...parts) => {
            fetch = real;
            if (answered) await real(...parts);
            throw new TypeError("Failed to fetch");
        };
    }"""
    page.evaluate(script, answered)


def test_a_double_click_is_one_click(page, service):
    click_twice(page, '[data-action="wait"]')
    assert ordered(page) == 1
    click_twice(page, "#commit")
    assert turn(page, service) == 1
    click(page, "#commit", click_count=2)
    assert turn(page, service) == 2


def test_reloading_keeps_the_story_and_the_orders(page, service):
    advance(page, 3)
    click(page, '[data-action="wait"]')
    story = page.inner_text("#log")
    assert "throws at" in story
    page.reload()
    page.reload()
    settle(page)
    assert (page.inner_text("#log"), ordered(page)) == (story, 1) and "Round 4" in page.inner_text("#clock")


def test_a_failed_request_on_arriving_loses_nothing(page, service, monkeypatch):
    advance(page, 1)
    monkeypatch.setattr(service, "look", lambda match: 1 / 0)
    page.reload()
    idle(page)
    assert "did not answer" in page.inner_text("#trouble")
    monkeypatch.undo()
    page.errors.clear()
    click(page, "#trouble button")
    assert "Round 2" in page.inner_text("#clock")


@pytest.mark.parametrize("answered", [False, True])
def test_a_turn_that_fails_is_played_once_with_its_orders(page, service, answered):
    press(page, "#suggest")
    fail_once(page, answered)
    click(page, "#commit")
    assert ordered(page) == 3
    click(page, "#trouble button")
    assert turn(page, service) == 1 and "throws at" in page.inner_text("#log")
    assert all("409" in error for error in page.errors)
    page.errors.clear()


def test_a_new_tab_offers_to_resume_and_both_stay_in_step(page, service, new_tab):
    advance(page, 1)
    other = new_tab()
    other.goto(page.url)
    settle(other)
    assert "round 2" in other.inner_text("#unfinished")
    click(other, "#unfinished button")
    click(other, '[data-action="wait"]')
    wait_for(page, "#squad .done")
    advance(other, 1)
    wait_for(page, "#clock", "Round 3")
    settle(page)
    assert page.inner_text("#log") == other.inner_text("#log") and ordered(page) == 0


def test_a_game_that_the_server_has_lost_says_so_and_offers_another(page, service):
    service._lobby = Lobby(Limits().matches, Limits().idle_seconds)  # all that a restart changes
    click(page, "#commit")
    assert "restarted" in page.inner_text("#verdict") and page.is_hidden("#trouble")
    assert not texts(page, "#board [role=button]") and page.is_hidden("#commit")
    page.errors.clear()
    click(page, "#again")
    assert page.is_hidden("#unfinished")
    click(page, "#start")
    assert turn(page, service) == 0


def test_only_a_slow_request_brings_the_banner(page, service, monkeypatch):
    page.evaluate("() => { const real = setTimeout; setTimeout = (work, ms) => real(work, ms === 4000 ? 50 : ms); }")
    released, decide = threading.Event(), service.decide
    monkeypatch.setattr(service, "decide", lambda *parts: released.wait(60) and decide(*parts))
    page.dispatch_event("#suggest", "click")
    wait_for(page, "#trouble", "Still waiting for the server")
    released.set()
    settle(page)


def test_suggest_keeps_the_orders_already_given(page, service):
    click(page, '[data-action="wait"]')
    press(page, "#suggest")
    first, *others = texts(page, "#orders .option")
    assert first.endswith("Wait") and len(others) == 2 and all("Throw: Child" in each for each in others)


def test_a_finished_game_is_watched_and_downloaded(page, service, browser_name):
    play_out(page)
    steps, story = turn(page, service), page.inner_text("#log")
    click(page, "#watch")
    page.fill("#scrub", "0")
    assert page.inner_text("#progress") == f"Step 0 of {steps}" and page.inner_text("#eyes") == "Red's view"
    page.fill("#scrub", str(steps))
    assert page.inner_text("#log") == story
    if browser_name == "chromium":
        inspect(page, "rewatch")
    saved = load_replay(download(page, "#download"))
    assert (saved["eyes"], saved["setup"], len(saved["frames"])) == ("red", {"scenario": "snowballs"}, steps + 1)
