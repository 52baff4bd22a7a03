"""A scenario, checked and ready for the engine."""

import functools
import itertools
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from kq_env.arena.footprint import note_busy_lines
from kq_env.arena.state import MAX_FIGHTERS, TEAM_NAMES, Game
from kq_env.errors import KillQuestError
from kq_env.rulesets import get_ruleset, register_ruleset, ruleset_names
from kq_env.rulesets.base import AnyRuleset
from kq_env.rulesets.schema import Roster, ScenarioFile
from kq_env.scenarios.drawing import draw
from kq_env.scenarios.faults import checked, notify, refuse
from kq_env.scenarios.files import SHIPPED, Source, locate, read_text, read_toml
from kq_env.scenarios.pools import RANDOM_ROSTERS, pool_of, random_pool
from kq_env.scenarios.rosters import load_roster, random_roster, ruleset_of


class Scenario:
    """It refers to no file, and never changes, so any number of games and processes may share it.

    `drawing` is the map, unless maps are generated. `rosters` gives, for each team, the rosters that it draws from;
    a team with none is outfitted at random.
    """

    def __init__(self, name: str, spec: ScenarioFile, drawing: str | None, rosters: Sequence[Sequence[Roster]]) -> None:
        self.name, self.spec, self.drawing, self.rosters = name, spec, drawing, rosters
        self.ruleset: AnyRuleset = get_ruleset(spec.ruleset)
        self._heads = [team.size or spec.team_size for team in spec.teams]
        self.sizes = [
            max((len(self.ruleset.muster(roster)) for roster in given), default=self.ruleset.seats(heads))
            for given, heads in zip(rosters, self._heads, strict=True)
        ]
        if sum(self.sizes) > MAX_FIGHTERS:
            raise KillQuestError(f"{name}: teams: {sum(self.sizes)} fighters in all; the limit is {MAX_FIGHTERS}")
        self.first = [0, *itertools.accumulate(self.sizes)]
        self.teams = TEAM_NAMES[: len(self.sizes)]
        self.agents = [
            f"{team}_{seat}" for team, size in zip(self.teams, self.sizes, strict=True) for seat in range(size)
        ]
        self.idle_signs: list[str] = []  # those of the drawing that can have no effect
        self.setup = self._build_setup()

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore, (self.ruleset, self.name, self.spec, self.drawing, self.rosters)

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def with_rosters(self, rosters: Mapping[int, Sequence[Roster]]) -> "Scenario":
        """The same scenario, with some teams drawing from the given rosters."""
        for roster in itertools.chain(*rosters.values()):
            refuse(roster.name, self.ruleset.faults(roster, self.spec))
        chosen = [rosters.get(team, usual) for team, usual in enumerate(self.rosters)]
        return Scenario(self.name, self.spec, self.drawing, chosen)

    def roster(self, game: Game, team: int) -> Roster:
        """The roster that a team drew for a game."""
        index = game.rosters[team]
        if self.rosters[team]:
            return self.rosters[team][index]
        return random_roster(self.ruleset, self.spec, self._heads[team], index)

    def names(self, game: Game) -> list[str]:
        """The name of the fighter in each seat of a game; an empty seat has an empty name."""
        names: list[str] = []
        for team, size in enumerate(self.sizes):
            recruits = self.ruleset.muster(self.roster(game, team))
            names += [recruit.name for recruit in recruits] + [""] * (size - len(recruits))
        return names

    @functools.cached_property
    def pool(self) -> NDArray[np.void]:
        """Every team's rosters, as fighter records."""
        pools = [
            pool_of(self.ruleset, given, size) if given else random_pool(self.ruleset, self.spec, heads)
            for team, (given, heads, size) in enumerate(zip(self.rosters, self._heads, self.sizes, strict=True))
            if self._sharer(team) == team
        ]
        return np.frombuffer(bytearray().join(pool.tobytes() for pool in pools), self.ruleset.fighter.dtype)

    def _sharer(self, team: int) -> int:
        """The first team that draws from the same rosters as this one."""
        draws = list(zip(self.rosters, self._heads, strict=True))
        return draws.index(draws[team])

    def _build_setup(self) -> NDArray[np.void]:
        spec, setup = self.spec, self.ruleset.setup()
        setup.teams, setup.steps = len(self.teams), len(self.ruleset.steps)
        setup.last_round, setup.fire_round = spec.rounds, spec.fire_round if spec.fire else 0
        setup.width, setup.height = spec.map.width, spec.map.height
        setup.room_side, setup.doorways, setup.doors = spec.map.room_side, spec.map.doorways, spec.map.doors
        for action, slot in enumerate(self.ruleset.actions.slots):
            setup.slots[action] = slot
        start = 0
        for team, size in enumerate(self.sizes):
            setup.first[team + 1] = self.first[team + 1]
            setup.pool_rosters[team] = len(self.rosters[team]) or RANDOM_ROSTERS
            if self._sharer(team) == team:
                setup.pool_start[team] = start
                start += setup.pool_rosters[team] * size
            else:
                setup.pool_start[team] = setup.pool_start[self._sharer(team)]
        try:
            if self.drawing is not None:
                self.idle_signs = draw(setup, self.drawing, self.ruleset)
        except KillQuestError as error:
            raise KillQuestError(f"{self.name}: map {spec.map.file or 'drawing'}: {error}") from None
        try:
            self.ruleset.configure(setup, spec)
        except KillQuestError as error:
            refuse(self.name, str(error).splitlines())
        note_busy_lines(setup, self.ruleset.game)
        return setup.as_array()


def _restore(ruleset: AnyRuleset, *parts: Any) -> Scenario:
    if ruleset.name not in ruleset_names():  # a spawned process has not seen the parent's `register_ruleset`
        register_ruleset(type(ruleset))
    return Scenario(*parts)


def scenario_from(table: dict[str, Any], name: str = "scenario", beside: Path = Path()) -> Scenario:
    """A scenario from the keys of a scenario file. Paths in it are relative to `beside`."""
    ruleset = ruleset_of(table, name)
    spec: ScenarioFile = checked(ruleset.scenario_file, table, name).model_copy(update={"ruleset": ruleset.name})
    rosters, faults = [], []
    for number, team in enumerate(spec.teams, 1):
        try:
            given = [load_roster(team.roster, spec, beside)] if team.roster else []
        except KillQuestError as error:
            faults += [f"teams[{number}].roster: {fault}" for fault in str(error).splitlines()]
            continue
        if given and team.size and len(given[0].fighters) != team.size:
            faults.append(f"teams[{number}].size: {team.size}, but its roster has {len(given[0].fighters)} fighters")
        rosters.append(given)
    refuse(name, faults)
    try:
        drawing = read_text(locate("map", spec.map.file, beside)) if spec.map.file else spec.map.drawing
    except KillQuestError as error:
        raise KillQuestError(f"{name}: map.file: {error}") from None
    scenario = Scenario(name, spec, drawing, rosters)
    notify(f"{name}: map {spec.map.file or 'drawing'}", scenario.idle_signs)
    return scenario


@functools.cache
def _shipped_scenario(path: Path) -> Scenario:
    return scenario_from(read_toml(path), path.stem)


def load_scenario(source: Source | Scenario = "skirmish") -> Scenario:
    """A shipped scenario by name, or a TOML file by path."""
    if isinstance(source, Scenario):
        return source
    path = locate("scenario", source)
    if path.parent == SHIPPED["scenario"][0]:
        return _shipped_scenario(path)
    return scenario_from(read_toml(path), str(path), path.parent)
