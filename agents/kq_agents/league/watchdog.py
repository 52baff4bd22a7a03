"""Run someone else's bot or policy in a process of its own, so that a hang or a crash costs only one game.

This guards against accidents. It is no defence against malice: the bot runs with the user's own rights.
"""

import multiprocessing
import random
import signal
import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kq_agents.league.entrants import Identity, answer, gathered, one_game
from kq_agents.typed import describe, load_typed
from kq_agents.workers import settle_worker
from kq_env.api.team import TeamView
from kq_env.errors import KillQuestError
from kq_env.rulesets.base import AnyRuleset

PATIENCE = 300.0  # seconds for loading or compiling, which a bot's deadline does not cover


class Lost(Exception):
    """The bot's process has hung or died, and has been cleared away."""


class Watched:
    """The bot is asked about one game at a time, with `deadline` seconds for each answer."""

    def __init__(self, spec: str, ruleset: AnyRuleset, deadline: float) -> None:
        self._spec, self._ruleset, self._deadline = spec, ruleset, deadline
        self._process: Any = None
        self.identity = self._start()
        self.remote = self.identity.remote

    def _start(self) -> Identity:
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe()
        self._process = context.Process(target=_serve, args=(theirs, self._spec, self._ruleset))
        self._process.daemon = True
        self._process.start()
        theirs.close()
        try:
            greeting = self._hear(PATIENCE)
        except Lost as lost:
            greeting = f"{self._spec}: while loading, {lost}"
        if not isinstance(greeting, Identity):
            self.close()
            raise KillQuestError(greeting)
        return greeting

    def close(self) -> None:
        if self._process is not None:
            self._process.kill()
            self._process.join()
            self._pipe.close()
            self._process = None

    def _hear(self, seconds: float) -> Any:
        """The next message, other than word that compiling has begun (True) or ended (False)."""
        compiling = 0
        try:
            while self._pipe.poll(PATIENCE if compiling else seconds):
                message = self._pipe.recv()
                if not isinstance(message, bool):
                    return message
                compiling += 1 if message else -1
            fate = f"no answer within {seconds:g} s"
        except (EOFError, OSError):
            fate = "its process died"
        self.close()
        raise Lost(fate)

    def act(self, team: TeamView) -> NDArray[np.int64]:
        answers: list[NDArray[np.int64] | str] = []
        while len(answers) < len(team.records):
            try:
                self._ask(team, answers)
            except Lost as lost:
                answers.append(str(lost))
        return gathered(answers, team.size)

    def _ask(self, team: TeamView, answers: list[NDArray[np.int64] | str]) -> None:
        """Add answers for the games that have none yet."""
        if self._process is None or not self._process.is_alive():
            self.close()
            if self._start() != self.identity:
                raise KillQuestError(f"{self._spec} has changed since the league began; run the league again")
        self._pipe.send((team.records[len(answers) :].tobytes(), team.size))
        while len(answers) < len(team.records):
            answers.append(self._hear(self._deadline))


def _serve(pipe: Any, spec: str, ruleset: AnyRuleset) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the league's to handle
    settle_worker()
    _report_compiling(pipe)
    try:
        bot = load_typed(spec, ruleset)
        pipe.send(Identity.of(spec, bot))
    except Exception as error:
        pipe.send(describe(error))
        return
    while True:
        records, size = pipe.recv()
        team = TeamView(ruleset, np.frombuffer(bytearray(records), ruleset.world.dtype), size)
        for row, view in enumerate(team.records[["luck", "round", "step"]].tolist()):
            # A bot that uses the global generators then plays the same game however the league is split or resumed.
            random.seed(repr(view))
            np.random.seed(view)
            if torch := sys.modules.get("torch"):
                torch.default_generator.manual_seed(random.Random(repr(view)).getrandbits(63))
            pipe.send(answer(bot, one_game(team, row)))


def _report_compiling(pipe: Any) -> None:
    from numba.core import event

    class Reporter(event.Listener):  # type: ignore[misc]
        def on_start(self, _: object) -> None:
            pipe.send(True)

        def on_end(self, _: object) -> None:
            pipe.send(False)

    event.register("numba:compiler_lock", Reporter())
