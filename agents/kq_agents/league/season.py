"""Run a league from start to report."""

import contextlib
import functools
import itertools
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from kq_agents.cluster import spread
from kq_agents.league.entrants import Entrant
from kq_agents.league.fixtures import Fixture, Played, Terms, dismiss_players, enter, fingerprint, play_fixture
from kq_agents.league.folder import Sittings, begin_sitting, claim, finish_sitting, save_played
from kq_agents.league.report import write_reports
from kq_agents.league.reuse import conduct, reusable
from kq_agents.league.standings import Standings, standings
from kq_agents.match import ForfeitWatch, Result
from kq_agents.workers import Workers, checked_cores
from kq_env.api.bots import load_bot
from kq_env.api.engine import whole_number
from kq_env.api.tasks import Playable, Task, find_task
from kq_env.arena.dice import MAX_SEED
from kq_env.errors import KillQuestError, match_name
from kq_env.scenarios import Scenario
from kq_env.scenarios.files import Source

ANCHORS = ("hunter", "ambusher", "tactician", "random")
BLOCK = 100  # games in a fixture, and so the most that a stop can lose
MAX_GAMES = 100_000  # in a pairing
MAX_DEADLINE = 3600


def run_league(
    bots: Sequence[str],
    out: Source,
    scenario: Playable = "skirmish",
    games: int = 2000,
    seed: int | None = None,
    *,
    limits: Mapping[str, int] | None = None,
    anchors: Sequence[str] = (),
    deadline: float = 5.0,
    ray: str | None = None,
    cores: int | None = 1,
    progress: Callable[[int, int], None] = lambda games, total: None,
) -> Standings:
    """Play every pairing of `bots` and the anchors, write the reports into the folder `out`, and return the standings.

    Games that `out` holds for the same bots are not played again. `limits` gives fewer games to the pairings of slow
    bots. With no `seed`, a remote bot's games have secret seeds, and all others follow from 0.
    A task enters its opponent too. As in any league, each seed is played from both seats.
    Without `ray`, it plays on `cores` of this machine, or on all if that is None. They change no result.
    """
    task = find_task(scenario)
    scenario, folder, cores = task.scenario, Path(out), checked_cores(cores)
    if not (isinstance(deadline, int | float) and 0 < deadline <= MAX_DEADLINE):
        raise KillQuestError(f"deadline must be a number of seconds, above 0 and at most {MAX_DEADLINE}")
    public_seed = 0 if seed is None else whole_number("seed", seed, 0, MAX_SEED)
    terms = Terms(scenario, public_seed, float(deadline), fingerprint(scenario))
    try:
        usual = _usual_anchors(scenario)
        fixed = _entered(anchors or usual, terms)
        everyone = fixed + _entered(_named_opponents(task), terms) + _entered(bots, terms)
        entrants = list({entrant.name: entrant for entrant in everyone}.values())
        most = _most_games(entrants, games, limits or {})
        claim(folder, terms)
        remote = any(entrant.identity.remote for entrant in entrants)
        sittings = begin_sitting(folder) if remote else Sittings()
        entrants = [
            each._replace(conduct=conduct(each, terms, usual[0], min(BLOCK, most[each.name]), sittings.unfinished))
            for each in entrants
        ]
        fixtures = _schedule(terms, entrants, most, None if seed is None else sittings.begun)
        played = _play_all(fixtures, folder, ray, cores, progress)
        results: dict[tuple[str, str], list[Result]] = {}
        for each in played:
            results.setdefault(each.bots, []).extend(each.results)
        table = standings(terms, entrants, [anchor.name for anchor in fixed], results)
        write_reports(folder, table, results)
        if remote:
            finish_sitting(folder, sittings)
    except OSError as error:
        raise KillQuestError(f"{error.filename or folder}: {error.strerror}") from None
    finally:
        dismiss_players()
    return table


def _usual_anchors(scenario: Scenario) -> list[str]:
    """The scripted bots that can play this game."""
    able = []
    for name in ANCHORS:
        with contextlib.suppress(KillQuestError):
            load_bot(name, scenario.ruleset)
            able.append(name)
    return able


def _named_opponents(task: Task) -> list[str]:
    """The bots that a task names, alone or in a mix."""
    bots = task.opponent if isinstance(task.opponent, Mapping | list | tuple) else [task.opponent]
    return list(dict.fromkeys(bot for bot in bots if isinstance(bot, str)))


def _entered(bots: Sequence[str], terms: Terms) -> list[Entrant]:
    entrants = [enter(bot, terms) for bot in bots]
    for a, b in itertools.combinations(entrants, 2):
        if a.spec == b.spec:
            raise KillQuestError(f"{b.name} is entered twice")
    return entrants


def _even(name: str, games: int) -> int:
    if whole_number(name, games, 2, MAX_GAMES) % 2:
        raise KillQuestError(f"{name} must be even, as each seed is played from both seats, not {games}")
    return int(games)


def _most_games(entrants: Sequence[Entrant], games: int, limits: Mapping[str, int]) -> dict[str, int]:
    if len(entrants) < 2:
        raise KillQuestError("a league needs at least two bots")
    most = {entrant.name: _even("games", games) for entrant in entrants}
    for typed, limit in limits.items():
        most[match_name("entrant", typed, most)] = min(games, _even(f"the limit for {typed}", limit))
    return most


def _schedule(terms: Terms, entrants: Sequence[Entrant], most: Mapping[str, int], sitting: int | None) -> list[Fixture]:
    fixtures = []
    for a, b in itertools.combinations(sorted(entrants), 2):
        numbers = range(min(most[a.name], most[b.name]))
        fixtures += [Fixture(terms, a, b, numbers[start : start + BLOCK], sitting) for start in numbers[::BLOCK]]
    return fixtures


def _play_all(
    fixtures: Sequence[Fixture], folder: Path, ray: str | None, cores: int, progress: Callable[[int, int], None]
) -> list[Played]:
    played = reusable(folder, fixtures)
    total, watch = sum(len(fixture.numbers) for fixture in fixtures), ForfeitWatch()
    progress(sum(len(each.results) for each in played.values()), total)

    def note(each: Played) -> None:
        played[each.key] = each
        progress(len(list(watch(each.results, each.bots))), total)

    waiting = [fixture for fixture in fixtures if fixture.key not in played]
    if ray is not None:
        for each in spread(play_fixture, waiting, ray):
            save_played(folder, each)
            note(each)
    else:
        shared = [fixture for fixture in waiting if not fixture.remote]  # a remote bot is asked from one process
        with Workers(min(cores, len(shared) or 1), fixtures[0].terms.scenario) as workers:
            for _, each in workers.finishing(functools.partial(_play_and_save, folder), shared):
                note(each)
        for fixture in waiting:
            if fixture.remote:
                note(_play_and_save(folder, fixture))
    return [played[fixture.key] for fixture in fixtures]


def _play_and_save(folder: Path, fixture: Fixture) -> Played:
    """Each worker saves its own, as the caller may be busy with a long one."""
    played = play_fixture(fixture)
    save_played(folder, played)
    return played
