"""The published schema, as JSON Schema and as OpenAPI. It covers every ruleset that is installed."""

import inspect
from typing import Any

from pydantic import TypeAdapter

from kq_agents.protocol import messages
from kq_agents.protocol.examples import EXAMPLES
from kq_agents.protocol.operations import OPERATIONS, Operation
from kq_agents.protocol.service import Service
from kq_agents.protocol.views import view_codec
from kq_env.replay import Replay
from kq_env.rulesets import get_ruleset, ruleset_names

TITLE = "KillQuest protocol"
_COMPONENTS = "#/components/schemas/"
_SUBJECTS = {
    "bot": {"example": "hunter"},
    "ruleset": {"example": "killquest"},
    "match": {"description": "The `match` of the reply to POST /v1/matches."},
}
_FAILURES = {
    "401": "The token is missing or wrong.",
    "403": "The Host or Origin is not allowed.",
    "404": "There is no such bot, ruleset or match.",
    "408": "The body came too slowly.",
    "409": "The match is over, or at another turn.",
    "413": "The request is too large.",
    "422": "The request is malformed or impossible; `field` says where.",
    "429": "Too many matches are open.",
    "502": "A bot that the operator added did not answer.",
}


def _definitions(prefix: str, *more: Any) -> dict[str, Any]:
    views = [view_codec(get_ruleset(name)).published for name in ruleset_names()]
    carried = [shape for each in OPERATIONS.values() for shape in (each.request, each.response) if shape]
    shapes = dict.fromkeys([*carried, messages.Question, messages.Answer, messages.Failure, *views, *more])
    references, schema = TypeAdapter.json_schemas(
        [(shape, "validation", TypeAdapter(shape)) for shape in shapes], ref_template=prefix + "{model}"
    )
    about = "What one team knows, in the form of its ruleset."
    view = {"description": about, "oneOf": [references[shape, "validation"] for shape in views]}
    return {**schema["$defs"], "View": view}


def json_schema() -> dict[str, Any]:
    """Every message, and the replay file, by name under `$defs`."""
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": f"{TITLE} {messages.PROTOCOL}",
        "$defs": _definitions("#/$defs/", Replay),
    }


def openapi() -> dict[str, Any]:
    paths: dict[str, dict[str, Any]] = {}
    for operation in OPERATIONS.values():
        paths.setdefault(operation.path, {})[operation.method.lower()] = _describe(operation)
    return {
        "openapi": "3.1.0",
        "info": {"title": TITLE, "version": str(messages.PROTOCOL)},
        "paths": paths,
        "security": [{}, {"token": []}],
        "components": {
            "schemas": _definitions(_COMPONENTS),
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
    }


def _content(shape: Any, **more: Any) -> dict[str, Any]:
    return {"content": {"application/json": {"schema": {"$ref": _COMPONENTS + shape.__name__}, **more}}}


def _describe(operation: Operation) -> dict[str, Any]:
    failures = {status: {"description": words, **_content(messages.Failure)} for status, words in _FAILURES.items()}
    described = {
        "operationId": operation.name,
        "summary": inspect.getdoc(getattr(Service, operation.name)),
        "parameters": [
            {"name": name, "in": "path", "required": True, "schema": {"type": "string"}, **_SUBJECTS[name]}
            for name in operation.subjects
        ],
        "responses": {"200": {"description": "Done.", **_content(operation.response)}, **failures},
    }
    if not operation.request:
        return described
    bodies = EXAMPLES[operation.name].items()
    examples = {
        f"example_{number}": {"summary": title, "value": body} for number, (title, body) in enumerate(bodies, 1)
    }
    return described | {"requestBody": {"required": True, **_content(operation.request, examples=examples)}}
