"""Other people's bots: anything that answers a Question, whether a function, a URL or a program."""

import contextlib
import http.client
import os
import re
import socket
import subprocess
import threading
import weakref
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from typing import Any
from urllib.parse import parse_qsl, urlsplit

import numpy as np
from numpy.typing import NDArray
from pydantic import TypeAdapter
from pydantic_core import to_json

from kq_agents.match import Forfeit
from kq_agents.protocol.messages import PROTOCOL, Answer, Question
from kq_agents.protocol.options import actions_from, living, options_of
from kq_agents.protocol.views import view_of
from kq_env.api.team import TeamView
from kq_env.arena.state import World
from kq_env.errors import KillQuestError, unknown
from kq_env.interchange.shapes import conform, parse
from kq_env.rulesets.base import AnyRuleset
from kq_env.scenarios.files import MAX_BYTES

DEADLINE, FIRST_DEADLINE = 5.0, 30.0  # seconds; a bot that has just started may have to load or compile
TOKEN_VARIABLE = "KQ_TOKEN"
_ANSWER = TypeAdapter(Answer)
_SETTINGS = ("deadline", "token", "version")


class NoAnswer(Forfeit, KillQuestError):
    """A bot was late, or its answer was not legal. In a match it forfeits those games; elsewhere this is an error."""

    def __str__(self) -> str:
        return next(iter(self.reasons.values()))


def is_outage(reason: str) -> bool:
    """Whether a forfeit's reason is that the bot was not there to ask, rather than that it was late or wrong."""
    return re.search(r": (no answer|status \d+): ", reason) is not None


class JsonBot:
    """A bot made of a function from a Question to an Answer. It is asked about each game in turn."""

    def __init__(self, answer: Callable[[Question], Any], name: str = "bot") -> None:
        self._answer, self.name = answer, name

    def act(self, team: TeamView) -> NDArray[np.int64]:
        actions, reasons = np.zeros((len(team.records), team.size), np.int64), {}
        for game in range(len(team.records)):
            view: World = team.ruleset.world.at(team.records, game)
            if living(view):
                options = options_of(team.ruleset, view)
                try:
                    answer = self._answer({"protocol": PROTOCOL, "view": view_of(team, game), "options": options})
                    actions[game] = actions_from(team.ruleset, view, conform(_ANSWER, answer)["declarations"])
                except KillQuestError as error:
                    reasons[game] = f"{self.name}: {error}"
        if reasons:
            raise NoAnswer(actions, reasons)
        return actions


class _Clock:
    """Holds a whole exchange to a deadline. A socket's own timeout starts afresh with each byte that trickles in."""

    def __init__(self, deadline: Any) -> None:
        self._usual = DEADLINE if deadline is None else _seconds(deadline)
        self.seconds = FIRST_DEADLINE if deadline is None else self._usual

    def reply(self, exchange: Callable[[], bytes]) -> Any:
        """The caller must then cut off an exchange that is still going on."""
        outcome: Future[bytes] = Future()

        def attempt() -> None:
            try:
                outcome.set_result(exchange())
            except Exception as error:
                outcome.set_exception(error)

        threading.Thread(target=attempt, daemon=True).start()
        try:
            reply = outcome.result(self.seconds)
        except TimeoutError:
            raise KillQuestError(f"no answer within the deadline of {self.seconds:g} s") from None
        except (OSError, http.client.HTTPException) as error:
            raise KillQuestError(f"no answer: {str(error)[:200]}") from None
        finally:
            self.seconds = self._usual
        if len(reply) > MAX_BYTES:
            raise KillQuestError("the answer is larger than the limit of 1 MB")
        return parse(reply)


def _seconds(deadline: Any) -> float:
    with contextlib.suppress(TypeError, ValueError, OverflowError):
        if 0 < float(deadline) <= 3600:
            return float(deadline)
    raise KillQuestError("deadline must be a number of seconds, above 0 and up to 3600")


class RemoteBot(JsonBot):
    """A bot at a URL. Redirects are not followed, and no proxy is used.

    The URL may end in `#` and settings joined by `&`: `deadline=SECONDS`, `token` to send the token in KQ_TOKEN, and
    `version=TEXT` to tell a league which bot is there.
    """

    remote = True

    def __init__(self, url: str, deadline: float | None = None, token: str | None = None) -> None:
        try:
            self._url = parts = urlsplit(url)
            if parts.scheme not in ("http", "https") or not parts.hostname or parts.username is not None:
                raise ValueError("it must look like http://host:port/path, with no user name")
            if not url.isascii() or not url.isprintable() or " " in url:
                raise ValueError("spaces and letters outside ASCII must be percent-encoded")
            parts.hostname.encode("idna")
            self._address = parts.hostname, parts.port
        except ValueError as error:
            raise KillQuestError(f"not a bot's URL: {error}") from None
        super().__init__(self._post, f"{parts.scheme}://{parts.netloc}{parts.path}")
        settings = dict(parse_qsl(parts.fragment, keep_blank_values=True))
        for key in settings.keys() - set(_SETTINGS):
            raise KillQuestError(f"{self.name}: {unknown('setting', key, _SETTINGS)}")
        if "token" in settings and not (token := os.environ.get(TOKEN_VARIABLE)):
            raise KillQuestError(f"{self.name}: #token sends the token in {TOKEN_VARIABLE}, which is not set")
        self.version = settings.get("version", "")
        self._clock = _Clock(settings.get("deadline", deadline))
        self._headers = {"Content-Type": "application/json"} | ({"Authorization": f"Bearer {token}"} if token else {})

    def check(self, ruleset: AnyRuleset) -> None:
        """Refuse a URL at which nothing listens: it would forfeit every game, and pass for a weak bot."""
        try:
            with contextlib.closing(self._connection(DEADLINE)) as connection:
                connection.connect()
        except OSError as error:
            raise KillQuestError(f"{self.name}: cannot be reached: {error.strerror or error}") from None

    def _connection(self, seconds: float) -> http.client.HTTPConnection:
        kind = http.client.HTTPSConnection if self._url.scheme == "https" else http.client.HTTPConnection
        return kind(*self._address, timeout=seconds)

    def _post(self, question: Question) -> Any:
        """Each question has a connection of its own, so none can be answered late in place of the next."""
        url = self._url
        connection, sockets = self._connection(self._clock.seconds), list[socket.socket]()
        path, body = (url.path or "/") + "?" * bool(url.query) + url.query, to_json(question)

        def exchange() -> bytes:
            with contextlib.closing(connection):
                connection.connect()
                sockets.append(connection.sock)
                connection.request("POST", path, body, self._headers)
                with connection.getresponse() as response:
                    reply = response.read(MAX_BYTES + 1)
            if response.status != 200:
                raise KillQuestError(f"status {response.status}: {reply[:300].decode(errors='replace')!r}")
            return reply

        try:
            return self._clock.reply(exchange)
        finally:
            for each in sockets:
                with contextlib.suppress(OSError):
                    each.shutdown(socket.SHUT_RDWR)


class ProgramBot(JsonBot):
    """A bot that is a program: it reads one Question from each line of stdin, and writes each Answer as a line.

    A program that is late is killed, and started afresh for the next question.
    """

    remote = True

    def __init__(self, command: Sequence[str], deadline: float | None = None) -> None:
        if isinstance(command, str) or not command:
            raise KillQuestError(f"a command is a list of words, such as ['node', 'bot.mjs'], not {command!r}")
        super().__init__(self._exchange, " ".join(command))
        self._command, self._clock = command, _Clock(deadline)
        self._start()

    def close(self) -> None:
        self._stop()

    def _start(self) -> None:
        try:
            self._process: Any = subprocess.Popen(self._command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        except OSError as error:
            raise KillQuestError(f"{self._command[0]}: {error.strerror}") from None
        except ValueError as error:
            raise KillQuestError(f"{self.name!r}: {error}") from None
        self._stop = weakref.finalize(self, _reap, self._process)

    def _exchange(self, question: Question) -> Any:
        if not self._stop.alive:
            self._start()
        process, line = self._process, to_json(question) + b"\n"

        def exchange() -> bytes:
            process.stdin.write(line)
            process.stdin.flush()
            reply: bytes = process.stdout.readline(MAX_BYTES + 1)
            if not reply:
                raise OSError("the program ended")
            return reply

        try:
            return self._clock.reply(exchange)
        except KillQuestError:
            self.close()  # whatever it writes next would answer the wrong question
            raise


def _reap(process: Any) -> None:
    process.kill()
    process.wait()
    # Not the buffers: a thread may be stuck in one, if the program left a child holding the pipe.
    process.stdin.raw.close()
    process.stdout.raw.close()
