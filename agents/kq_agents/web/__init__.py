"""The two pages: one to play on, and one to watch a replay. Each is one file that fetches nothing from elsewhere."""

import base64
import hashlib
from importlib.resources import files

from pydantic_core import to_json

from kq_env.replay import Replay

_SHARED = ("elements.js", "terrain.js", "board.js", "panels.js", "story.js", "viewer.js")


def _read(name: str) -> str:
    return files(__name__).joinpath(name).read_text(encoding="utf-8")


def _allowing(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"


def _page(body: str, scripts: tuple[str, ...], connects: str, data: str = "null") -> str:
    """The policy lets only our own script and style run, whatever a name in the data holds."""
    script, style = "\n".join(map(_read, _SHARED + scripts)), _read("style.css")
    policy = (
        f"default-src 'none'; script-src {_allowing(script)}; style-src {_allowing(style)}; img-src data:;"
        f" connect-src {connects}; base-uri 'none'; form-action 'none'"
    )
    data = data.replace("<", "\\u003c")
    markup = _read(body).format(transport=_read("transport.html"))
    return _read("page.html").format(policy=policy, style=style, body=markup, data=data, script=script)


def play_page() -> str:
    return _page(
        "play.html", ("requests.js", "saved.js", "lobby.js", "overlay.js", "menu.js", "orders.js", "play.js"), "'self'"
    )


def replay_page(replay: Replay) -> str:
    return _page("watch.html", ("watch.js",), "'none'", to_json(replay, inf_nan_mode="null").decode())
