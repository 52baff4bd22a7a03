"""The kernels that give a restored game another future."""

from collections.abc import Sequence
from typing import Any

from kq_env.arena.determinisation import determinise
from kq_env.arena.dice import below, draw_seed, seed_dice
from kq_env.arena.state import EPISODE_LUCK, MAX_FIGHTERS, MAX_TEAMS, ONGOING, Fighter, Game, Setup
from kq_env.native import copy_record, copy_run, rule

_STREAM = 1  # a new game's dice are stream 0


def reseed(games: Sequence[Game], seeds: Any) -> None:
    """Give each game fresh dice, its bots too. What an episode's opponent is drawn from stays."""
    for index in range(len(games)):
        game = games[index]
        seed_dice(game.dice, int(seeds[index]), _STREAM)
        game.next_seed = draw_seed(game.dice)
        for team in range(game.world.teams):
            view = game.views[team]
            view.luck = view.luck // EPISODE_LUCK * EPISODE_LUCK + below(game.dice, EPISODE_LUCK)


def redraw(
    games: Sequence[Game],
    spare_games: Sequence[Game],
    team: int,
    setups: Sequence[Setup],
    pool: Sequence[Fighter],
    spares: Sequence[Fighter],
    seeds: Any,
) -> None:
    """Replace each game in play by one that is drawn from a team's view of it."""
    real, blank = spare_games[0], spare_games[1]
    for index in range(len(games)):
        game = games[index]
        if game.outcome == ONGOING:
            copy_record(real, game)
            copy_record(game, blank)
            determinise(game, real.views[team], setups[0], pool, spares[0], int(seeds[index]))
            _keep_records(game, real)


@rule
def _keep_records(game: Game, real: Game) -> None:
    """It is still the same episode, with the same names, opponents and statistics."""
    game.seed = real.seed
    copy_run(game.rosters, 0, real.rosters, 0, MAX_TEAMS)
    copy_run(game.totals, 0, real.totals, 0, MAX_FIGHTERS)
    for team in range(game.world.teams):
        game.views[team].luck = real.views[team].luck
