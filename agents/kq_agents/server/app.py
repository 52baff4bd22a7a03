"""The web application, and running it."""

import asyncio
import functools
import socket
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import uvicorn
from fastapi import FastAPI
from fastapi_offline import FastAPIOffline
from pydantic_core import to_json
from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from kq_agents.protocol import Limits, Service
from kq_agents.protocol.hosting import Refusal
from kq_agents.protocol.operations import OPERATIONS, Operation, failure, too_large
from kq_agents.protocol.schema import TITLE, json_schema, openapi
from kq_agents.server.connections import TimedConnection
from kq_agents.server.guards import Guard
from kq_agents.web import play_page
from kq_env.errors import KillQuestError
from kq_env.interchange.shapes import FieldError, parse

# Threads start only as needed. There are enough that requests which queue behind a compile hold up nobody else.
_WORKERS = ThreadPoolExecutor(1024)
_HEADERS = {"X-Content-Type-Options": "nosniff", "Cache-Control": "no-store"}


def _json(value: Any, status: int = 200) -> Response:
    return Response(to_json(value), status, _HEADERS, "application/json")


def _refuse(error: FieldError) -> Response:
    body = failure(error)
    response = _json(body, body["status"])
    if body["status"] == 401:
        response.headers["WWW-Authenticate"] = "Bearer"
    return response


async def _no_route(request: Request, error: Any) -> Response:
    response = _refuse(Refusal(error.status_code, "", f"{error.detail}; see /docs"))
    response.headers.update(error.headers or {})
    return response


async def _body(request: Request, limits: Limits) -> bytes:
    body = bytearray()
    try:
        async with asyncio.timeout(limits.request_seconds):
            async for chunk in request.stream():
                body += chunk
                if len(body) > limits.request_bytes:
                    raise too_large(limits.request_bytes)
    except (TimeoutError, ClientDisconnect):
        raise Refusal(408, "", f"the body did not arrive within {limits.request_seconds:g} s") from None
    return bytes(body)


def _endpoint(
    service: Service, guard: Guard, methods: dict[str, Operation]
) -> Callable[[Request], Awaitable[Response]]:
    def perform(operation: Operation, subjects: list[str], body: bytes | None) -> Response:
        return _json(getattr(service, operation.name)(*subjects, *([] if body is None else [parse(body)])))

    async def endpoint(request: Request) -> Response:
        operation = methods["GET" if request.method == "HEAD" else request.method]
        try:
            guard.check_token(request.headers)
            body = await _body(request, service.limits) if operation.request else None
            subjects = list(request.path_params.values())
            return await asyncio.wrap_future(_WORKERS.submit(perform, operation, subjects, body))
        except FieldError as error:
            return _refuse(error)

    return endpoint


class _Gate:
    def __init__(self, app: ASGIApp, guard: Guard) -> None:
        self._app, self._guard = app, guard

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        app = self._app
        try:
            if scope["type"] == "http":
                self._guard.check_place(Headers(scope=scope))
        except Refusal as error:
            app = _refuse(error)
        await app(scope, receive, send)


def create_app(service: Service, guard: Guard | None = None) -> FastAPI:
    guard = guard or Guard()
    app: FastAPI = FastAPIOffline(title=TITLE, redoc_url=None, redirect_slashes=False)
    app.state.limits = service.limits
    app.openapi = functools.cache(openapi)  # type: ignore[method-assign]
    for path in dict.fromkeys(each.path for each in OPERATIONS.values()):
        methods = {each.method: each for each in OPERATIONS.values() if each.path == path}
        app.add_route(path, _endpoint(service, guard, methods), list(methods))
    page, schema = play_page(), functools.cache(json_schema)
    app.add_route("/", lambda _: HTMLResponse(page, headers=_HEADERS | {"X-Frame-Options": "DENY"}))
    app.add_route("/v1/schema", lambda _: _json(schema()))
    app.add_exception_handler(HTTPException, _no_route)
    if guard.origins:
        allowed = {"allow_methods": ["GET", "POST", "DELETE"], "allow_headers": ["Authorization"]}
        app.add_middleware(CORSMiddleware, allow_origins=guard.origins, **allowed)  # type: ignore[arg-type]
    app.add_middleware(_Gate, guard)
    return app


def listen(host: str, port: int) -> socket.socket:
    """Port 0 takes any free one."""
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise KillQuestError(f"cannot listen on {host}, port {port}: {error.strerror}") from None
    # Connections inherit this. Without it, a reply's body waits 40 ms for its headers to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def server_for(app: FastAPI) -> uvicorn.Server:
    """Call its `run` with a list of one socket from `listen`."""
    settings = uvicorn.Config(
        app,
        http=TimedConnection.allowing(app.state.limits.request_seconds),
        log_level="warning",
        access_log=False,
        ws="none",
        proxy_headers=False,
        timeout_graceful_shutdown=5,
    )
    return uvicorn.Server(settings)
