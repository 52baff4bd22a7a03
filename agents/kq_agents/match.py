"""Two bots, many games, and a score that can be trusted.

A match is a numbered list of games. Games 2n and 2n + 1 share a seed, and so a map, rosters and dice, with the bots in
each other's seats. The seeds lie in the range that training never draws from.

A remote bot can remember a map, or work a game out from its seed, and so see through the fog. With one in the match,
every game has a seed of its own, and unless a seed is given they all follow from a secret one.
"""

import hashlib
import itertools
import logging
import math
import secrets
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from statistics import NormalDist
from typing import Literal, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from kq_env.api.bots import BotSpec, ask, load_bot
from kq_env.api.engine import PLAY, RESTART_ENDED, Engine, whole_number
from kq_env.api.tasks import Playable, Task, find_task
from kq_env.api.team import team_number
from kq_env.arena.dice import HELD_OUT_SEEDS, MAX_SEED
from kq_env.arena.kernels import WAS_MASKED
from kq_env.arena.state import DRAW, ONGOING, UNDECIDED
from kq_env.errors import KillQuestError

log = logging.getLogger("killquest")

MAX_GAMES = 100_000_000
WIDTH = 64  # games in play at once: enough to hide Python, few enough to stay in the processor's cache
CONFIDENCE = 0.95
A, B = 0, 1
_SIDES = ("The first bot", "The second bot")

Ending = Literal["victory", "draw", "undecided", "forfeit"]
Watcher = Callable[[Engine, NDArray[np.int64]], None]


class Result(NamedTuple):
    """How one game of a match went."""

    number: int
    seed: int
    winner: int | None  # A or B; None if neither won
    ending: Ending
    rounds: int
    forfeits: tuple[str, str] = ("", "")  # why A, or B, gave the game up


class _Tally(NamedTuple):
    wins: int
    losses: int
    draws: int


class Score(_Tally):
    """The first bot's record. An undecided game counts as a draw."""

    seed: int | None = None  # from `score`: the seed that repeats the match

    @classmethod
    def of(cls, results: Iterable[Result]) -> Self:
        winners = Counter(result.winner for result in results)
        return cls(winners[A], winners[B], winners[None])

    @property
    def games(self) -> int:
        return sum(self)

    @property
    def rate(self) -> float:
        """The share of all games won, so a draw counts against it."""
        return self.wins / self.games

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval for `rate`."""
        z = NormalDist().inv_cdf((1 + CONFIDENCE) / 2)
        reach = z * math.sqrt(self.wins * (1 - self.rate) + z * z / 4)
        middle, total = self.wins + z * z / 2, self.games + z * z
        return (middle - reach) / total if self.wins else 0.0, (middle + reach) / total if self.rate < 1 else 1.0


class Forfeit(Exception):
    """Raised by a bot's `act` to give up some games, by row and with a reason, while it plays on in the others."""

    def __init__(self, actions: NDArray[np.int64], reasons: dict[int, str]) -> None:
        super().__init__(actions, reasons)
        self.actions, self.reasons = actions, reasons


def is_remote(bot: object) -> bool:
    """Whether it is a URL or a program, which is trusted with nothing but its team's view."""
    return getattr(bot, "remote", False) is True


def derived_seed(secret: int, *purpose: object) -> int:
    """A held-out seed that tells nothing of `secret`, nor of the seeds for other purposes."""
    hashed = hashlib.blake2b(ascii(purpose).encode(), key=secret.to_bytes(8), digest_size=8)
    return HELD_OUT_SEEDS + int.from_bytes(hashed.digest()) % (MAX_SEED + 1 - HELD_OUT_SEEDS)


def opponent_of(task: Task) -> BotSpec:
    """The one bot, or mix, that a task brings."""
    if task.opponent is None or (isinstance(task.opponent, Sequence) and not isinstance(task.opponent, str)):
        raise KillQuestError(f"name a second bot: {task.scenario.name} is not a task with one opponent of its own")
    return task.opponent


def opponent_name(task: Task) -> str:
    opponent = opponent_of(task)
    return " or ".join(map(str, opponent)) if isinstance(opponent, Mapping) else str(opponent)


class Match:
    """A numbered list of evaluation games between two bots. A game's result follows from its number alone.

    Args:
        a: A bot: a name, an `.onnx` file, a URL, an object with `act`, or a function of one observation.
        b: Its opponent. By default, the task's.
        scenario: A scenario's or task's name, a TOML file or a `Scenario`.
        seed: Chooses the games. By default it is 0, or a secret if either bot is remote.
        compiled: False plays the rules as plain Python.
        team: The one team that `a` always plays, for uneven scenarios. By default it is the task's, and with a plain
            scenario the bots take each seat in turn.

    Attributes:
        masked: Whether each bot has declared an action that was not legal.
        warns: Whether the first of those is logged.
    """

    def __init__(
        self,
        a: BotSpec,
        b: BotSpec | None = None,
        scenario: Playable = "skirmish",
        seed: int | None = None,
        compiled: bool = True,
        team: int | str | None = None,
    ) -> None:
        task = find_task(scenario)
        self.scenario, self.compiled = task.scenario, compiled
        b, team = opponent_of(task) if b is None else b, task.options.get("team") if team is None else team
        self.team = None if team is None else team_number(self.scenario.teams, team)
        self.bots = load_bot(a, self.scenario.ruleset), load_bot(b, self.scenario.ruleset)
        self.remote = any(map(is_remote, self.bots))
        if seed is None:
            seed = secrets.randbelow(MAX_SEED + 1) if self.remote else 0
        self.seed = whole_number("seed", seed, 0, MAX_SEED)
        # Hashing keeps the games of neighbouring seeds apart.
        hashed = np.random.SeedSequence(self.seed).generate_state(1, np.uint64)
        self._first_seed = HELD_OUT_SEEDS + int(hashed[0]) % (MAX_SEED - HELD_OUT_SEEDS - MAX_GAMES)
        self.masked, self.warns = [False, False], True

    def seed_of(self, number: int) -> int:
        if self.remote and number:  # a seed's first game is the same whoever plays it
            return derived_seed(self.seed, int(number))
        return self._first_seed + (number // 2 if self.team is None else number)

    def seating(self, number: int) -> tuple[int, ...]:
        """Which bot, A or B, runs each team. With three or more, one bot has a single team and the other the rest."""
        teams = len(self.scenario.teams)
        if self.team is not None:
            return tuple(A if team == self.team else B for team in range(teams))
        alone = number // 2 % teams if teams > 2 else 0
        return tuple((number + (team != alone)) % 2 for team in range(teams))

    def by_seating(self, numbers: Sequence[int]) -> list[Sequence[int]]:
        """Some games, split into runs that each have one seating."""
        teams = len(self.scenario.teams)
        period = 1 if self.team is not None else 2 * teams if teams > 2 else 2
        runs: list[Sequence[int]]
        if isinstance(numbers, range):  # it may be too long to list
            period //= math.gcd(period, numbers.step)
            runs = [numbers[start::period] for start in range(period)]
        else:
            runs = [[number for number in numbers if number % period == rest] for rest in range(period)]
        return list(filter(len, runs))

    def play(
        self, numbers: Sequence[int], width: int = WIDTH, watch: Watcher | None = None, deadline: float = math.inf
    ) -> Iterator[Result]:
        """Play some games, yielding each result as it comes. `watch` is shown the games and actions after each step.

        No game is begun once `time.monotonic()` has passed `deadline`.
        """
        for run in self.by_seating(numbers):
            yield from self._play_alike(run, width, watch, deadline)

    def _play_alike(
        self, numbers: Sequence[int], width: int, watch: Watcher | None, deadline: float
    ) -> Iterator[Result]:
        """Games with one seating. The row of a game that ends goes to the next, so no step is spent on it."""
        seating, waiting = self.seating(numbers[0]), itertools.takewhile(lambda _: time.monotonic() < deadline, numbers)
        engine = Engine(self.scenario, min(width, len(numbers)), compiled=self.compiled)
        playing, free = [0] * len(engine.games), list(range(len(engine.games)))
        while True:
            if free:
                self._deal(engine, playing, free, list(itertools.islice(waiting, len(free))))
            if not playing:
                return
            actions, forfeits = self._declarations(engine, seating)
            frame = engine.advance(PLAY, actions, observe=False)
            if frame.flags[WAS_MASKED].any():
                self._find_masked(frame.flags[WAS_MASKED], seating)
            if watch:
                watch(engine, actions)
            free = sorted({*np.flatnonzero(frame.outcomes != ONGOING).tolist(), *(row for row, _ in forfeits)})
            rounds = engine.games["world"]["round"]
            for row in free:
                why = forfeits.get((row, A), ""), forfeits.get((row, B), "")
                winner, ending = _result_of(int(frame.outcomes[row]), seating, why)
                yield Result(playing[row], self.seed_of(playing[row]), winner, ending, int(rounds[row]), why)

    def _deal(self, engine: Engine, playing: list[int], free: list[int], numbers: list[int]) -> None:
        """Start games in the free rows, and close up any rows that are left over."""
        rows = free[: len(numbers)]
        for row, number in zip(rows, numbers, strict=True):
            playing[row] = number
        whole = engine.games.view(np.uint8).reshape(len(playing), -1)  # as bytes, a copy is not field by field
        for row in reversed(free[len(numbers) :]):
            whole[row], playing[row] = whole[len(playing) - 1], playing[-1]
            playing.pop()
        engine.games = engine.games[: len(playing)]
        if numbers:
            engine.seed(np.array([self.seed_of(number) for number in numbers], np.int64), rows)
            engine.advance(RESTART_ENDED, observe=False)

    def _declarations(
        self, engine: Engine, seating: Sequence[int]
    ) -> tuple[NDArray[np.int64], dict[tuple[int, int], str]]:
        """Everyone's actions; and the reason for each forfeit, by row and bot."""
        actions = []
        forfeits: dict[tuple[int, int], str] = {}
        for team, side in enumerate(seating):
            try:
                actions.append(ask(self.bots[side], engine.team(team)))
            except Forfeit as forfeit:
                actions.append(forfeit.actions)
                forfeits |= {(row, side): reason for row, reason in forfeit.reasons.items()}
        return engine.checked_actions(np.concatenate(actions, axis=1), self.scenario.first[-1]), forfeits

    def _find_masked(self, masked: NDArray[np.bool_], seating: Sequence[int]) -> None:
        first = self.scenario.first
        for team, side in enumerate(seating):
            if masked[:, first[team] : first[team + 1]].any():
                self.note_masked(side)

    def note_masked(self, side: int) -> None:
        if self.warns and not self.masked[side]:
            log.warning("%s declared actions that were not legal; they count as waiting.", _SIDES[side])
        self.masked[side] = True


def _result_of(outcome: int, seating: Sequence[int], forfeits: tuple[str, str]) -> tuple[int | None, Ending]:
    if any(forfeits):
        return None if all(forfeits) else B if forfeits[A] else A, "forfeit"
    if outcome == DRAW or outcome == UNDECIDED:
        return None, "draw" if outcome == DRAW else "undecided"
    return seating[outcome], "victory"


class ForfeitWatch:
    """Passes results on, and warns of each bot's first forfeit: a bot that is merely broken must not pass for weak."""

    def __init__(self) -> None:
        self._warned: set[str] = set()

    def __call__(self, results: Iterable[Result], names: Sequence[str]) -> Iterator[Result]:
        for result in results:
            for name, reason in zip(names, result.forfeits, strict=True):
                if reason and name not in self._warned:
                    self._warned.add(name)
                    log.warning("%s forfeits a game, and perhaps more: %s", name, reason)
            yield result


def score(
    a: BotSpec,
    b: BotSpec | None = None,
    scenario: Playable = "skirmish",
    games: int = 1000,
    seed: int | None = None,
    team: int | str | None = None,
) -> Score:
    """Evaluate `a` against `b` on held-out seeds, and return its wins, losses and draws in exactly `games` games.

    The other arguments are those of `Match`. With an odd count, the last seed is played from one seat only.
    """
    numbers = range(whole_number("games", games, 1, MAX_GAMES))
    match = Match(a, b, scenario, seed, team=team)
    result = Score.of(ForfeitWatch()(match.play(numbers), _SIDES))
    result.seed = match.seed
    return result
