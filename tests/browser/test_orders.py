"""A player knows what an order does, and can reach it by mouse, keyboard or thumb."""

import json
from pathlib import Path

import pytest

from kq_agents.league.page import page as league_page
from support.browsing import SCREENS, click, facing_statues, inspect, watch
from support.killquest import Zone, ann, bob, gear, row, who
from support.position import Position, hallway
from support.serving import recorded
from support.suite import scenario

pytestmark = pytest.mark.browser

HALL = """
+---+---+---+---+---+---+---+
|                           |
+   +   +   +   +   +   +   +
|     1   1           2     |
+   +   +   +   +   +   +   +
|                           |
+---+---+---+---+---+---+---+
"""


def ordered(page):
    return page.locator("#squad .done").count()


def test_a_run_into_a_wall_is_warned_of_before_and_after_it_is_ordered(page):
    with facing_statues(page, Zone(HALL, [ann(), who("Cy")], bob()).scenario):
        assert "Crashes into the wall after 1 of" in page.inner_text('[data-action="run_north"]')
        assert "Crashes" not in page.inner_text('[data-action="run_east"]')
        click(page, '[data-action="run_north"]')
        assert "Ann — Run north. Crashes" in page.inner_text("#cautions")
        inspect(page, "crash")


def test_a_throw_is_aimed_on_the_board_and_never_ordered_by_one_click(page):
    with facing_statues(page, Zone(HALL, [ann("explosive grenade"), who("Cy")], bob()).scenario):
        click(page, "#commit")
        click(page, '.occupied[data-at="5,1"]')
        assert ordered(page) == 0 and "Bursts as round 2 ends" in page.inner_text("#orders")
        page.keyboard.press("Escape")
        click(page, "[data-throw]")
        page.hover('[data-action="throw_explosive_e3"] rect')
        assert page.locator(".layer-sketch .area").get_attribute("d").count("z") == 11
        assert page.locator(".layer-sketch text").text_content() == "Bursts as round 2 ends"
        inspect(page, "aiming")
        click(page, '[data-action="throw_explosive_e3"] rect')
        assert page.locator(".layer-over .area").count() == 1 and "your own Cy" in page.inner_text("#cautions")


def test_a_dive_is_marked_on_the_board(page):
    teams = ([{"name": name, "kind": "knight"}] for name in ("Ann", "Bob"))
    with facing_statues(page, Position(hallway("..12"), *teams, ruleset="quest").scenario):
        assert page.locator(".reach").count() == page.locator(".reach.risky").count() > 0
        assert "30% to fall prone" in page.inner_text("#orders")
        inspect(page, "dive")


def test_a_door_is_clicked_and_a_missing_action_is_explained(page):
    zone = Zone(row("|     1 D 2 |"), ann(gear(".22 pistol", rounds=12), "lockpicks"), bob())
    with facing_statues(page, zone.scenario):
        click(page, ".doorway", force=True)
        assert "stands beside it" in page.inner_text("#orders")
        click(page, "#commit")
        assert "Reload: The gun is full." in page.inner_text("#orders")
        click(page, ".doorway", force=True)
        offered = [each.get_attribute("data-action") for each in page.locator("#orders .option").all()]
        assert offered == ["attack_wall_east", "attack_lock_east", "unlock_east"]
        inspect(page, "door")


def test_a_lit_square_with_a_teammate_on_it_can_be_moved_to(page):
    with facing_statues(page, Zone(HALL, [ann(), who("Cy")], bob()).scenario):
        click(page, '.occupied[data-at="2,1"]')
        assert page.locator("#orders .option b").all_inner_texts() == ["Move to (2, 1)", "Give orders to Cy"]
        click(page, "#orders .option")
        click(page, "#commit")
        assert "Ann moves to (2, 1)" in page.inner_text("#log")


def test_a_crowd_is_piled_up_and_listed(page):
    names = ["Ann", "Abe", "Amy", "Art"]
    with facing_statues(page, Zone(HALL.replace("|     1   1", "|         1"), list(map(who, names)), bob()).scenario):
        assert page.locator("#board .token.red text").all_text_contents() == ["\xd74"]
        assert page.locator(".crowd .badge").all_inner_texts() == ["A1", "A2", "A3", "A4"]
        assert all(name in page.inner_text(".crowd") for name in names)
        inspect(page, "crowd")


def test_the_keyboard_keeps_its_place_after_an_order(page):
    with facing_statues(page, Zone(HALL, [ann(), who("Cy")], bob()).scenario):
        assert page.evaluate("document.activeElement.textContent") == "Orders for Ann"
        for heading in ("Orders for Cy", "Orders are ready"):
            page.keyboard.press("Tab")
            page.keyboard.press("Enter")
            assert page.evaluate("document.activeElement.textContent") == heading


@pytest.mark.parametrize("browser_name", ["chromium", "firefox"])
def test_space_plays_a_replay_whichever_button_was_last_pressed(page, tmp_path):
    watch(page, recorded(scenario("snowballs")), tmp_path)
    page.select_option("#speed", "0.5")
    page.fill("#scrub", "3")
    page.click("#back")
    page.keyboard.press(" ")
    assert page.inner_text("#play") == "Pause" and int(page.input_value("#scrub")) >= 2
    page.keyboard.press(" ")
    assert page.inner_text("#play") == "Play"


def test_on_a_phone_the_board_the_story_and_the_turn_are_on_one_screen(page):
    page.set_viewport_size(SCREENS["phone"])
    with facing_statues(page, scenario("skirmish")):
        click(page, "#suggest")
        click(page, "#commit")
        for selector in ("#board", "#log .line", "#commit"):
            box = page.locator(selector).first.bounding_box()
            assert box["y"] >= -1 and box["y"] + box["height"] <= SCREENS["phone"]["height"] + 1


def test_the_leagues_plot_fits_a_phone_and_its_matrix_names_the_columns(page):
    table = json.loads((Path(__file__).parents[1] / "released/0.1.0/league/results.json").read_text())
    table["bots"] = [{"remote": False} | bot for bot in table["bots"]]
    page.set_content(league_page(table))
    inspect(page, "league")
    page.set_viewport_size(SCREENS["phone"])
    edges = page.evaluate("[...document.querySelectorAll('svg *')].map((each) => each.getBoundingClientRect().right)")
    assert 300 < max(edges) <= SCREENS["phone"]["width"]
    assert page.locator(".matrix thead th").all_inner_texts()[1:] == [f"v {bot['name']}" for bot in table["bots"]]
