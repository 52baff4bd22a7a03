"""A scenario, checked and ready for the engine."""

import functools
import itertools
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from kq_env.arena.footprint import note_busy_lines
from kq_env.arena.state import MAX_FIGHTERS, TEAM_NAMES, Game, Setup
from kq_env.errors import KillQuestError, match_name
from kq_env.rulesets import get_ruleset, register_ruleset, ruleset_names
from kq_env.rulesets.base import AnyRuleset
from kq_env.rulesets.ranges import lowest
from kq_env.rulesets.schema import MapEntry, Roster, ScenarioFile
from kq_env.scenarios.faults import checked, notify, refuse
from kq_env.scenarios.files import SHIPPED, Source, is_name, locate, read_text, read_toml, shipped
from kq_env.scenarios.naming import distinct, given_team_names, random_team_names
from kq_env.scenarios.pools import RandomTeams, line_ups_of, pool_of
from kq_env.scenarios.rosters import load_roster, roster_from, ruleset_of
from kq_env.scenarios.setup import set_clock, set_map, set_objective
from kq_env.scenarios.suite import scenario_keys, task_names


class Scenario:
    """It refers to no file, and never changes, so any number of games and processes may share it.

    `drawing` is the map, unless maps are generated. `rosters` gives, for each team, the rosters that it draws from;
    a team with none is outfitted at random.
    """

    def __init__(self, name: str, spec: ScenarioFile, drawing: str | None, rosters: Sequence[Sequence[Roster]]) -> None:
        self.name, self.spec, self.drawing, self.rosters = name, spec, drawing, rosters
        self.ruleset: AnyRuleset = get_ruleset(spec.ruleset)
        self._random = [RandomTeams(self.ruleset, spec, team) for team in range(len(spec.teams))]
        self.sizes = [
            max((len(self.ruleset.muster(roster)) for roster in given), default=random.seats)
            for given, random in zip(rosters, self._random, strict=True)
        ]
        if sum(self.sizes) > MAX_FIGHTERS:
            raise KillQuestError(f"{name}: teams: {sum(self.sizes)} fighters in all; the limit is {MAX_FIGHTERS}")
        self.first = [0, *itertools.accumulate(self.sizes)]
        self.teams = TEAM_NAMES[: len(self.sizes)]
        self.agents = [
            f"{team}_{seat}" for team, size in zip(self.teams, self.sizes, strict=True) for seat in range(size)
        ]
        self.idle_signs: list[str] = []  # those of the drawing that can have no effect
        setup = self._build_setup()
        self.game = self.ruleset.game.fitted(setup.room())  # the record of one of its games
        note_busy_lines(setup, self.game)
        self.setup = setup.as_array()

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore, (self.ruleset, self.name, self.spec, self.drawing, self.rosters)

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def with_rosters(self, rosters: Mapping[int, Sequence[Roster]]) -> "Scenario":
        """The same scenario, with some teams drawing from the given rosters."""
        for team, given in rosters.items():
            for roster in given:
                refuse(roster.name, self.ruleset.faults(roster, self.spec.for_team(team)))
        chosen = [rosters.get(team, usual) for team, usual in enumerate(self.rosters)]
        return Scenario(self.name, self.spec, self.drawing, chosen)

    def roster(self, game: Game, team: int) -> Roster:
        """The roster that a team drew for a game."""
        index = game.rosters[team]
        return self.rosters[team][index] if self.rosters[team] else self._random[team].roster(index)

    def terms(self, game: Game, team: int) -> ScenarioFile:
        """The scenario's keys, with the size and funds that a random team drew for a game."""
        return self.spec.for_team(team) if self.rosters[team] else self._random[team].terms(game.rosters[team])

    def names(self, game: Game) -> list[str]:
        """The name of the fighter in each seat of a game, no two alike. An empty seat has an empty name."""
        stock = [name for name in self.ruleset.stock_names if not any(name in given for given in self._given_names)]
        names: list[str] = []
        for team, size in enumerate(self.sizes):
            own = [recruit.name for recruit in self.ruleset.muster(self.roster(game, team))]
            if self.rosters[team]:
                elsewhere = set().union(*self._given_names[:team], *self._given_names[team + 1 :])
                names += given_team_names(own, self.teams[team], elsewhere)
            else:
                names += random_team_names(own, self.first[team], self.first[-1], stock)
            names += [""] * (size - len(own))
        return distinct(names)

    @functools.cached_property
    def _given_names(self) -> list[set[str]]:
        return [{each.name for roster in given for each in self.ruleset.muster(roster)} for given in self.rosters]

    @functools.cached_property
    def pool(self) -> NDArray[np.void]:
        """Every team's rosters, as fighter records."""
        pools = [
            pool_of(self.ruleset, given, self.sizes[team]) if given else self._random[team].pool()
            for team, given in enumerate(self.rosters)
            if self._sharer(team) == team
        ]
        return np.frombuffer(bytearray().join(pool.tobytes() for pool in pools), self.ruleset.fighter.dtype)

    def _sharer(self, team: int) -> int:
        """The first team that draws from the same rosters as this one."""
        draws = [given or random.identity for given, random in zip(self.rosters, self._random, strict=True)]
        return draws.index(draws[team])

    def _build_setup(self) -> Setup:
        spec, setup = self.spec, self.ruleset.setup()
        setup.teams, setup.steps = len(self.teams), len(self.ruleset.steps)
        for action, slot in enumerate(self.ruleset.actions.slots):
            setup.slots[action] = slot
        self._seat_teams(setup)
        set_clock(setup, spec)
        try:
            self.idle_signs = set_map(setup, spec.map, self.drawing, self.ruleset)
        except KillQuestError as error:
            raise KillQuestError(f"{self.name}: map {_drawing_name(spec)}: {error}") from None
        refuse(self.name, set_objective(setup, spec, self.ruleset))
        try:
            self.ruleset.configure(setup, spec)
        except KillQuestError as error:
            refuse(self.name, str(error).splitlines())
        return setup

    def _seat_teams(self, setup: Setup) -> None:
        setup.line_ups, start = line_ups_of(self.spec), 0
        for team, (given, random) in enumerate(zip(self.rosters, self._random, strict=True)):
            setup.first[team + 1] = self.first[team + 1]
            setup.pool_rosters[team], setup.outfitted[team] = len(given) or random.choice, not given
            if self._sharer(team) == team:
                setup.pool_start[team] = start
                start += (len(given) or random.count) * self.sizes[team]
            else:
                setup.pool_start[team] = setup.pool_start[self._sharer(team)]


def _drawing_name(spec: ScenarioFile) -> str:
    return spec.map.file or ("drawing" if spec.map.set_piece is None else "set_piece")


def _restore(ruleset: AnyRuleset, *parts: Any) -> Scenario:
    if ruleset.name not in ruleset_names():  # a spawned process has not seen the parent's `register_ruleset`
        register_ruleset(type(ruleset))
    return Scenario(*parts)


def _rosters_of(spec: ScenarioFile, team: int, beside: Path, faults: list[str]) -> list[Roster]:
    """Those that a team lists. Whatever is wrong with them is added to `faults`."""
    entry, terms, where = spec.teams[team], spec.for_team(team), f"teams[{team + 1}]"
    rosters = []
    for number, source in enumerate(entry.roster_sources, 1):
        try:
            if isinstance(source, dict):
                roster = roster_from(source, f"table {number}", terms)
            else:
                roster = load_roster(source, terms, beside)
        except KillQuestError as error:
            faults += [f"{where}.roster: {fault}" for fault in str(error).splitlines()]
            continue
        if entry.size and not lowest(entry.size) <= len(roster.fighters) <= entry.size:
            faults.append(f"{where}.size: {entry.size}, but its roster has {len(roster.fighters)} fighters")
        rosters.append(roster)
    return rosters


def _drawing_of(plan: MapEntry, beside: Path) -> str | None:
    """A Tiled map becomes a plain grid, so that the scenario and its replays need neither it nor its tilesets."""
    path = locate("map", plan.file, beside) if plan.file else None
    text = read_text(path) if path else plan.drawing
    if text is None or not text.lstrip().startswith(("{", "<")):
        return text
    from kq_env.scenarios import tiled

    return "\n".join(tiled.read_file(path) if path else tiled.read_text(text))


def scenario_from(table: dict[str, Any], name: str = "scenario", beside: Path = Path()) -> Scenario:
    """A scenario from the keys of a scenario file. Paths in it are relative to `beside`."""
    ruleset = ruleset_of(table, name)
    spec: ScenarioFile = checked(ruleset.scenario_file, table, name).model_copy(update={"ruleset": ruleset.name})
    faults: list[str] = []
    rosters = [_rosters_of(spec, team, beside, faults) for team in range(len(spec.teams))]
    refuse(name, faults)
    try:
        drawing = _drawing_of(spec.map, beside)
    except KillQuestError as error:
        raise KillQuestError(f"{name}: map.{'file' if spec.map.file else 'drawing'}: {error}") from None
    scenario = Scenario(name, spec, drawing, rosters)
    notify(f"{name}: map {_drawing_name(spec)}", scenario.idle_signs)
    return scenario


@functools.cache
def _shipped_scenario(path: Path) -> Scenario:
    return scenario_from(read_toml(path), path.stem)


@functools.cache
def _task_scenario(name: str) -> Scenario:
    return scenario_from(scenario_keys(name), name)


def load_scenario(source: Source | Scenario = "skirmish") -> Scenario:
    """A shipped scenario by name, or a TOML file by path. A task's name gives its scenario, with no opponent."""
    if isinstance(source, Scenario):
        return source
    if is_name(source):
        source = match_name("scenario", str(source), [*shipped("scenario"), *task_names()])
        if source in task_names():
            return _task_scenario(source)
    path = locate("scenario", source)
    if path.parent == SHIPPED["scenario"][0]:
        return _shipped_scenario(path)
    return scenario_from(read_toml(path), str(path), path.parent)
