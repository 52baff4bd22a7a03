"""A fixture is a block of one pairing's games: the unit that is played, saved, resumed and sent to other machines."""

import functools
import importlib.metadata
from pathlib import Path
from typing import Literal, NamedTuple

from pydantic import BaseModel

from kq_agents.killquest.tactician import Tactician
from kq_agents.league.entrants import Entrant, Refereed
from kq_agents.league.watchdog import Watched
from kq_agents.levels import Fallible
from kq_agents.match import Match, Result, derived_seed
from kq_agents.planner import Planner
from kq_agents.protocol.remote import RemoteBot
from kq_agents.scripted.base import Scripted
from kq_agents.typed import load_typed, names_code
from kq_env.api.bots import LEVELS, bot_names, is_url, load_bot, names_policy, split_level, with_level
from kq_env.errors import KillQuestError, match_name
from kq_env.native import digest
from kq_env.native.kernels import home
from kq_env.rulesets.base import AnyRuleset
from kq_env.scenarios import Scenario

_players: dict[tuple[str, str, float], Refereed | Watched] = {}


class Terms(NamedTuple):
    """What all of a league's games have in common."""

    scenario: Scenario
    seed: int
    deadline: float
    fingerprint: str


class Fixture(NamedTuple):
    terms: Terms
    a: Entrant
    b: Entrant
    numbers: range
    sitting: int | None = None  # if its games are to follow from the league's seed even with a remote bot in them

    @property
    def remote(self) -> bool:
        return self.a.identity.remote or self.b.identity.remote

    @property
    def seed(self) -> int | None:
        """Its match's. None draws a secret one at each attempt, so even a block that was cut short is not met again."""
        if not self.remote:
            return self.terms.seed
        purpose = self.sitting, self.a.name, self.b.name, self.numbers.start
        return None if self.sitting is None else derived_seed(self.terms.seed, *purpose)

    @property
    def key(self) -> str:
        """A hash of everything that its results depend on."""
        players = [(each.name, each.identity, each.conduct) for each in (self.a, self.b)]
        return digest([], self.terms[1:], players, self.numbers, self.remote and self.sitting is None)


class Played(BaseModel):
    """A fixture's file."""

    version: Literal[1] = 1
    key: str
    bots: tuple[str, str]
    seed: int | None = None  # `Match` repeats the games from it
    results: list[Result]


def fingerprint(scenario: Scenario) -> str:
    """A hash of the scenario, its rules and the scripted bots, so that an edit with no new version is noticed too."""
    rosters = [[roster.model_dump_json() for roster in team] for team in scenario.rosters]
    return digest([], _code(scenario.ruleset), scenario.spec.model_dump_json(), scenario.drawing, rosters)


@functools.cache
def _code(ruleset: AnyRuleset) -> str:
    return digest([*ruleset.sources, home(Scripted), home(Tactician), home(Planner), home(Fallible)])


def enter(typed: str, terms: Terms) -> Entrant:
    """Load a bot as it was typed, and refuse it now if it cannot play."""
    name = spec = typed
    if "\0" in typed:
        raise KillQuestError(f"{typed!r}: a bot's name or path cannot hold a NUL character")
    if names_code(typed):
        source, _, attribute = typed.rpartition(":")
        spec = f"{Path(source).absolute()}:{attribute}" if source.endswith(".py") else typed
    elif not any(mark in typed for mark in "./\\"):
        bare, level = split_level(typed)
        name = spec = match_name("bot", bare, bot_names())
        if level is not None:
            name = spec = f"{name}#{match_name('level', level, [*LEVELS, 'sampled'])}"
    elif not is_url(typed):
        spec = str(Path(typed).absolute())
    return Entrant(name, spec, player(spec, terms).identity)


@functools.cache
def _our_bots() -> set[str]:
    return importlib.metadata.distribution("killquest").entry_points.select(group="killquest.bots").names


def is_sealed(entrant: Entrant) -> bool:
    """Whether its identity covers all that it plays by. Anyone's Python may read any file."""
    return split_level(entrant.spec)[0] in _our_bots() or (names_policy(entrant.spec) and not entrant.identity.remote)


def player(spec: str, terms: Terms) -> Refereed | Watched:
    """Each process loads a bot once."""
    ruleset = terms.scenario.ruleset
    key = spec, ruleset.name, terms.deadline
    if key not in _players:
        bare, level = split_level(spec)
        if is_url(spec):
            _players[key] = Refereed(spec, with_level(load_bot(RemoteBot(bare, terms.deadline), ruleset), level))
        elif bare in _our_bots():
            _players[key] = Refereed(spec, load_typed(spec, ruleset))
        else:
            _players[key] = Watched(spec, ruleset, terms.deadline)
    return _players[key]


def dismiss_players() -> None:
    while _players:
        _players.popitem()[1].close()


def play_fixture(fixture: Fixture) -> Played:
    terms, a, b, numbers, _ = fixture
    if fingerprint(terms.scenario) != terms.fingerprint:
        raise KillQuestError("the rules or scripted bots differ from those that the league began with")
    players = [player(entrant.spec, terms) for entrant in (a, b)]
    for entrant, loaded in zip((a, b), players, strict=True):
        loaded.renew()
        if loaded.identity != entrant.identity:
            raise KillQuestError(f"{entrant.name} differs from the bot that the league began with")
    match = Match(players[0], players[1], terms.scenario, fixture.seed)
    return Played(key=fixture.key, bots=(a.name, b.name), seed=match.seed, results=sorted(match.play(numbers)))
