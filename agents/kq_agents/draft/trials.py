"""How teams fare when one bot plays every side."""

import functools
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kq_agents.match import MAX_GAMES, Match, Score
from kq_agents.sharing import cores_for, in_blocks
from kq_agents.workers import checked_cores
from kq_env.api.bots import BotSpec
from kq_env.api.engine import Engine, whole_number
from kq_env.api.team import team_number
from kq_env.arena.dice import HELD_OUT_SEEDS
from kq_env.arena.state import ONGOING
from kq_env.rulesets.killquest.roster import Roster
from kq_env.scenarios import Scenario, load_scenario
from kq_env.scenarios.files import Source

WINS, LOSSES, DRAWS = range(3)


class TrialMatch(Match):
    """A match on seeds that are not held out, so that a search never sees the games that judge it."""

    def seed_of(self, number: int) -> int:
        return super().seed_of(number) - HELD_OUT_SEEDS


def distinct_games(count: int) -> range:
    """An odd-numbered game exchanges the bots, and here they are the same: it would repeat the game before."""
    return range(0, 2 * count, 2)


def tally(match: Match, team: int, numbers: range, **limits: Any) -> NDArray[np.int64]:
    """Wins, losses and draws, for each of the rosters that a team draws from."""
    counts = np.zeros((len(match.scenario.rosters[team]), 3), np.int64)

    def count_ended(engine: Engine, actions: NDArray[np.int64]) -> None:
        outcomes, rosters = engine.games["outcome"], engine.games["rosters"]
        for row in np.flatnonzero(outcomes != ONGOING):
            counts[rosters[row, team], WINS if outcomes[row] == team else DRAWS if outcomes[row] < 0 else LOSSES] += 1

    for _ in match.play(numbers, watch=count_ended, **limits):
        pass
    return counts


def trial(
    roster: Roster,
    scenario: Source | Scenario = "skirmish",
    *,
    against: Roster | None = None,
    bot: BotSpec = "hunter",
    games: int = 2000,
    seed: int = 0,
    team: int | str = "red",
    cores: int | None = 1,
) -> Score:
    """Evaluate a roster on held-out seeds, with `bot` playing every side.

    It plays `games` games as `team`, against the roster `against`, or else against the scenario's own teams.
    `cores` is as for `draft`.

    Returns:
        The roster's wins, losses and draws.
    """
    scenario = load_scenario(scenario)
    seat = team_number(scenario.teams, team)
    rivals = {other: [against] for other in range(len(scenario.teams)) if against}
    match = Match(bot, bot, scenario.with_rosters({**rivals, seat: [roster]}), seed)
    numbers, total = distinct_games(whole_number("games", games, 1, MAX_GAMES // 2)), np.zeros(3, np.int64)

    def add(counts: NDArray[np.int64]) -> int:
        total[:] += counts[0]
        return int(counts.sum())

    if (cores := cores_for(match.bots, checked_cores(cores))) == 1:
        add(tally(match, seat, numbers))
    else:
        in_blocks(match, numbers, cores, functools.partial(tally, match, seat), add)
    return Score(*total.tolist())
