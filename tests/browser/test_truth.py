"""What the pages show agrees with the game."""

import pytest

from kq_agents.protocol import Service
from kq_env.arena.state import ALIVE, has_bit
from kq_env.interchange.narration import events_of, narrate
from kq_env.replay import record
from support.browsing import click, facing_statues, inspect, press, settle, watch
from support.killquest import Zone, ann, bob, gear, row, who
from support.position import hallway
from support.readings import FIVE, lively_game, reading_of
from support.serving import serving
from support.suite import scenario, snowballs

pytestmark = pytest.mark.browser

READ_EVERY_STEP = """(steps) => Array.from({ length: steps }, (_, step) => {
    const all = (selector, root = document) => [...root.querySelectorAll(selector)];
    Object.assign(document.getElementById("scrub"), { value: step }).dispatchEvent(new Event("input"));
    const cards = all("#cards .card").map((card) => [card.dataset.seat, {
        kind: card.className,
        badge: card.querySelector(".badge").textContent,
        name: card.querySelector("b").textContent,
        caption: card.querySelector(".caption").textContent,
        facts: all(".fact", card).map((fact) => fact.textContent).join("; "),
        meter: Number(card.querySelector(".meter")?.style.getPropertyValue("--share")),
        bar: document.querySelector(`.token[data-seat="${card.dataset.seat}"] .life`)?.getAttribute("width") / 28,
    }]);
    const lines = all("#log section:first-child .line");
    const latest = lines.map((line) => (line.querySelector("summary") ?? line).textContent);
    return { cards: Object.fromEntries(cards), latest, chapters: all("#log section").length };
})"""


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("name", FIVE)
def test_every_card_bar_and_story_line_agrees_with_the_game(page, name, seed, tmp_path):
    setting, (games, declared) = scenario(name), lively_game(name, seed, 90)
    names, replay = setting.names(games[0]), record(setting, seed, declared)
    watch(page, replay, tmp_path)
    wounded = 0
    for eyes, team in [("truth", None), ("red", 0), ("blue", 1)]:
        page.click(f'#eyes [value="{eyes}"]')
        chapters, ending = 0, None
        for game, frame, shown in zip(games, replay["frames"], page.evaluate(READ_EVERY_STEP, len(games)), strict=True):
            wounded += _check_cards(setting.ruleset, game, team, names, shown["cards"])
            lines = narrate(setting.ruleset, events_of(setting.ruleset, game, team), names)
            if frame["scenes"][eyes].get("ending") != ending:
                lines.append(ending := frame["scenes"][eyes]["ending"])
            chapters += bool(lines)
            assert shown["chapters"] == chapters and (not lines or shown["latest"] == lines)
    assert wounded > 5


def _check_cards(ruleset, game, team, names, cards):
    """Returns how many of them show a wound."""
    badges = [card["badge"] for card in cards.values() if card["badge"] != "?"]
    assert len(set(badges)) == len(badges)
    wounded = 0
    for seat, card in ((int(seat), card) for seat, card in cards.items()):
        fighter = game.world.fighters[seat]
        own = team in (None, fighter.team)
        current = fighter.status == ALIVE and (own or has_bit(game.views[team].visible, seat))
        assert current == ("alive" in card["kind"] and "remembered" not in card["kind"])
        assert own or not card["facts"]
        if not current and "remembered" not in card["kind"]:
            continue
        reading = reading_of(ruleset, fighter if current else game.views[team].fighters[seat])
        assert card["name"] == names[seat] and card["meter"] == pytest.approx(reading.life, abs=1e-3)
        assert card["bar"] != card["bar"] or card["bar"] == pytest.approx(reading.life, abs=1e-3)  # a pile has none
        assert [each for each in reading.public if each not in card["caption"]] == []
        assert not own or [each for each in reading.private if each not in f"{card['caption']} {card['facts']}"] == []
        wounded += reading.life < 1
    return wounded


def test_a_card_in_play_follows_the_gun_and_a_miss_has_no_damage(page):
    zone = Zone("1.....2", ann(gear(".22 pistol", rounds=30), dex=3), bob(dex=20))
    with facing_statues(page, zone.scenario):
        click(page, "#commit")
        click(page, '.occupied[data-at="6,0"]')
        click(page, '[data-action="fire_4_enemy_0"]')
        click(page, "#commit")
        assert "(2/6 loaded, 24 spare)" in page.inner_text("#cards")
        page.click("#log summary")
        assert page.locator("#log .die", has_text="damage").all_text_contents() == ["damagenone"] * 4


def test_victory_leaves_no_enemy_standing_who_died_out_of_sight(page):
    drawing = "+---+---+---+\n|         2 |\n+   +---+   +\n|   | 1 |   |\n+   +-D-+   +\n|           |\n+---+---+---+"
    with facing_statues(page, snowballs(map={"drawing": drawing}, team_size=1, fire_round=1)):
        assert page.inner_text("#verdict h2") == "Victory" and "no other team is left" in page.inner_text("#verdict")
        assert page.locator(".card.blue.gone").count() == 1 and page.locator("#board .token.blue").count() == 0


def test_a_team_that_is_knocked_out_is_told(page):
    teams = [who("Ann", "explosive grenade")], [bob()], [who("Cy")]
    zone = Zone(row("| 1     D 2 D 3 |"), *teams, rounds=9)
    with facing_statues(page, zone.scenario):
        click(page, "#commit")
        click(page, "[data-throw]")
        click(page, '[data-action="throw_explosive_here"]')
        for _ in range(2):
            click(page, "#commit")
        click(page, '[data-action="smother"]')
        click(page, "#commit")
        assert "You had nobody left after round 2." in page.inner_text("#verdict")
        assert "Red has nobody left in the fight" in page.inner_text("#log")


def test_a_long_story_is_whole_and_its_news_comes_into_view(page, tmp_path):
    setting = snowballs(map={"drawing": hallway("1.........2")}, team_size=1, fire=False)
    east, west = map(setting.ruleset.actions.names.index, ("move_e1", "move_w1"))
    watch(page, record(setting, 0, [[east, 0], [west, 0]] * 40), tmp_path)
    page.fill("#scrub", "79")
    assert page.locator("#log section").count() == 79
    page.locator("#log section").last.scroll_into_view_if_needed()
    assert page.evaluate("document.getElementById('log').scrollTop") > 0
    page.click("#forward")
    assert page.evaluate("document.getElementById('log').scrollTop") == 0


def test_the_lobby_describes_the_choices_and_opens_on_an_easy_opponent(page):
    mission = snowballs(rounds=12, objective={"task": "reach", "defender": "blue"})
    with serving(Service(scenarios={"raid": mission})) as url:
        page.goto(url)
        settle(page)
        assert "Red must reach the marked square by round 12" in page.inner_text("fieldset:has-text('Missions')")
        assert page.locator("#team option").all_inner_texts() == ["Red: attack", "Blue: defend"]
    with serving(Service()) as url:
        page.goto(url)
        settle(page)
        bots = page.locator("#bot option").all_inner_texts()
        assert (bots[0], bots[-1]) == ("Random (harmless)", "Tactician (hardest)")
        assert page.input_value("#bot") == "champion" and "trained" in page.inner_text("#briefing")
        assert page.input_value("#level") == "easy"
        page.check('input[value="killzone"]')
        assert "You field 5 against 5." in page.inner_text("#briefing")
        page.select_option("#roster", "baker_street")
        assert "4 against 5, so you are outnumbered" in page.inner_text("#briefing")
        assert "Sherlock Holmes (" in page.inner_text("#briefing")
        inspect(page, "lobby")
        press(page, "#start")
        assert page.locator(".card.red").count() == 4
        assert "champion#easy" in page.inner_text(".cards").lower()
