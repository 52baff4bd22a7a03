"""A fixture is a block of one pairing's games: the unit that is played, saved, resumed and sent to other machines."""

import contextlib
import functools
import importlib.metadata
from pathlib import Path
from typing import Literal, NamedTuple

from pydantic import BaseModel

from kq_agents.killquest.tactician import Tactician
from kq_agents.league.entrants import Entrant, Refereed
from kq_agents.league.watchdog import Watched
from kq_agents.match import Match, Result
from kq_agents.planner import Planner
from kq_agents.protocol.remote import RemoteBot
from kq_agents.scripted.base import Scripted
from kq_agents.typed import is_url, load_typed, names_code
from kq_env.api.bots import bot_names
from kq_env.errors import KillQuestError, match_name
from kq_env.native import digest
from kq_env.native.kernels import home
from kq_env.rulesets.base import AnyRuleset
from kq_env.scenarios import Scenario
from kq_env.scenarios.files import write_atomically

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

    @property
    def key(self) -> str:
        """A hash of everything that its results depend on."""
        players = [(each.name, each.identity) for each in (self.a, self.b)]
        return digest([], self.terms[1:], players, self.numbers)


class Played(BaseModel):
    """A fixture's file."""

    version: Literal[1] = 1
    key: str
    bots: tuple[str, str]
    results: list[Result]


def fingerprint(scenario: Scenario) -> str:
    """A hash of the scenario, its rules and the scripted bots, so that an edit with no new version is noticed too."""
    rosters = [[roster.model_dump_json() for roster in team] for team in scenario.rosters]
    return digest([], _code(scenario.ruleset), scenario.spec.model_dump_json(), scenario.drawing, rosters)


@functools.cache
def _code(ruleset: AnyRuleset) -> str:
    return digest([*ruleset.sources, home(Scripted), home(Tactician), home(Planner)])


def enter(typed: str, terms: Terms) -> Entrant:
    """Load a bot as it was typed, and refuse it now if it cannot play."""
    name = spec = typed
    if names_code(typed):
        source, _, attribute = typed.rpartition(":")
        spec = f"{Path(source).absolute()}:{attribute}" if source.endswith(".py") else typed
    elif not any(mark in typed for mark in "./\\"):
        name = spec = match_name("bot", typed, bot_names())
    elif not is_url(typed):
        spec = str(Path(typed).absolute())
    return Entrant(name, spec, _player(spec, terms).identity)


@functools.cache
def _our_bots() -> set[str]:
    return importlib.metadata.distribution("killquest").entry_points.select(group="killquest.bots").names


def _player(spec: str, terms: Terms) -> Refereed | Watched:
    """Each process loads a bot once."""
    ruleset = terms.scenario.ruleset
    key = spec, ruleset.name, terms.deadline
    if key not in _players:
        if is_url(spec):
            _players[key] = Refereed(spec, RemoteBot(spec, terms.deadline))
        elif spec in _our_bots():
            _players[key] = Refereed(spec, load_typed(spec, ruleset))
        else:
            _players[key] = Watched(spec, ruleset, terms.deadline)
    return _players[key]


def dismiss_players() -> None:
    while _players:
        _players.popitem()[1].close()


def play_fixture(fixture: Fixture) -> Played:
    terms, a, b, numbers = fixture
    if fingerprint(terms.scenario) != terms.fingerprint:
        raise KillQuestError("the rules or scripted bots differ from those that the league began with")
    players = [_player(entrant.spec, terms) for entrant in (a, b)]
    for entrant, player in zip((a, b), players, strict=True):
        if player.identity != entrant.identity:
            raise KillQuestError(f"{entrant.name} differs from the bot that the league began with")
    results = Match(players[0], players[1], terms.scenario, terms.seed).play(numbers)
    return Played(key=fixture.key, bots=(a.name, b.name), results=sorted(results))


def save_played(folder: Path, played: Played) -> None:
    write_atomically(folder / f"{played.key}.json", played.model_dump_json().encode())


def load_played(folder: Path, fixture: Fixture) -> Played | None:
    """None if the fixture has yet to be played, or its file is damaged and it must be played again."""
    with contextlib.suppress(OSError, ValueError):
        played = Played.model_validate_json((folder / f"{fixture.key}.json").read_bytes())
        whole = [result.number for result in played.results] == list(fixture.numbers)
        return played if whole and played.key == fixture.key else None
    return None
