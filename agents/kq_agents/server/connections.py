"""Close connections that go silent. Uvicorn times only the wait between a reply and the next request's first byte."""

import asyncio
from typing import ClassVar

from uvicorn.protocols.http.h11_impl import H11Protocol


class TimedConnection(H11Protocol):
    """A client has `seconds` to send a request's whole head, and to take some more of a reply.

    The time that we spend on an answer is not limited. This builds on h11, as httptools puts no limit on headers.
    """

    seconds: ClassVar[float]
    _timer: asyncio.TimerHandle | None = None

    @classmethod
    def allowing(cls, seconds: float) -> type["TimedConnection"]:
        return type(cls.__name__, (cls,), {"seconds": seconds})

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._restart()

    def on_response_complete(self) -> None:
        self._restart()
        super().on_response_complete()

    def connection_lost(self, exc: Exception | None) -> None:
        if self._timer:
            self._timer.cancel()
        super().connection_lost(exc)

    def _restart(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = self.loop.call_later(self.seconds, self._expire, self.transport.get_write_buffer_size())

    def _expire(self, unsent_before: int) -> None:
        unsent = self.transport.get_write_buffer_size()
        answering = self.cycle is not None and not self.cycle.response_complete
        if unsent != unsent_before or (answering and not unsent):
            self._restart()
        else:
            self.transport.abort()  # `close` would wait for the client to read
