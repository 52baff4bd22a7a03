"""Other people's bots: anything that answers a Question, whether a function, a URL or a program."""

import contextlib
import http.client
import os
import socket
import subprocess
import threading
import weakref
from collections.abc import Callable, Iterator, Sequence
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
from kq_env.replay.shapes import conform, parse
from kq_env.scenarios.files import MAX_BYTES

DEADLINE = 5.0  # seconds for each answer
TOKEN_VARIABLE = "KQ_TOKEN"
_ANSWER = TypeAdapter(Answer)


class NoAnswer(Forfeit, KillQuestError):
    """A bot was late, or its answer was not legal. In a match it forfeits those games; elsewhere this is an error."""

    def __str__(self) -> str:
        return next(iter(self.reasons.values()))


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


def _seconds(deadline: Any) -> float:
    with contextlib.suppress(TypeError, ValueError):
        if 0 < float(deadline) <= 3600:
            return float(deadline)
    raise KillQuestError(f"deadline must be a number of seconds, above 0 and up to 3600, not {deadline!r}")


@contextlib.contextmanager
def _within(seconds: float, cut_off: Callable[[], None]) -> Iterator[None]:
    """A deadline for a whole exchange. A socket's own timeout starts afresh with every byte that trickles in."""
    late = threading.Event()

    def expire() -> None:
        late.set()
        cut_off()

    timer = threading.Timer(seconds, expire)
    timer.start()
    try:
        yield
    except (OSError, http.client.HTTPException) as error:
        if not late.is_set() and not isinstance(error, TimeoutError):
            raise KillQuestError(f"no answer: {str(error)[:200]}") from None
        late.set()
    finally:
        timer.cancel()
    if late.is_set():
        raise KillQuestError(f"no answer within the deadline of {seconds:g} s")


def _parsed(reply: bytes) -> Any:
    if len(reply) > MAX_BYTES:
        raise KillQuestError("the answer is larger than the limit of 1 MB")
    return parse(reply)


class RemoteBot(JsonBot):
    """A bot at a URL. Redirects are not followed, and no proxy is used.

    The URL may end in `#deadline=SECONDS`, in `#token` to send the token in KQ_TOKEN, or in both joined by `&`.
    """

    def __init__(self, url: str, deadline: float = DEADLINE, token: str | None = None) -> None:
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
        for key in settings.keys() - {"deadline", "token"}:
            raise KillQuestError(f"{self.name}: {unknown('setting', key, ('deadline', 'token'))}")
        if "token" in settings and not (token := os.environ.get(TOKEN_VARIABLE)):
            raise KillQuestError(f"{self.name}: #token sends the token in {TOKEN_VARIABLE}, which is not set")
        self.deadline = _seconds(settings.get("deadline", deadline))
        self._headers = {"Content-Type": "application/json"} | ({"Authorization": f"Bearer {token}"} if token else {})

    def _post(self, question: Question) -> Any:
        """Each question has a connection of its own, so none can be answered late in place of the next."""
        url = self._url
        kind = http.client.HTTPSConnection if url.scheme == "https" else http.client.HTTPConnection
        connection, sockets = kind(*self._address, timeout=self.deadline), list[socket.socket]()

        def cut_off() -> None:
            for each in sockets:
                with contextlib.suppress(OSError):
                    each.shutdown(socket.SHUT_RDWR)

        with contextlib.closing(connection), _within(self.deadline, cut_off):
            connection.connect()
            sockets.append(connection.sock)
            connection.request("POST", url.path + "?" * bool(url.query) + url.query, to_json(question), self._headers)
            with connection.getresponse() as response:
                status, reply = response.status, response.read(MAX_BYTES + 1)
        if status != 200:
            raise KillQuestError(f"status {status}: {reply[:300].decode(errors='replace')!r}")
        return _parsed(reply)


class ProgramBot(JsonBot):
    """A bot that is a program: it reads one Question from each line of stdin, and writes each Answer as a line.

    A program that is late is killed, and started afresh for the next question.
    """

    def __init__(self, command: Sequence[str], deadline: float = DEADLINE) -> None:
        if isinstance(command, str) or not command:
            raise KillQuestError(f"a command is a list of words, such as ['node', 'bot.mjs'], not {command!r}")
        super().__init__(self._exchange, " ".join(command))
        self._command, self.deadline = command, _seconds(deadline)
        self._start()

    def close(self) -> None:
        self._stop()

    def _start(self) -> None:
        try:
            self._process: Any = subprocess.Popen(self._command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        except OSError as error:
            raise KillQuestError(f"{self._command[0]}: {error.strerror}") from None
        self._stop = weakref.finalize(self, _reap, self._process)

    def _exchange(self, question: Question) -> Any:
        if not self._stop.alive:
            self._start()
        process = self._process
        try:
            with _within(self.deadline, process.kill):
                process.stdin.write(to_json(question) + b"\n")
                process.stdin.flush()
                if not (reply := process.stdout.readline(MAX_BYTES + 1)):
                    raise OSError("the program ended")
            return _parsed(reply)
        except KillQuestError:
            self.close()  # whatever it writes next would answer the wrong question
            raise


def _reap(process: Any) -> None:
    with contextlib.suppress(OSError), process:
        process.kill()
