"""Who may talk to the server."""

import hmac
import ipaddress
from collections.abc import Collection
from urllib.parse import urlsplit

from starlette.datastructures import Headers

from kq_agents.protocol.hosting import Refusal
from kq_env.errors import KillQuestError

SHORTEST_TOKEN = 16


def _address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None


def is_loopback(host: str) -> bool:
    address = _address(host)
    return host.lower() == "localhost" if address is None else address.is_loopback


class Guard:
    """`host` is where the server listens. `names` are other host names that it goes by, and `origins` other sites
    whose pages may call it.
    """

    def __init__(
        self,
        host: str = "127.0.0.1",
        token: str | None = None,
        names: Collection[str] = (),
        origins: Collection[str] = (),
    ) -> None:
        if token is not None and (len(token) < SHORTEST_TOKEN or not all("!" <= each <= "~" for each in token)):
            raise KillQuestError(f"the token must be at least {SHORTEST_TOKEN} ASCII characters, with no spaces")
        if token is None and (names or not is_loopback(host)):
            raise KillQuestError(f"other machines could reach {next(iter(names), host)!r}: set a token in KQ_TOKEN")
        self.host, self._token, self._names = host, token, {name.lower() for name in (host, *names)}
        self.origins = [origin.lower().removesuffix("/") for origin in origins]
        for origin in self.origins:
            scheme, _, place = origin.partition("://")
            if not scheme or not place or "/" in place or "*" in origin:
                raise KillQuestError(f"an origin looks like http://localhost:5173, not {origin!r}")

    def check_place(self, headers: Headers) -> None:
        """A page on another site can neither call us, nor rebind its own name to our address."""
        host = headers.get("host", "").lower()
        try:
            name = urlsplit(f"//{host}").hostname or ""
        except ValueError:
            name = ""
        # An address cannot be rebound, and a server that is reached by any but loopback has a token.
        if not (is_loopback(name) or name in self._names or (self._token and _address(name))) or not name:
            raise Refusal(403, "Host", "not a name of this server; see --allow-host")
        if headers.get("origin", f"http://{host}").lower() not in (f"http://{host}", f"https://{host}", *self.origins):
            raise Refusal(403, "Origin", "pages from there may not call this server; see --allow-origin")

    def check_token(self, headers: Headers) -> None:
        scheme, _, given = headers.get("authorization", "").partition(" ")
        if self._token and not (
            scheme.lower() == "bearer" and hmac.compare_digest(given.encode(), self._token.encode())
        ):
            raise Refusal(401, "Authorization", "send the server's token as `Bearer TOKEN`")
