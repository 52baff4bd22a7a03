"""Drive a stock Firefox by WebDriver BiDi, as Playwright drives only its own build. A `Tab` has its pages' methods."""

import contextlib
import json
import os
import re
import socketserver
import subprocess
import threading
import time
import types

PATIENCE = 120  # seconds


@contextlib.contextmanager
def running(program, folder):
    """It looks up no names, and all but loopback goes to a proxy that hangs up, so it contacts nothing."""
    from websockets.sync.client import connect

    with socketserver.TCPServer(("127.0.0.1", 0), socketserver.BaseRequestHandler) as dead_end:
        threading.Thread(target=dead_end.serve_forever, daemon=True).start()
        _write_settings(folder, *dead_end.server_address)
        command = [program, "--headless", "--profile", folder, "--remote-debugging-port", "0"]
        with (folder / "log").open("w") as log:
            process = subprocess.Popen(command, stdout=log, stderr=log, env=os.environ | {"HOME": str(folder)})
        try:
            address = until(lambda: re.search(r"(ws://\S+)\n", (folder / "log").read_text()))[1]
            with connect(f"{address}/session", proxy=None, max_size=None, open_timeout=PATIENCE) as socket:
                yield Firefox(socket, folder / "downloads")
        finally:
            process.terminate()
            process.wait()
            dead_end.shutdown()


def _write_settings(folder, host, port):
    settings = {
        "network.dns.disabled": True,
        "network.trr.mode": 5,
        "network.captive-portal-service.enabled": False,
        "network.connectivity-service.enabled": False,
        "network.proxy.type": 1,
        "network.proxy.failover_direct": False,
        "network.proxy.allow_bypass": False,
        **{f"network.proxy.{scheme}": host for scheme in ("http", "ssl")},
        **{f"network.proxy.{scheme}_port": port for scheme in ("http", "ssl")},
        "browser.download.folderList": 2,
        "browser.download.dir": str(folder / "downloads"),
        "ui.prefersReducedMotion": 1,
    }
    (folder / "downloads").mkdir()
    lines = (f"user_pref({json.dumps(key)}, {json.dumps(value)});" for key, value in settings.items())
    (folder / "user.js").write_text("\n".join(lines))


def until(found, patience=PATIENCE):
    deadline = time.monotonic() + patience
    while not (result := found()):
        assert time.monotonic() < deadline, "waited too long"
        time.sleep(0.05)
    return result


class Firefox:
    def __init__(self, socket, downloads):
        self._socket, self.downloads, self.crashes = socket, downloads, []
        self.send("session.new", capabilities={})
        self.send("session.subscribe", events=["log.entryAdded"])

    def send(self, method, **params):
        self._socket.send(json.dumps({"id": 1, "method": method, "params": params}))
        while (message := json.loads(self._socket.recv(PATIENCE)))["type"] == "event":
            if message["params"]["type"] == "javascript" and message["params"]["level"] == "error":
                self.crashes.append(message["params"]["text"])
        assert message["type"] == "success", message
        return message["result"]

    @contextlib.contextmanager
    def tabs(self, viewport):
        """Yields a function that opens tabs, which share their storage. An uncaught error in any fails the test."""
        user = self.send("browser.createUserContext")["userContext"]
        self.crashes.clear()
        yield lambda: Tab(self, user, viewport)
        self.send("browser.removeUserContext", userContext=user)
        assert self.crashes == []


class Tab:
    def __init__(self, browser, user, viewport):
        self.browser, self.errors = browser, []
        self._context = browser.send("browsingContext.create", type="window", userContext=user)["context"]
        self._send("browsingContext.setViewport", viewport=viewport)
        self.keyboard = types.SimpleNamespace(press=self._press)

    def _send(self, method, **params):
        return self.browser.send(method, context=self._context, **params)

    def goto(self, url):
        self.url = url
        self._send("browsingContext.navigate", url=url, wait="complete")

    def reload(self):
        self._send("browsingContext.reload", wait="complete")

    def evaluate(self, script, argument=None):
        """`script` is an expression or a function."""
        call = f"typeof value === 'function' ? value({json.dumps(argument)}) : value"
        expression = f"(async (value) => JSON.stringify((await ({call})) ?? null))({script})"
        reply = self.browser.send(
            "script.evaluate", expression=expression, target={"context": self._context}, awaitPromise=True
        )
        assert reply["type"] == "success", reply
        return json.loads(reply["result"]["value"])

    def _with(self, selector, expression):
        return self.evaluate(
            f"(selector) => {{ const it = document.querySelector(selector); return {expression}; }}", selector
        )

    def wait_for_timeout(self, milliseconds):
        time.sleep(milliseconds / 1000)

    def inner_text(self, selector):
        return self._with(selector, "it.innerText")

    def input_value(self, selector):
        return self._with(selector, "it.value")

    def is_hidden(self, selector):
        return self._with(selector, "!it?.checkVisibility()")

    def dispatch_event(self, selector, kind):
        self._with(selector, f"it.dispatchEvent(new MouseEvent({kind!r}, {{ bubbles: true, cancelable: true }}))")

    def fill(self, selector, value):
        events = "['input', 'change'].map((kind) => it.dispatchEvent(new Event(kind)))"
        self._with(selector, f"[it.value = {value!r}, {events}]")

    select_option = fill

    def click(self, selector, click_count=1):
        box = self._with(selector, "(it.scrollIntoView({ block: 'center' }), it.getBoundingClientRect())")
        move = {"type": "pointerMove", "x": int(box["x"] + box["width"] / 2), "y": int(box["y"] + box["height"] / 2)}
        clicks = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")] * click_count
        self._send("input.performActions", actions=[{"type": "pointer", "id": "mouse", "actions": [move, *clicks]}])

    def _press(self, key):
        strokes = [{"type": kind, "value": key} for kind in ("keyDown", "keyUp")]
        self._send("input.performActions", actions=[{"type": "key", "id": "keys", "actions": strokes}])
