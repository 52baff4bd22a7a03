"""Play one match on several cores. A game's result follows from its number, so it matters not how they are split."""

import copy
import functools
import itertools
import math
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, TypeVar

from kq_agents.match import WIDTH, Match, Result, is_remote
from kq_agents.workers import Workers
from kq_env.api.bots import Bot
from kq_env.api.games import is_stateless

Done = TypeVar("Done")

SOLO = 1.5  # seconds that the caller plays as it would on one core, while the workers start
SHORTEST, LONGEST = 0.25, 4.0  # seconds for a block. Each ends with a few long games, which are slow to play alone


def cores_for(bots: Iterable[Bot], cores: int) -> int:
    """One, unless the bots are stateless: copies of any other might play differently."""
    return cores if all(is_stateless(bot) and not is_remote(bot) for bot in bots) else 1


def play_shared(match: Match, numbers: range, cores: int, take: Callable[[Iterable[Result]], object]) -> None:
    """Pass the results of some games to `take`, in lots, in any order."""

    def note(played: tuple[list[Result], list[bool]]) -> int:
        for side, masked in enumerate(played[1]):
            if masked:
                match.note_masked(side)
        take(played[0])
        return len(played[0])

    if cores_for(match.bots, cores) == 1:
        take(match.play(numbers))
    else:
        quiet = copy.copy(match)
        quiet.masked, quiet.warns = [False, False], False
        in_blocks(match, numbers, cores, functools.partial(_play_block, quiet), note)


def _play_block(match: Match, numbers: range, **limits: Any) -> tuple[list[Result], list[bool]]:
    return list(match.play(numbers, **limits)), match.masked


def in_blocks(match: Match, numbers: range, cores: int, play: Callable[..., Done], take: Callable[[Done], int]) -> None:
    """Share out some of a match's games.

    `play` takes the arguments of `Match.play`. `take` is given what it returns, and says how many games that was.
    """
    if not numbers:
        return
    with Workers(min(cores, len(numbers)), match.scenario) as workers:
        started = time.monotonic()
        take(play(numbers[:1]))
        width = min(WIDTH, math.ceil(SOLO / max(time.monotonic() - started, 1e-6)))  # a slow bot must leave some
        left, played, started = [], 0, time.monotonic()  # the first game may have waited for the compiler
        for run in match.by_seating(numbers[1:]):
            count = take(play(run, width=width, deadline=started + SOLO))
            played += count
            left.append(run[count:])
        blocks = _blocks(left, max(played, 1) / max(time.monotonic() - started, 1e-6), cores)
        while some := list(itertools.islice(blocks, 200 * cores)):
            for _, done in workers.finishing(play, some):
                take(done)


def _blocks(runs: list[Sequence[int]], rate: float, cores: int) -> Iterator[Sequence[int]]:
    """They grow shorter, so that all cores finish together."""
    remaining = sum(map(len, runs))
    for run in runs:
        while run:
            size = math.ceil(min(max(remaining / (2 * cores), rate * SHORTEST), rate * LONGEST))
            yield (block := run[:size])
            run, remaining = run[size:], remaining - len(block)
