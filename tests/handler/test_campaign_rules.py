"""Money, by the book. Each battle is a small position, played by named actions."""

import random

import pytest

from kq_agents.campaign import appoint, load_bots, play_battle
from kq_env import KillQuestError, scenario_from
from kq_env.arena.state import ONGOING
from kq_env.handler.campaign import line_up, new_campaign, next_battle, refit, settle
from kq_env.handler.homecoming import come_home
from kq_env.handler.ledger import Campaign
from kq_env.handler.provisioning import allowances
from kq_env.rulesets.killquest.gear import items
from kq_env.rulesets.killquest.gear.prices import fighter_price
from kq_env.rulesets.killquest.muster import enlist
from kq_env.rulesets.killquest.random_teams import random_roster
from kq_env.rulesets.killquest.roster import FighterEntry, Gear, ScenarioFile
from support.dice import loaded
from support.position import Position, hallway

RED, BLUE = range(2)
COLT = {"item": ".45 revolver", "rounds": 10}
HOLMES = {"name": "Holmes", "stats": {"str": 10, "dex": 20}, "gear": [COLT]}  # $30 + $440 + $500 + $1
MORAN = {"name": "Moran", "stats": {"luck": 10}, "skills": {"dodge": 1}, "gear": ["knife"]}  # $30 + $40 + $50
WATSON = {"name": "Watson", "stats": {"str": 10}}  # $30


def entries(*tables):
    return [FighterEntry(**table) for table in tables]


def begin(red, blue, drawing=None, funds=2000, salvage=0, **keys):
    """A campaign whose teams have been bought, and its first battle."""
    drawing, teams = drawing or hallway("12."), [{"size": len(red)}, {"size": len(blue)}]
    campaign = new_campaign(scenario_from({"map": {"drawing": drawing}, "teams": teams}), funds, salvage)
    campaign = refit(refit(campaign, RED, entries(*red)), BLUE, entries(*blue))
    return campaign, Position(drawing, red, blue, salvage_rounds=salvage, **keys)


def shoot(position):
    with loaded(then=5):  # a sure hit, for 25
        return position.play().play(Holmes="fire_1_enemy_0")


def finish(campaign, position):
    assert position.game.outcome != ONGOING
    return settle(campaign, position.game)


def after_victory(**options):
    campaign, position = begin([HOLMES], [MORAN], **options)
    return finish(campaign, shoot(position))


@pytest.mark.covers("WIN-4")
def test_a_team_is_bought_from_the_fund_and_keeps_the_change():
    campaign, _ = begin([HOLMES], [MORAN], funds=971)
    assert [team.purse for team in campaign.teams] == [0, 851_00]
    with pytest.raises(KillQuestError, match=r"cost \$971, and the purse holds \$970"):
        begin([HOLMES], [MORAN], funds=970)


@pytest.mark.covers("WIN-4")
def test_free_bodies_cannot_swell_a_team():
    campaign, _ = begin([HOLMES], [MORAN])
    with pytest.raises(KillQuestError, match="from 1 to 1"):
        refit(campaign, RED, entries(HOLMES, {"name": "Free"}))


@pytest.mark.covers("WIN-5")
def test_the_winner_collects_what_the_dead_cost():
    campaign = after_victory()
    red, blue = campaign.battles[0].accounts
    assert (campaign.battles[0].result, red.bounty, blue.bounty, list(blue.dead)) == ("red", 120_00, 0, ["Moran"])
    assert campaign.teams[RED].purse == (2000 - 971 + 120) * 100


@pytest.mark.covers("WIN-13", "WIN-5")
def test_an_undecided_battle_pays_nobody_even_for_a_kill():
    campaign, position = begin([HOLMES], [MORAN, WATSON], hallway("122"), rounds=1)
    campaign = finish(campaign, shoot(position))
    assert campaign.battles[0].result == "undecided"
    assert [team.purse for team in campaign.teams] == [1029_00, 1850_00]
    assert [[each.name for each in team.fighters] for team in campaign.teams] == [["Holmes"], ["Watson"]]


@pytest.mark.covers("WIN-6")
def test_a_winner_keeps_what_it_walks_to_and_picks_up_but_not_what_it_fired():
    campaign, position = begin([HOLMES], [MORAN], salvage=5)
    shoot(position).play(Holmes="move_e1").play(Holmes="take_knife")
    while position.game.outcome == ONGOING:
        position.play()
    (holmes,) = finish(campaign, position).teams[RED].fighters
    assert list(holmes.gear) == [Gear(item=".45 revolver", rounds=9), Gear(item="knife")]
    assert list(after_victory().teams[RED].fighters[0].gear) == [Gear(item=".45 revolver", rounds=9)]


@pytest.mark.covers("WIN-6")
def test_gear_is_never_sold_but_waits_in_the_store_for_anyone():
    campaign = after_victory()
    purse = campaign.teams[RED].purse
    campaign = refit(campaign, RED, entries({**HOLMES, "gear": []}))
    assert campaign.teams[RED].purse == purse
    assert campaign.teams[RED].store == {".45 revolver": 500_00, "plain rounds for the .45 revolver": 90}
    campaign = refit(campaign, RED, entries({**WATSON, "gear": [COLT]}))
    assert (campaign.teams[RED].purse, campaign.teams[RED].store) == (purse - 30_00 - 10, {})


@pytest.mark.covers("WIN-6")
def test_a_used_kit_is_not_made_new_for_nothing():
    campaign, position = begin([{**HOLMES, "gear": [COLT, "first aid kit"]}], [MORAN])
    position["Holmes"].kit.items[1].amount = 4
    campaign = finish(campaign, shoot(position))
    assert campaign.teams[RED].fighters[0].gear[1] == Gear(item="first aid kit", left=4)
    assert refit(campaign, RED, campaign.teams[RED].fighters).teams[RED].spent == 0
    assert refit(campaign, RED, entries({**HOLMES, "gear": ["first aid kit"]})).teams[RED].spent == 400_00


@pytest.mark.covers("WIN-9", "STAT-2", "SKILL-1")
def test_a_survivor_heals_and_is_upgraded_past_a_recruits_limits():
    campaign, position = begin([HOLMES], [MORAN])
    position["Holmes"].hp = 1
    campaign = finish(campaign, shoot(position))
    better = {**HOLMES, "name": "HOLMES", "stats": {"str": 10, "dex": 22}, "skills": {"dodge": 3}}
    campaign = refit(campaign, RED, entries({**better, "gear": [{**COLT, "scope": 1}]}))
    assert campaign.teams[RED].spent == 2 * 80_00 + 3 * 40_00 + 100_00 + 10
    assert enlist(campaign.teams[RED].fighters[0])[0].hp == 11


@pytest.mark.covers("WIN-9")
def test_the_dead_are_replaced_at_full_price():
    campaign = after_victory()
    assert [fighter_price(each) for each in line_up(campaign, BLUE)] == [0]
    assert refit(campaign, BLUE, entries(MORAN)).teams[BLUE].spent == 120_00


def test_a_recruit_who_has_not_fought_is_not_paid_for_twice():
    campaign, _ = begin([HOLMES], [MORAN])
    assert refit(campaign, RED, entries(HOLMES)).teams[RED].spent == 971_00
    assert refit(campaign, RED, entries({**WATSON, "gear": [COLT]})).teams[RED].spent == 531_00


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"stats": {"str": 10, "dex": 19}}, "DEX cannot fall from 20 to 19"),
        ({"name": "Holms", "veteran": True}, "did you mean 'Holmes'"),
        ({"name": "Mycroft", "stats": {"iq": 21}}, "above a new fighter's limit"),
        ({"gear": ["law"]}, "over budget"),
    ],
)
def test_an_impossible_refit_is_refused(change, message):
    with pytest.raises(KillQuestError, match=message):
        refit(after_victory(), RED, entries({**HOLMES, **change}))


@pytest.mark.covers("WIN-2")
def test_after_a_draw_both_teams_start_again():
    campaign, position = begin([HOLMES], [MORAN], fire=True, fire_round=1)
    campaign = campaign.with_team(RED, campaign.teams[RED].but(purse=9000_00, store={"knife": 50_00}))
    with loaded(then=6):
        campaign = finish(campaign, position.play().play())
    assert campaign.battles[0].result == "draw"
    assert [(team.purse, team.fighters, team.store) for team in campaign.teams] == [(2000_00, [], {})] * 2


@pytest.mark.parametrize(("savings", "purse"), [(1, 2000_00), (3000_00, 3000_00)])
def test_a_beaten_team_keeps_its_store_and_has_at_least_the_fund(savings, purse):
    campaign, position = begin([HOLMES], [MORAN])
    campaign = campaign.with_team(BLUE, campaign.teams[BLUE].but(purse=savings, store={"rope": 10_00}))
    blue = finish(campaign, shoot(position)).teams[BLUE]
    assert (blue.purse, blue.store) == (purse, {"rope": 10_00})


@pytest.mark.covers("WIN-3", "WIN-7", "WIN-8")
def test_a_fighter_who_leaves_with_treasure_keeps_it_and_its_life_in_defeat():
    drawing = """
        +---+---+---+
        D1$     | 2 |
        +---+   +   +
        |           |
        +---+---+---+"""
    picker = {**WATSON, "stats": {"str": 10, "dex": 14}, "gear": ["lockpicks"]}
    campaign, position = begin([picker], [MORAN], drawing)
    position.play().play(Watson="unlock_west")
    position.play().play(Watson="take_treasure").play()
    with loaded(then=3):
        position.play(Watson="exit")
    campaign = finish(campaign, position)
    assert (campaign.battles[0].result, campaign.battles[0].accounts[BLUE].bounty) == ("blue", 0)
    assert campaign.teams[RED].purse == (2000 + (3 + 3) * 3 * 100) * 100
    assert campaign.teams[RED].fighters == entries({**picker, "veteran": True})


@pytest.mark.covers("WIN-11")
@pytest.mark.parametrize(("funds", "paid"), [(2000, 200), (1170, 100), (1070, 0)])
def test_a_bribe_comes_out_of_the_purse_as_far_as_it_can(funds, paid):
    campaign, position = begin([HOLMES], [MORAN], funds=funds)
    campaign = campaign.with_terms(RED, bribe=200, prefers="scattered")
    assert next_battle(campaign).setup["bribes"][0].tolist() == [-paid // 100, 0, 0, 0]
    assert finish(campaign, shoot(position)).teams[RED].purse == (funds - 971 - paid + 120) * 100


def test_an_untouched_kit_comes_home_as_it_left():
    odd = [{"item": "m203", "grenade": "flare", "scope": 2, "self_destruct": True}, {"item": "rope", "feet": 35}]
    odd += [{"item": "tool kit", "bonus": 3, "rig": 7}, {"item": "rounds", "gun": "uzi", "rounds": 9, "ammo": "glaser"}]
    spec = ScenarioFile(funds=30_000, features={"pits": 1, "safes": 1, "dark_areas": 1})
    fighters = [each for seed in range(10) for each in random_roster(random.Random(seed), spec, 12).fighters]
    for entry in [*entries({"name": "Odd", "stats": {"str": 15}, "gear": odd}), *fighters]:
        before = enlist(entry)[0]
        veteran, stored = come_home(entry, before)
        after = enlist(FighterEntry(**veteran.model_dump()))[0]
        assert (after.price, after.carried, after.weapon, stored) == (before.price, before.carried, before.weapon, {})


def test_what_no_longer_fits_goes_to_the_store():
    entry = FighterEntry(name="Weak", stats={"str": 6}, gear=["m-1"] * 3, veteran=True)
    fighter = enlist(entry)[0]
    fighter.kit.count, fighter.kit.items[3].kind = 4, items.LAW
    fighter.kit.items[3].amount = 1
    veteran, stored = come_home(entry, fighter)
    assert ([(gear.item, gear.count) for gear in veteran.gear], stored) == ([("m-1", 3)], {"law": 1500_00})


def test_money_goes_first_to_the_cheapest_fighters():
    assert allowances(entries(HOLMES, MORAN, {"name": "New"}), 430_00) == [10_00, 150_00, 270_00]


@pytest.mark.parametrize(
    ("scenario", "funds", "shopping"),
    [
        ("killzone", None, "quick"),
        ("free_for_all", 500, "quick"),
        ("duel", 0, "quick"),
        ("free_for_all", None, "search"),
    ],
)
def test_the_books_balance_through_a_whole_campaign(scenario, funds, shopping):
    campaign = new_campaign(scenario, funds).with_terms(RED, bribe=100)
    campaign = appoint(campaign, shopping=[shopping])
    bots = load_bots(campaign)
    for _ in range(3 if shopping == "search" else 10):
        before, campaign = campaign, play_battle(campaign, bots, budget=100)
        Campaign.model_validate_json(campaign.model_dump_json(exclude_defaults=True))
        for old, new, account in zip(before.teams, campaign.teams, campaign.battles[-1].accounts, strict=True):
            income = account.bounty + account.treasure + account.backing
            assert old.purse - account.spent - account.bribe + income == new.purse >= 0
            owned = old.worth + sum(old.store.values())
            assert old.worth <= account.worth <= owned + account.spent
            assert len(new.fighters) + len(account.dead) == new.size
