"""A host's own units, given as plain figures, and the ruleset's fighters who stand in for them."""

import functools
import math
import random
import statistics
from collections.abc import Iterator, Sequence
from typing import Annotated, NamedTuple, NotRequired

import numpy as np
from pydantic import Field, StrictBool, StrictInt, with_config
from typing_extensions import TypedDict

from kq_agents.protocol.kernels.deriving import derive
from kq_agents.protocol.verbs import Legal, legal_sets, verbs_of
from kq_env.arena import hooks
from kq_env.arena.grid import MAX_SIDE, RADIUS, square_at
from kq_env.arena.paths import MOVE_OFFSETS
from kq_env.arena.state import ALIVE, MOVES, Fighter, Told, World
from kq_env.interchange.map_from_json import map_from_json
from kq_env.interchange.shapes import CLOSED
from kq_env.native import copy_public, copy_record
from kq_env.rulesets.base import AnyRuleset

TEAMS_TRIED, TEAM_SIZE = 40, 4
FARTHEST = 16  # squares at which a fighter's attacks are tried

Amount = Annotated[float, Field(strict=True, ge=1e-6, le=1e9)]


@with_config(CLOSED)
class Unit(TypedDict):
    """A fighter in your game's own figures. Hit points and damage may be on any one scale."""

    hp: Amount
    """Left now."""
    max_hp: NotRequired[Amount]
    """By default `hp`."""
    move: Annotated[StrictInt, Field(ge=0, le=2 * MAX_SIDE)]
    """Steps in one move, with none diagonal."""
    range: Annotated[StrictInt, Field(ge=1, le=2 * MAX_SIDE)]
    """Columns plus rows to its farthest target."""
    accuracy: Annotated[float, Field(strict=True, ge=0, le=1)]
    """Its chance to hit at half that range."""
    damage: Amount
    """Of a hit, on average."""
    falloff: NotRequired[StrictBool]
    """Whether it attacks better from nearer. By default it does not, and so it keeps its distance."""


class Figures(NamedTuple):
    """Life and damage are in lives of a typical fighter, so that two games can be compared."""

    life: float
    move: int
    range: int
    accuracy: float
    damage: float


class StandIn(NamedTuple):
    fighter: Fighter
    figures: Figures


def full_hp(unit: Unit) -> float:
    return unit.get("max_hp", unit["hp"])


def stand_in(ruleset: AnyRuleset, unit: Unit, typical_hp: float, compiled: bool) -> StandIn:
    """The nearest of the ruleset's random fighters."""
    life, damage = full_hp(unit) / typical_hp, unit["damage"] / typical_hp
    return _nearest(ruleset, Figures(life, unit["move"], unit["range"], unit["accuracy"], damage), compiled)


@functools.lru_cache(1024)
def _nearest(ruleset: AnyRuleset, wanted: Figures, compiled: bool) -> StandIn:
    return min(candidates(ruleset, compiled), key=lambda each: _unlikeness(each.figures, wanted))


def _unlikeness(ours: Figures, wanted: Figures) -> float:
    """Reach and pace count most: they decide where a bot stands, and the rest only whom it attacks."""

    def ratio(a: float, b: float) -> float:
        return math.log(a / b) ** 2

    return (
        8 * ratio(ours.range, wanted.range) * (2 if ours.range > wanted.range else 1)
        + 4 * ratio(1 + ours.move, 1 + min(wanted.move, RADIUS))
        + 4 * (ours.accuracy - wanted.accuracy) ** 2
        + ratio(ours.life, wanted.life)
        + (min(1, ours.damage) - min(1, wanted.damage)) ** 2
    )


@functools.cache
def candidates(ruleset: AnyRuleset, compiled: bool) -> list[StandIn]:
    """Random fighters, each measured by its own rules against the one of middling life."""
    recruits = sorted(_recruits(ruleset), key=lambda each: each[1])
    dummy, typical = recruits[len(recruits) // 2][0], statistics.mean(hp for _, hp in recruits)
    trial = _Trial(ruleset, dummy, compiled)
    found = [StandIn(fighter, trial.measure(fighter, hp / typical)) for fighter, hp in recruits]
    return [each for each in found if each.figures.accuracy] or found


def _recruits(ruleset: AnyRuleset) -> Iterator[tuple[Fighter, float]]:
    terms, rng = ruleset.scenario_file(ruleset=ruleset.name), random.Random(0)
    for _ in range(TEAMS_TRIED):
        roster = ruleset.random_roster(rng, terms, TEAM_SIZE)
        for entry in roster.fighters:
            alone = roster.model_copy(update={"fighters": [entry]})
            yield ruleset.muster(alone)[0].fighter, ruleset.sheet(alone)[0]["hp"]


class _Trial:
    """A firing range: seat 0 at one end of a corridor, and a dummy in seat 1 somewhere along it."""

    def __init__(self, ruleset: AnyRuleset, dummy: Fighter, compiled: bool) -> None:
        self._ruleset, self._dummy, self._derive = ruleset, dummy, ruleset.kernel(derive, compiled)
        self._records = np.zeros(1, ruleset.world.dtype)
        view = self._view = ruleset.world.at(self._records, 0)
        map_from_json(ruleset.floors, view, {"width": FARTHEST + 1, "height": 1})
        view.teams, view.steps, view.round, view.last_round = 2, len(ruleset.steps), 1, 100
        view.first[1], view.first[2], view.last_seen[1] = 1, 2, 1
        for record in (view, view.objective):
            for name, field in record.fields.items():
                if field.default:
                    setattr(record, name, field.default)

    def measure(self, fighter: Fighter, life: float) -> Figures:
        view: World = self._view
        copy_record(view.fighters[0], fighter)
        copy_public(view.fighters[1], self._dummy)
        view.fighters[0].square, view.fighters[1].team, view.fighters[1].status = square_at(0, 0), 1, ALIVE
        view.presume(Told((), (0, 1), False))
        moves = [np.flatnonzero(self._legal(FARTHEST, step)[:MOVES]).max() for step in range(view.steps)]
        move = MOVE_OFFSETS[max(moves)][0]
        reach = next((squares for squares in range(FARTHEST, 1, -1) if self._attacks(squares)), 1)
        attacks = self._attacks((reach + 1) // 2)
        accuracy = max((self._ruleset.chance(view, 0, each) or 0 for each in attacks), default=0)
        worth = max((hooks.worth(view, 0, each) for each in attacks), default=0)
        return Figures(life, int(move), reach, float(accuracy), float(worth / accuracy) if accuracy else 0)

    def _legal(self, squares: int, step: int) -> Legal:
        self._view.step, self._view.fighters[1].square = step, square_at(squares, 0)
        self._derive.run(self._records, 1)
        return legal_sets(self._ruleset, self._records)[0]  # type: ignore[no-any-return]

    def _attacks(self, squares: int) -> Sequence[int]:
        """It leaves the view at the step in which they are made."""
        for step in reversed(range(self._view.steps)):
            found = verbs_of(self._ruleset).attacks(self._view, 0, self._legal(squares, step))
            if found.any():
                return np.flatnonzero(found).tolist()
        return []
