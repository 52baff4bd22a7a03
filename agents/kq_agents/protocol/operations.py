"""The protocol's operations: one table for HTTP, for JSON lines and for the published schema."""

import re
from collections.abc import Iterator
from typing import IO, Any, NamedTuple

from pydantic_core import to_json

from kq_agents.protocol import messages
from kq_agents.protocol.hosting import Refusal
from kq_agents.protocol.messages import PROTOCOL
from kq_agents.protocol.service import Service
from kq_env.errors import unknown
from kq_env.interchange.shapes import FieldError, parse
from kq_env.replay import Replay


class Operation(NamedTuple):
    name: str  # of the method of `Service`, and the `op` of a JSON line
    method: str
    path: str
    request: Any
    response: Any

    @property
    def subjects(self) -> list[str]:
        """What the path names: a bot, a ruleset or a match."""
        return re.findall("{(.*?)}", self.path)


OPERATIONS = {
    each.name: each
    for each in (
        Operation("bots", "GET", "/v1/bots", None, messages.BotList),
        Operation("decide", "POST", "/v1/bots/{bot}", messages.Request, messages.Decision),
        Operation("observe", "POST", "/v1/observations", messages.Request, messages.Tensors),
        Operation("scenarios", "GET", "/v1/scenarios", None, messages.ScenarioList),
        Operation("ruleset", "GET", "/v1/rulesets/{ruleset}", None, messages.RulesetEntry),
        Operation("start", "POST", "/v1/matches", messages.NewMatch, messages.MatchState),
        Operation("look", "GET", "/v1/matches/{match}", None, messages.MatchState),
        Operation("declare", "POST", "/v1/matches/{match}", messages.Turn, messages.MatchState),
        Operation("replay", "GET", "/v1/matches/{match}/replay", None, Replay),
        Operation("end", "DELETE", "/v1/matches/{match}", None, messages.Done),
    )
}


def failure(error: FieldError) -> messages.Failure:
    status = error.status if isinstance(error, Refusal) else 422
    return {"protocol": PROTOCOL, "status": status, "field": error.field, "error": str(error)}


def too_large(limit: int) -> Refusal:
    return Refusal(413, "", f"the request is larger than the limit of {limit} bytes")


def serve_lines(service: Service, source: IO[bytes], sink: IO[bytes]) -> None:
    """Answer each line of `source` with one line, until it ends. A bad line gets a Failure, and the rest go on."""
    for line in _lines(source, service.limits.request_bytes):
        echo = {}
        try:
            if line is None:
                raise too_large(service.limits.request_bytes)
            request = parse(line)
            if not isinstance(request, dict):
                raise FieldError("", "each line must be a JSON object")
            echo = {"id": request.pop("id")} if "id" in request else {}
            reply = _perform(service, request)
        except FieldError as error:
            reply = failure(error)
        sink.write(to_json(echo | reply) + b"\n")
        sink.flush()


def _lines(source: IO[bytes], limit: int) -> Iterator[bytes | None]:
    """Lines that are not blank, with None for one that is too long to hold."""
    while line := source.readline(limit + 1):
        if len(line) > limit and not line.endswith(b"\n"):
            while line and not line.endswith(b"\n"):
                line = source.readline(limit)
            yield None
        elif line.strip():
            yield line


def _perform(service: Service, request: dict[str, Any]) -> Any:
    name = _take_word(request, "op")
    if name not in OPERATIONS:
        raise Refusal(404, "op", unknown("op", name[:60], OPERATIONS))
    operation = OPERATIONS[name]
    subjects = [_take_word(request, subject) for subject in operation.subjects]
    return getattr(service, name)(*subjects, *([request] if operation.request else []))


def _take_word(request: dict[str, Any], key: str) -> str:
    word = request.pop(key, None)
    if not isinstance(word, str):
        raise FieldError(key, "a string is required")
    return word
