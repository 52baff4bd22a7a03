"""A whole ruleset in one file: a snowball fight. Three hits and you go home.

Run it to see `hunter` play `random`. docs/adding-a-ruleset.md explains each part.
"""

import random
from collections.abc import Sequence
from typing import Any

from pydantic import Field

from kq_agents.match import score
from kq_env.arena import layout
from kq_env.arena.actions import MOVE, ActionTable, allow, foes_in_sight, offer_moves
from kq_env.arena.dice import die
from kq_env.arena.events import EventTable, tell_of
from kq_env.arena.grid import distance
from kq_env.arena.knowledge import remove
from kq_env.arena.state import ALIVE, FOES, GONE, MAX_FIGHTERS, MAX_TEAMS, Fighter, Game, World, has_bit
from kq_env.arena.turns import turn_order, walk
from kq_env.native import many, one, rule, span
from kq_env.rulesets import register_ruleset
from kq_env.rulesets.base import Recruit, Ruleset
from kq_env.rulesets.schema import FighterEntry, Roster, ScenarioFile
from kq_env.scenarios import scenario_from

WARMTH = 3

ACTIONS = ActionTable()
THROW = ACTIONS.at_enemy("throw")
VERB = ACTIONS.verb_array()

EVENTS = EventTable()
THREW = EVENTS.add("threw", "{actor} throws at {target}: {result}", "result", result=("a miss", "splat"))


class Child(Fighter):
    warmth: int = span(0, WARMTH, public=True)
    arm: int = span(0, 4)


class Garden(World):
    fighters: Sequence[Child] = many(Child, MAX_FIGHTERS)


class Fight(Game):
    world: Garden = one(Garden)
    views: Sequence[Garden] = many(Garden, MAX_TEAMS)


class Own(layout.Own):
    warmth: int = span(0, WARMTH)


class Enemy(layout.Enemy):
    warmth: int = span(0, WARMTH)
    hits_in_six: int = span(0, 6)


class Observation(layout.Observation):
    me: Own = one(Own)
    enemies: Sequence[Enemy] = many(Enemy, FOES)


@rule
def hits_in_six(world: Garden, me: int, other: int) -> int:
    child = world.fighters[me]
    return max(1, min(6, 5 + child.arm - distance(child.square, world.fighters[other].square)))


@rule
def offer(view: Garden, me: int) -> None:
    offer_moves(view, me, 2)
    for slot in range(foes_in_sight(view, me)):
        allow(view.choices[me], THROW + slot)


@rule
def chill(game: Fight, me: int) -> None:
    game.world.fighters[me].warmth -= 1
    if game.world.fighters[me].warmth == 0:
        remove(game, me, GONE)


@rule
def resolve(game: Fight) -> None:
    world = game.world
    for turn in range(turn_order(game)):  # initiative is 0 for all, so dice decide
        me = game.order[turn]
        child = world.fighters[me]
        if child.status != ALIVE:
            continue
        if VERB[child.action] == MOVE:
            walk(game, me, child.action)
        elif VERB[child.action] == THROW and world.fighters[child.target].status == ALIVE:
            hit = has_bit(child.sees, child.target) and die(game.dice, 6) <= hits_in_six(world, me, child.target)
            tell_of(game, THREW, me, child.target, hit, 0, 0, 0)
            if hit:
                chill(game, child.target)


@rule
def scorch(game: Fight, me: int) -> None:
    chill(game, me)


@rule
def vigour(world: Garden, me: int) -> float:
    return world.fighters[me].warmth / WARMTH


@rule
def describe_self(view: Garden, me: int, out: Own) -> None:
    out.warmth = view.fighters[me].warmth


@rule
def describe_enemy(view: Garden, me: int, other: int, out: Enemy) -> None:
    out.warmth, out.hits_in_six = view.fighters[other].warmth, hits_in_six(view, me, other)


@rule
def worth(view: Garden, me: int, action: int) -> float:
    if VERB[action] != THROW:
        return 0.0
    other = view.choices[me].foes[action - THROW]
    return hits_in_six(view, me, other) / 6 / view.fighters[other].warmth


class ChildEntry(FighterEntry):
    arm: int = Field(2, ge=0, le=4)


class Gang(Roster):
    fighters: Sequence[ChildEntry] = Field(min_length=1)


class Snowballs(Ruleset[Gang, ScenarioFile]):
    name, title, version = "snowballs", "Snowballs", 1
    steps = ("action",)
    game, observation, actions, events = Fight, Observation, ACTIONS, EVENTS
    hooks = (offer, resolve, scorch, vigour, describe_self, describe_enemy, worth)
    roster_file, scenario_file = Gang, ScenarioFile

    def chance(self, view: Garden, me: int, action: int) -> float | None:
        return hits_in_six(view, me, view.choices[me].foes[action - THROW]) / 6 if VERB[action] == THROW else None

    def muster(self, roster: Gang) -> list[Recruit]:
        recruits = []
        for entry in roster.fighters:
            child = Child()
            child.status, child.warmth, child.arm = ALIVE, WARMTH, entry.arm
            recruits.append(Recruit(entry.name, child))
        return recruits

    def random_roster(self, rng: random.Random, scenario: ScenarioFile, size: int) -> Gang:
        return Gang(fighters=[ChildEntry(name=f"Child {n + 1}", arm=rng.randint(0, 4)) for n in range(size)])

    def sheet(self, roster: Gang) -> list[dict[str, Any]]:
        return [{"name": entry.name, "hp": WARMTH, "arm": entry.arm} for entry in roster.fighters]


if __name__ == "__main__":
    register_ruleset(Snowballs)
    result = score("hunter", "random", scenario_from({"ruleset": "snowballs"}), games=200)
    print(f"hunter won {result.wins} of {result.games} snowball fights against random")
