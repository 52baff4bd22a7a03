"""A block is some of one task's games. Each is played from a clean start, so it matters not which process plays it."""

import contextlib
import pickle
import random
import sys
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from kq_agents.match import A, Match, Result
from kq_agents.typed import describe, load_typed, module_of, names_code
from kq_agents.workers import Workers
from kq_env.api.bots import Bot, BotSpec, load_bot
from kq_env.api.tasks import find_task
from kq_env.errors import KillQuestError

_ANY_RULESET: Any = None  # each task asks whether the bot plays its own


class Block(NamedTuple):
    bot: BotSpec
    task: str
    seed: int
    numbers: range


class Played(NamedTuple):
    results: list[Result]
    masked: bool = False  # the bot declared an action that was not legal
    fault: str = ""  # why there are no results


def fresh_bot(spec: BotSpec) -> Bot:
    """Text is read as on the command line, so it may name Python."""
    return load_typed(spec, _ANY_RULESET) if isinstance(spec, str) else load_bot(spec)


def play_block(block: Block) -> Played:
    """A bot made for one ruleset may fail in any way on another, and that must not cost the other tasks' results."""
    task = find_task(block.task)
    try:
        if isinstance(block.bot, str) and names_code(block.bot):
            module_of(block.bot)  # it may import torch, which can be seeded only then
        with _global_seed(block.seed, block.numbers.start):
            match = Match(fresh_bot(block.bot), None, task, block.seed)
            match.warns = False
            return Played(sorted(match.play(block.numbers, len(block.numbers))), match.masked[A])
    except Exception as error:
        return Played([], fault=describe(error))


@contextlib.contextmanager
def _global_seed(*words: int) -> Iterator[None]:
    """Seed the generators that a bot may draw from, and put them back as they were for the caller's own use."""
    seed = int(np.random.SeedSequence(words).generate_state(1)[0])
    with contextlib.ExitStack() as stack:
        stack.callback(random.setstate, random.getstate())
        stack.callback(np.random.set_state, np.random.get_state())
        random.seed(seed)
        np.random.seed(seed)
        if torch := sys.modules.get("torch"):
            stack.callback(torch.set_rng_state, torch.get_rng_state())
            torch.default_generator.manual_seed(seed)
        yield


def workers_for(blocks: Sequence[Block], cores: int, trusted: bool) -> Workers:
    """Only a `trusted` bot is played in this process beside the workers: another might take every core, or crash it."""
    if (cores := min(cores, len(blocks))) <= 1:
        return Workers(1)
    try:
        pickle.dumps(blocks[0])
    except Exception as error:
        raise KillQuestError(f"cores: the bot cannot be sent to other processes: {describe(error)}") from None
    return Workers(cores, find_task(blocks[0].task).scenario, here=trusted)
