"""Play one match on several cores. A game's result follows from its number, so it matters not how they are split."""

import copy
import functools
import math
import time
from collections.abc import Callable, Iterable
from typing import TypeVar

from kq_agents.match import Match, Result, is_remote
from kq_agents.workers import Workers
from kq_env.api.bots import Bot
from kq_env.api.games import is_stateless
from kq_env.scenarios import Scenario

Done = TypeVar("Done")

WORTH_SHARING = 2.0  # seconds of work
BLOCK_SECONDS = 0.5


def cores_for(bots: Iterable[Bot], cores: int) -> int:
    """One, unless the bots are stateless: copies of any other might play differently."""
    return cores if all(is_stateless(bot) and not is_remote(bot) for bot in bots) else 1


def play_shared(match: Match, numbers: range, cores: int, take: Callable[[Iterable[Result]], object]) -> None:
    """Pass the results of some games to `take`, in lots, in any order."""

    def note(played: tuple[list[Result], list[bool]]) -> None:
        for side, masked in enumerate(played[1]):
            if masked:
                match.note_masked(side)
        take(played[0])

    if cores_for(match.bots, cores) == 1:
        take(match.play(numbers))
    else:
        quiet = copy.copy(match)
        quiet.masked, quiet.warns = [False, False], False
        in_blocks(functools.partial(_play_block, quiet), numbers, cores, match.scenario, note)


def _play_block(match: Match, numbers: range) -> tuple[list[Result], list[bool]]:
    return list(match.play(numbers)), match.masked


def in_blocks(
    function: Callable[[range], Done], numbers: range, cores: int, scenario: Scenario, take: Callable[[Done], object]
) -> None:
    """Cover `numbers` with blocks, and pass each `function(block)` to `take`, in any order.

    The first few are timed, to find how large a block should be, and whether workers are worth starting.
    """
    size, seconds = 1, 0.0
    while numbers and seconds < BLOCK_SECONDS / 10:
        block, numbers, started = numbers[:size], numbers[size:], time.perf_counter()
        take(function(block))
        seconds = time.perf_counter() - started
        rate, size = len(block) / max(seconds, 1e-6), size * 16
    if not numbers:
        return
    cores = min(cores, len(numbers)) if len(numbers) > rate * WORTH_SHARING else 1
    usual = math.ceil(rate * BLOCK_SECONDS)
    with Workers(cores, scenario, delay=0) as workers:
        while numbers:
            blocks = list[range]()
            while numbers and len(blocks) < 200 * cores:
                size = usual if cores == 1 else min(usual, max(usual // 4, len(numbers) // (2 * cores), 1))
                blocks.append(numbers[:size])  # the last are smaller, so that all finish together
                numbers = numbers[size:]
            for _, done in workers.finishing(function, blocks):
                take(done)
