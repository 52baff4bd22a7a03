"""A team's knowledge as JSON, and back. Nothing from outside reaches compiled code but through `ViewReader`."""

import contextlib
import functools
import statistics
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Annotated, Any, Literal, Required

import numpy as np
from pydantic import Field, StrictBool, StrictInt, TypeAdapter

from kq_agents.protocol.fields import RecordCodec, table_shape
from kq_agents.protocol.kernels.deriving import derive
from kq_agents.protocol.roster_cache import entry_shape, mustered, with_roster_checked
from kq_agents.protocol.tile_maps import TileMap, is_tile_map, untiled
from kq_agents.protocol.units import StandIn, Unit, full_hp, stand_in
from kq_env.api.team import TeamView
from kq_env.arena import hooks
from kq_env.arena.board import is_water, marked
from kq_env.arena.grid import INSIDE, NOWHERE, square_at
from kq_env.arena.state import (
    ABSENT,
    ALIVE,
    HOLD,
    MAX_FIGHTERS,
    MAX_ROUNDS,
    REACH,
    STATUS_NAMES,
    TEAM_NAMES,
    UNSEEN,
    Objective,
    Told,
    World,
    has_bit,
    has_objective,
    seats,
)
from kq_env.errors import unknown
from kq_env.interchange.map_from_json import map_from_json, off_map
from kq_env.interchange.map_to_json import GameMap, map_to_json
from kq_env.interchange.scene import at
from kq_env.interchange.shapes import At, FieldError, Round, Seat, Status, Team, conform
from kq_env.native import copy_public, copy_record
from kq_env.rulesets import get_ruleset, ruleset_names
from kq_env.rulesets.base import AnyRuleset

DEFAULT_ROUNDS = 100
DEFAULT_PATIENCE = 10
_WHOLE = {"rules_version", "round", "step", "last_round", "fire_round", "luck", "state"}  # `view_of` gives them all
_TOO_SOUND = "scale it to the fighter's own, or describe the fighter by `unit`, which takes hit points on any scale"
_NO_MAP = {"width": 1, "height": 1}
_NOWHERE = (ABSENT, UNSEEN)  # nothing is told of a fighter with such a status


def _about(shape: Any, words: str) -> Any:
    return Annotated[shape, Field(description=words)]


class ViewCodec:
    """The JSON form of one ruleset's views."""

    def __init__(self, ruleset: AnyRuleset) -> None:
        title = type(ruleset).__name__
        self.fighter = RecordCodec(
            f"{title}State", ruleset.fighter, ("status", "team", "square", "sees"), {"action": ruleset.actions.names}
        )
        self.world = RecordCodec(f"{title}World", ruleset.world, World.fields)
        self.objective = RecordCodec(f"{title}Objective", Objective)
        fighter = {
            "team": Required[Team],
            "status": _about(Status, "By default alive, or unseen if there is no `at`."),
            "at": At,
            "roster": _about(entry_shape(ruleset), "The fighter as a roster file would give it, fresh for battle."),
            "unit": _about(Unit, "In place of `roster`: the nearest of our fighters stands in for it."),
            "state": _about(self.fighter.shape, "What has changed since `roster`; without one, all that is not zero."),
            "sees": _about(
                Annotated[list[Seat], Field(max_length=MAX_FIGHTERS)],
                "For the team's own: the enemies perceived now. By default, those seen this round in a clear line.",
            ),
            "last_seen": _about(Round, "For an enemy: by default, this round."),
        }
        fighter_shape = table_shape(f"{title}Fighter", fighter)
        fighters = list[fighter_shape]  # type: ignore[valid-type]
        counted = Annotated[StrictInt, Field(ge=1, le=MAX_ROUNDS)]
        view = {
            "ruleset": Required[Literal[ruleset.name]],
            "rules_version": _about(StrictInt, "If given, a server with other rules refuses the view."),
            "team": Required[Team],
            "round": _about(counted, "By default 1."),
            "step": _about(Literal[tuple(ruleset.steps)], "What is declared now; by default the round's first step."),
            "last_round": _about(
                counted, f"By default {DEFAULT_ROUNDS}; after that round, {DEFAULT_ROUNDS} rounds from now."
            ),
            "fire_round": _about(Annotated[StrictInt, Field(ge=0, le=MAX_ROUNDS)], "By default 0: no closing fire."),
            "luck": _about(Annotated[StrictInt, Field(ge=0, lt=2**31)], "Seeds the bot's own dice; by default 0."),
            "objective": _about(self.objective.shape, "By default there is none: the last team standing wins."),
            "stacking": _about(StrictBool, "If false, no declaration ends on a square that is occupied or chosen."),
            "patience": _about(
                Annotated[StrictInt, Field(ge=0, le=MAX_ROUNDS)],
                f"With `memory`: idle rounds before the team seeks a fight. By default {DEFAULT_PATIENCE}; 0 is never.",
            ),
            "map": Required[GameMap],
            "fighters": Required[Annotated[fighters, Field(min_length=2, max_length=MAX_FIGHTERS)]],
            "state": _about(self.world.shape, "What the ruleset keeps besides, such as things on the floor."),
        }
        about = f"What one team knows in a game of {ruleset.title}."
        self.published = table_shape(f"{title}View", view | {"map": Required[GameMap | TileMap]}, about)
        # Tiles are turned into squares first, as a fault in a union could not be laid at one field.
        self.adapter: TypeAdapter[Any] = TypeAdapter(table_shape(f"{title}View", view, about))
        self.fighter_adapter: TypeAdapter[Any] = TypeAdapter(fighter_shape)


view_codec = functools.cache(ViewCodec)


def view_of(team: TeamView, game: int = 0) -> dict[str, Any]:
    """What a team knows in game number `game` of its batch, as the protocol's JSON view. `team_from` reverses it."""
    ruleset, codec = team.ruleset, view_codec(team.ruleset)
    view = ruleset.world.at(team.records, game)
    return {
        "ruleset": ruleset.name,
        "rules_version": ruleset.version,
        "team": TEAM_NAMES[view.team],
        "round": view.round,
        "step": ruleset.steps[view.step],
        "last_round": view.last_round,
        "fire_round": view.fire_round,
        "luck": view.luck,
        **({"objective": codec.objective.read(view.objective)} if has_objective(view.objective) else {}),
        "map": map_to_json(ruleset, view),
        "fighters": [_fighter_of(codec, view, seat) for seat in range(seats(view))],
        "state": codec.world.read(view),
    }


def _fighter_of(codec: ViewCodec, view: World, seat: int) -> dict[str, Any]:
    fighter = view.fighters[seat]
    known: dict[str, Any] = {"team": TEAM_NAMES[fighter.team], "status": STATUS_NAMES[fighter.status]}
    if fighter.status not in _NOWHERE:
        known["at"], known["state"] = at(fighter.square), codec.fighter.read(fighter)
    if fighter.team == view.team and fighter.status == ALIVE:
        known["sees"] = [other for other in range(seats(view)) if has_bit(fighter.sees, other)]
    if view.last_seen[seat] or _was_seen(view, seat):
        known["last_seen"] = view.last_seen[seat]
    return known


def _was_seen(view: World, seat: int) -> bool:
    return view.fighters[seat].team != view.team and view.fighters[seat].status not in _NOWHERE


def ruleset_named(name: Any) -> AnyRuleset:
    if name not in ruleset_names():
        raise FieldError("ruleset", unknown("ruleset", str(name)[:60], ruleset_names()))
    return get_ruleset(name)


def team_from(given: Mapping[str, Any], compiled: bool = True) -> TeamView:
    """Check a view from outside, and make it a batch of one for a bot. Raises FieldError."""
    return ViewReader(*conformed(given), compiled).team()


def conformed(given: Mapping[str, Any]) -> tuple[AnyRuleset, dict[str, Any]]:
    """A view's ruleset, and a copy of it that has that ruleset's shape, with any tiles turned into squares."""
    ruleset = ruleset_named(given.get("ruleset"))
    if given.get("rules_version", ruleset.version) != ruleset.version:
        raise FieldError("rules_version", f"this is version {ruleset.version} of {ruleset.name}")
    chart: Any = given.get("map")
    if isinstance(fighters := given.get("fighters"), list) and len(fighters) <= MAX_FIGHTERS:
        given = {**given, "fighters": [with_roster_checked(ruleset, each) for each in fighters]}
    try:
        view = conform(view_codec(ruleset).adapter, {**given, "map": _NO_MAP} if is_tile_map(chart) else given)
    except FieldError as error:
        if error.field.endswith(".state.hp") and isinstance(hp := _hp_at(given, error.field), int) and hp > 0:
            raise FieldError(error.field, f"{error.cause}; {_TOO_SOUND}") from None
        raise
    if is_tile_map(chart):
        with within("map"):
            view["map"] = untiled(chart, {tuple(each["at"]) for each in view["fighters"] if "at" in each})
    return ruleset, view


def _hp_at(given: Mapping[str, Any], field: str) -> Any:
    return list(given["fighters"])[int(field.removeprefix("fighters[").partition("]")[0])]["state"]["hp"]


def _check_status(status: int, given: Mapping[str, Any], own: bool, leader: bool) -> None:
    if status == UNSEEN and own:
        raise FieldError("status", "a team always knows its own fighters")
    if status == ABSENT and leader:
        raise FieldError("status", "a team's first seat cannot be empty")
    if status in _NOWHERE:
        for key in sorted(given.keys() & {"at", "state"}):
            raise FieldError(key, f"a fighter who is {STATUS_NAMES[status]} has none")
    elif "at" not in given:
        raise FieldError("at", f"a fighter who is {STATUS_NAMES[status]} is, or was last, somewhere")
    if status == ALIVE and given.keys().isdisjoint(("roster", "unit", "state")):
        raise FieldError("roster", "a living fighter needs `roster`, `unit` or `state`")
    if "roster" in given and "unit" in given:
        raise FieldError("unit", "give `roster` or `unit`, not both")


def _told(given: Mapping[str, Any]) -> Told:
    keys = {*given.get("state", ()), *(f"marks.{name}" for name in given["map"].get("marks", ()))}
    fresh = [seat for seat, each in enumerate(given["fighters"]) if each.keys() & {"roster", "unit"} and "at" in each]
    return Told(keys, fresh, not fresh and given.keys() >= _WHOLE)


@contextlib.contextmanager
def within(field: str) -> Iterator[None]:
    try:
        yield
    except FieldError as error:
        raise error.within(field) from None


class ViewReader:
    """Fills a blank record from JSON of the right shape, and refuses what could not be."""

    def __init__(self, ruleset: AnyRuleset, given: Mapping[str, Any], compiled: bool) -> None:
        self.ruleset, self.codec, self._compiled = ruleset, view_codec(ruleset), compiled
        self.stand_ins: dict[int, StandIn] = {}  # by seat
        self._typical_hp = statistics.fmean(
            [full_hp(each["unit"]) for each in given["fighters"] if "unit" in each] or [1]
        )
        self.records = np.zeros(1, ruleset.world.dtype)
        self.view = ruleset.world.at(self.records, 0)
        self.untold = 0
        self._set_clock(given)
        self._set_teams(given)
        with within("map"):
            map_from_json(ruleset.floors, self.view, given["map"])
        with within("objective"):
            self._set_objective(given.get("objective", {}))
        with within("state"):
            self.codec.world.set_defaults(self.view)
            self.codec.world.update(self.view, given.get("state", {}), self._locate)
        self._for_each(given["fighters"], self._seat)
        self.view.presume(_told(given))
        self._for_each(given["fighters"], self._change_fighter)
        self._for_each(given["fighters"], self._check_fighter)

    def team(self, out_of_sight: Sequence[int] = ()) -> TeamView:
        """Make the last checks, and work out who sees whom and what is legal.

        `out_of_sight` are enemies whom nobody sees now, although they may have been seen this round.
        """
        view = self.view
        for flaw in self.ruleset.flaws(view):
            raise FieldError(*flaw.split(": ", 1))
        rounds = {seat: view.last_seen[seat] for seat in out_of_sight}
        for seat in rounds:
            view.last_seen[seat] = 0
        self.ruleset.kernel(derive, self._compiled).run(self.records, self.untold)
        for seat, last_seen in rounds.items():
            view.last_seen[seat] = last_seen
        return TeamView(self.ruleset, self.records, view.first[view.team + 1] - view.first[view.team], self._compiled)

    def _for_each(self, fighters: Sequence[Mapping[str, Any]], step: Callable[[int, Mapping[str, Any]], None]) -> None:
        for seat, fighter in enumerate(fighters):
            try:
                step(seat, fighter)
            except FieldError as error:
                raise error.within(f"fighters[{seat}]") from None

    def _set_clock(self, given: Mapping[str, Any]) -> None:
        view, steps = self.view, self.ruleset.steps
        view.round, view.steps, view.step = given.get("round", 1), len(steps), steps.index(given.get("step", steps[0]))
        usual = DEFAULT_ROUNDS if view.round <= DEFAULT_ROUNDS else min(view.round + DEFAULT_ROUNDS, MAX_ROUNDS)
        view.last_round = given.get("last_round", usual)
        view.fire_round, view.luck = given.get("fire_round", 0), given.get("luck", 0)
        if view.round > view.last_round:
            raise FieldError("round", f"{view.round} is after last_round")

    def _set_teams(self, given: Mapping[str, Any]) -> None:
        view, last = self.view, -1
        for seat, fighter in enumerate(given["fighters"]):
            team = TEAM_NAMES.index(fighter["team"])
            if team not in (last, last + 1):
                raise FieldError(
                    f"fighters[{seat}].team", f"list fighters by team, in the order {', '.join(TEAM_NAMES)}"
                )
            last, view.first[team + 1] = team, seat + 1
        if last == 0:
            raise FieldError("fighters", 'there is one team; list each enemy not yet seen as {"team": "blue"}')
        view.teams, view.team = last + 1, TEAM_NAMES.index(given["team"])
        if view.team > last:
            raise FieldError("team", f"no fighter is {given['team']}")

    def _set_objective(self, given: Mapping[str, Any]) -> None:
        objective = self.view.objective
        self.codec.objective.set_defaults(objective)
        self.codec.objective.update(objective, given, self._locate)
        for key in ("defender", "holder"):
            if getattr(objective, key) >= self.view.teams:
                raise FieldError(key, f"no fighter is {given[key]}")
        if objective.task in (REACH, HOLD) and objective.square == NOWHERE:
            raise FieldError("square", f"the task {given['task']} needs one")

    def _locate(self, point: Sequence[int]) -> int:
        x, y = point
        if x >= self.view.width or y >= self.view.height:
            raise FieldError("", off_map(self.view, x, y))
        if not marked(self.view, square_at(x, y), INSIDE):
            raise FieldError("", f"[{x}, {y}] is {'water' if is_water(self.view, square_at(x, y)) else 'rock'}")
        return square_at(x, y)

    def _seat(self, seat: int, given: Mapping[str, Any]) -> None:
        view, fighter, team = self.view, self.view.fighters[seat], TEAM_NAMES.index(given["team"])
        status = STATUS_NAMES.index(given.get("status", "alive" if "at" in given or team == view.team else "unseen"))
        _check_status(status, given, team == view.team, seat == view.first[team])
        copy = copy_record if team == view.team else copy_public
        if "roster" in given and status not in _NOWHERE:
            copy(fighter, mustered(self.ruleset, given["roster"]))
        elif "unit" in given and status not in _NOWHERE:
            unit = given["unit"]
            if unit["hp"] > full_hp(unit):
                raise FieldError("unit.hp", f"{unit['hp']:g} is above max_hp; raise that, or leave it out")
            self.stand_ins[seat] = stand_in(self.ruleset, unit, self._typical_hp, self._compiled)
            copy(fighter, self.stand_ins[seat].fighter)
            self.ruleset.wound(fighter, unit["hp"] / full_hp(unit))
        elif status not in _NOWHERE:
            self.codec.fighter.set_defaults(fighter)
        with within("at"):
            fighter.square = self._locate(given["at"]) if "at" in given else NOWHERE
        fighter.status, fighter.team = status, team
        view.last_seen[seat] = given.get("last_seen", view.round * _was_seen(view, seat))

    def _change_fighter(self, seat: int, given: Mapping[str, Any]) -> None:
        with within("state"):
            self.codec.fighter.update(self.view.fighters[seat], given.get("state", {}), self._locate)

    def _check_fighter(self, seat: int, given: Mapping[str, Any]) -> None:
        view, fighter = self.view, self.view.fighters[seat]
        looking = fighter.team == view.team and fighter.status == ALIVE
        if view.last_seen[seat] > view.round:
            raise FieldError("last_seen", f"round {view.last_seen[seat]} has not come yet")
        for other in given.get("sees", ()):
            if not looking:
                raise FieldError("sees", "only the team's own living fighters see for it")
            if view.fighters[other].status != ALIVE or view.fighters[other].team == view.team:
                raise FieldError("sees", f"seat {other} is not a living enemy")
            fighter.sees |= 1 << other
        self.untold |= (looking and "sees" not in given) << seat
        if fighter.status == ALIVE and not self._has_life(seat):
            hp, most = getattr(fighter, "hp", 0), getattr(fighter, "max_hp", 0)
            if most and hp > most:
                raise FieldError("state.hp", f"{hp} is above this fighter's maximum of {most}; {_TOO_SOUND}")
            raise FieldError("state", "a living fighter has some life, up to full; without `roster`, give all of it")

    def _has_life(self, seat: int) -> bool:
        try:
            return 0 < hooks.vigour(self.view, seat) <= 1
        except ZeroDivisionError:
            return False
