"""`state()` as a critic's input."""

import numpy as np
import pytest

import kq_env
from kq_env.api.global_state import global_state_of
from kq_env.arena import grid
from kq_env.arena.state import ABSENT, DEAD, MAX_FIGHTERS, MAX_TEAMS, Fighter, Game, World
from kq_env.native import many, one, span
from kq_env.rulesets import register_ruleset
from snowballs import Snowballs
from support.suite import every_ruleset, lively, scenario, snowballs

YARD = """
+---+---+---+---+
| 1       2 | 2 |
+   +---+   +   +
| 1 D           |
+---+---+---+---+
"""


def yard(compiled=True):
    env = kq_env.parallel_env(snowballs(team_size=2, rounds=50, map={"drawing": YARD}), compiled=compiled)
    env.reset(seed=0)
    return env


def named(env):
    return dict(zip(env.state_fields, env.state().tolist(), strict=True))


@pytest.mark.parametrize("compiled", [True, False])
def test_it_shows_what_no_fighter_sees_scaled_to_the_scenario(compiled):
    env = yard(compiled)
    world = env.engine.game().world
    world.fighters[3].warmth = 2
    world.squares[grid.square_at(1, 0)].marks |= grid.BURNING | grid.CLOUD
    world.squares[grid.square_at(2, 1)].contents |= grid.LOOT
    world.squares[grid.square_at(2, 1)].floor = 3
    state = named(env)
    places = [state[f"fighters.{agent}.{axis}"] for agent in env.agents for axis in "xy"]
    assert places == pytest.approx([0, 0, 0, 1, 2 / 3, 0, 1, 0])
    assert (state["round"], state["fighters.blue_1.warmth"]) == pytest.approx((1 / 50, 2 / 3))
    assert [state[f"squares.{x}.0.east"] for x in range(4)] == [0, 0, 1, 1]
    assert [state[f"squares.{x}.0.south"] for x in range(4)] == [0, 1, 0, 0]
    assert state["squares.0.1.east"] == 0.5
    assert [state[f"squares.{at}.feature"] for at in ("0.0", "1.0", "2.1")] == [0, -1, 0.5]
    assert state["squares.2.1.floor"] == pytest.approx(3 / 15)


def test_the_fallen_empty_seats_and_squares_beyond_this_games_map_are_zeros():
    env = yard()
    whole, world = named(env), env.engine.game().world
    world.fighters[0].status, world.fighters[3].status = DEAD, ABSENT
    world.width, world.height = 3, 1
    gone = ("fighters.red_0.", "fighters.blue_1.", "squares.3.", *(f"squares.{x}.1." for x in range(3)))
    expected = {name: 0 if name.startswith(gone) else value for name, value in whole.items()}
    assert named(env) == expected | {"width": 0.75, "height": 0.5}


def test_a_skirmish_takes_a_thousand_numbers_at_most_under_the_manuals_names():
    fields = global_state_of(scenario("skirmish")).fields
    assert len(set(fields)) == len(fields) <= 1000
    assert {"round", "fighters.blue_2.hp", "fighters.red_0.weapon", "squares.3.4.floor"} <= set(fields)


@every_ruleset
def test_it_stays_within_one_and_follows_the_fight(name):
    batch = kq_env.Batch(scenario(name), 16, threads=2)
    batch.reset()
    states = []
    for _ in range(40):
        batch.step(lively(batch))
        states.append(batch.state())
        alive = [batch.state_fields.index(f"fighters.{agent}.alive") for agent in batch.agents]
        assert (states[-1][:, alive] == batch.alive).all()
    states, space = np.concatenate(states), batch.state_space
    assert (space.low >= -1).all() and (space.high <= 1).all()
    assert ((space.low <= states) & (states <= space.high)).all()
    life = {"killsplosion": "hp.1", "sskiller": "wounds", "quest": "health", "snowballs": "warmth"}.get(name, "hp")
    for field in ("x", "y", life):
        assert len(np.unique(states[:, batch.state_fields.index(f"fighters.red_0.{field}")])) > 2


class Explorer(Fighter):
    mood: int = span(-100, 50, public=True)
    debt: int = span(-40_000, 1000)
    badges: int = span(0, 2**40 - 1, public=True)
    hat: int = span(0, 2, names=["none", "cap", "crown"])
    home: int = span(0, grid.SQUARES - 1)
    diary: list[int] = span(0, 9, 500)


class Island(World):
    fighters: list[Explorer] = many(Explorer, MAX_FIGHTERS)
    tide: int = span(0, 1000)


class Voyage(Game):
    world: Island = one(Island)
    views: list[Island] = many(Island, MAX_TEAMS)


class Voyages(Snowballs):
    name, game, hooks = "voyages", Voyage, ()


def test_an_outside_rulesets_fields_follow_from_its_declarations(monkeypatch):
    monkeypatch.setattr(kq_env.rulesets, "_loaded", dict(kq_env.rulesets._loaded))
    register_ruleset(Voyages)
    env = kq_env.parallel_env(kq_env.scenario_from({"ruleset": "voyages", "map": {"drawing": YARD}}), compiled=False)
    env.engine.seeded, world = True, env.engine.game().world
    world.width, world.height, world.tide, world.first[1], explorer = 4, 2, 250, 4, world.fighters[1]
    explorer.status, explorer.mood, explorer.debt, explorer.hat = 1, -25, -30_000, 2
    explorer.badges, explorer.home = 1 << 37 | 2, grid.square_at(3, 1)
    state = named(env)
    own = {name.removeprefix("fighters.red_1."): value for name, value in state.items() if "red_1" in name}
    assert {name: value for name, value in own.items() if value and name not in "xy"} == {
        **dict.fromkeys(["alive", "badges.bit_1", "badges.bit_37", "hat", "hat.crown", "home.x", "home.y"], 1),
        "mood": -0.25,
        "debt": -0.75,
    }
    assert not {"badges", "diary.0"} & set(own)
    assert state["tide"] == 0.25
