"""Run someone else's bot or policy in a process of its own, so that a hang or a crash costs only one game.

This guards against accidents. It is no defence against malice: the bot runs with the user's own rights.
"""

import contextlib
import multiprocessing
import random
import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kq_agents.league.entrants import Identity, answer, gathered, one_game
from kq_agents.typed import describe, maker_of
from kq_agents.workers import settle_worker
from kq_env.api.bots import Bot
from kq_env.api.games import is_stateless
from kq_env.api.team import TeamView
from kq_env.errors import KillQuestError
from kq_env.native.records import fitted_to
from kq_env.rulesets.base import AnyRuleset

PATIENCE = 300.0  # seconds for loading or compiling, which a bot's deadline does not cover


class Lost(Exception):
    """The bot's process has hung or died, and has been cleared away."""


class Watched:
    """The bot is asked about one game at a time, with `deadline` seconds for each answer.

    A stateless one is first asked about them all at once, which is much faster, and the same unless there is a fault.
    """

    def __init__(self, spec: str, ruleset: AnyRuleset, deadline: float) -> None:
        self._spec, self._ruleset, self._deadline = spec, ruleset, deadline
        self._process: Any = None
        self._used, self._together = False, True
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

    def renew(self) -> None:
        """Have the bot made afresh, so that it brings no memory of whichever games this process played before."""
        if self._used and self._process is not None and self._process.is_alive():
            self._pipe.send(None)
            with contextlib.suppress(Lost):  # it is started again when next asked
                self._hear(PATIENCE)
        self._used = False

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
        if self._together and len(team.records) > 1 and (actions := self._ask_together(team)) is not None:
            return actions
        answers: list[NDArray[np.int64] | str] = []
        while len(answers) < len(team.records):
            try:
                self._ask(team, answers)
            except Lost as lost:
                answers.append(str(lost))
        return gathered(answers, team.size)

    def _ask(self, team: TeamView, answers: list[NDArray[np.int64] | str]) -> None:
        """Add answers for the games that have none yet."""
        self._send(team.records[len(answers) :], team.size, together=False)
        while len(answers) < len(team.records):
            answers.append(self._hear(self._deadline))

    def _ask_together(self, team: TeamView) -> NDArray[np.int64] | None:
        self._send(team.records, team.size, together=True)
        try:
            reply = self._hear(self._deadline)
        except Lost:  # it may only be too slow for so many
            reply = None
        self._together = reply is not None
        return reply if isinstance(reply, np.ndarray) else None

    def _send(self, records: NDArray[np.void], size: int, together: bool) -> None:
        if self._process is None or not self._process.is_alive():
            self.close()
            if self._start() != self.identity:
                raise KillQuestError(f"{self._spec} has changed since the league began; run the league again")
        self._used = True
        raw = records[:, None].view(np.uint8).tobytes()  # as bytes, not field by field
        self._pipe.send((raw, fitted_to(records.dtype), size, together))


def _serve(pipe: Any, spec: str, ruleset: AnyRuleset) -> None:
    settle_worker()
    _report_compiling(pipe)
    try:
        make = maker_of(spec, ruleset)
        bot = make()
        identity = Identity.of(spec, bot)
    except Exception as error:
        pipe.send(describe(error))
        return
    while True:
        pipe.send(identity)
        _answer_until_renewed(pipe, bot, ruleset)
        bot = bot if is_stateless(bot) else make()


def _answer_until_renewed(pipe: Any, bot: Bot, ruleset: AnyRuleset) -> None:
    for records, counts, size, together in iter(pipe.recv, None):
        team = TeamView(ruleset, np.frombuffer(bytearray(records), ruleset.world.fitted(counts).dtype), size)
        if together:
            pipe.send(answer(bot, team) if is_stateless(bot) else None)
            continue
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
