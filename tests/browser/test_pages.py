"""Both pages, from start to finish in each ruleset."""

from pathlib import Path

import pytest

from kq_agents.protocol import Service
from kq_agents.server.guards import Guard
from kq_env.replay import load_replay
from support.browsing import click, inspect, press, settle, start, watch
from support.serving import HOSTILE, recorded, serving, with_hostile_names
from support.suite import ONE_PER_RULESET, every_ruleset, scenario, snowballs

pytestmark = pytest.mark.browser


@pytest.mark.parametrize("name", [*ONE_PER_RULESET, "breach"])
def test_a_whole_game_is_played(page, name):
    with serving(Service(scenarios={name: scenario(name)}, seed=1)) as url:
        start(page, url, name, "hunter")
        if not page.locator(".reach").count():  # a round need not begin with moving
            press(page, "#commit")
        near = page.locator(".reach:not(.risky)").first
        square = near.get_attribute("aria-label").partition(" to ")[2]
        near.dispatch_event("click")
        assert page.locator(".layer-over .plan").count() == 1
        click(page, "#commit")
        assert f"moves to {square}" in page.inner_text("#log")
        aimed = False
        while page.locator("#verdict").is_hidden():
            if not aimed and page.locator(".sights text").count():
                inspect(page, f"play-{name}")
                click(page, ".sights circle", force=True)
                click(page, ".option:has(.odds)")
                assert page.locator(".layer-over .plan.aimed").count() == 1
                aimed = True
            press(page, "#suggest")
            press(page, "#commit")
        assert aimed
        assert page.inner_text("#verdict h2") in ("Victory", "Defeat", "A draw", "Time ran out")
        inspect(page, f"end-{name}")
        press(page, "#again")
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


@pytest.mark.parametrize(
    "path", sorted(Path(__file__).parents[1].glob("released/*/replays/*")), ids=lambda path: path.stem
)
def test_a_released_replay_is_watched_to_its_end(page, path, tmp_path):
    replay = load_replay(path)
    watch(page, replay, tmp_path)
    page.fill("#scrub", str(len(replay["frames"]) - 1))
    assert page.locator("#progress b").is_visible() and page.locator("#log .line").count() > 0
    assert replay["sheets"][0]["name"] in page.inner_text("#cards")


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
            piled = sum(int(each[1:]) - 1 for each in page.locator("#board .pile text").all_text_contents())
            placed = sum(each["status"] in ("alive", "dead") for each in scene["fighters"])
            assert page.locator("#board .token").count() + piled == placed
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
