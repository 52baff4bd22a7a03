"""Measure `kq serve` over loopback: how soon a bot answers, and whether many matches at once affect each other.

    python benchmarks/server.py --bot champion

It starts a server of its own, and stops it afterwards.
"""

import argparse
import contextlib
import functools
import http.client
import itertools
import json
import os
import random
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np

from kq_agents.protocol import Service, view_of
from kq_agents.testing import real_views
from kq_env import load_scenario
from kq_env.scenarios import Scenario
from small_views import borrowed, win_rate

WARM_UP = 50


@contextlib.contextmanager
def running(seed: int) -> Iterator[str]:
    command = [sys.executable, "-c", "from kq_cli.main import main; main()", "serve", "--port=0", f"--seed={seed}"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=os.environ | {"KQ_TOKEN": ""}) as server:
        try:
            yield re.findall(r"http://[\d.:]+", server.stdout.readline())[0]
        finally:
            server.terminate()


def connect(url: str) -> contextlib.closing[http.client.HTTPConnection]:
    return contextlib.closing(http.client.HTTPConnection(url.removeprefix("http://"), timeout=300))


def post(connection: http.client.HTTPConnection, path: str, body: bytes) -> Any:
    connection.request("POST", path, body, {"Content-Type": "application/json"})
    response = connection.getresponse()
    reply = json.loads(response.read())
    if response.status != 200:
        raise RuntimeError(reply)
    return reply


def full_requests(scenario: Scenario, count: int) -> list[Any]:
    return [{"view": view_of(team)} for team in itertools.islice(real_views(scenario), count)]


def small_requests(scenario: Scenario, bot: str, count: int) -> list[Any]:
    """Those of a host that sends rosters and `memory`, over whole games."""
    sent: list[Any] = []

    class Recorder(Service):
        def decide(self, bot: str, question: Any) -> Any:
            sent.append(question)
            return super().decide(bot, question)

    win_rate(functools.partial(borrowed, bot, Recorder(), True), scenario, 2 + count // 12)
    return random.Random(0).sample(sent, min(count, len(sent)))


def latency(url: str, bot: str, requests: list[Any]) -> dict[str, float]:
    """From sending a request to holding the parsed declarations, one at a time on one connection."""
    bodies, times = [json.dumps(request).encode() for request in requests], []
    with connect(url) as connection:
        for body in bodies:
            start = time.perf_counter()
            post(connection, f"/v1/bots/{bot}", body)
            times.append(1000 * (time.perf_counter() - start))
    median, slow = np.percentile(times[WARM_UP:], [50, 99])
    return {"median_ms": round(median, 2), "p99_ms": round(slow, 2), "bytes": round(np.mean(list(map(len, bodies))))}


def _turn(state: Any, rng: random.Random) -> dict[str, Any]:
    by_seat = itertools.groupby(state["options"], lambda option: option["seat"])
    return {"turn": state["turn"], "declarations": [rng.choice(list(options)) for _, options in by_seat]}


def _trace(state: Any) -> int:
    return hash(json.dumps(state | {"match": None}))


def crowd(url: str, scenario: Scenario, bot: str, seed: int, clients: int, matches: int) -> dict[str, int]:
    """Open all the matches, play them out together, and compare every reply with that of the same match played alone.

    The server must be new, and have this seed.
    """
    request = {"scenario": scenario.name, "bot": bot}
    with connect(url) as connection:
        states = [post(connection, "/v1/matches", json.dumps(request).encode()) for _ in range(matches)]
    traces, dice = [[_trace(state)] for state in states], [random.Random(number) for number in range(matches)]

    def client(first: int) -> None:
        with connect(url) as connection:
            while playing := [each for each in range(first, matches, clients) if states[each]["outcome"] is None]:
                for each in playing:
                    turn = json.dumps(_turn(states[each], dice[each])).encode()
                    states[each] = post(connection, f"/v1/matches/{states[each]['match']}", turn)
                    traces[each].append(_trace(states[each]))

    with ThreadPoolExecutor(clients) as pool:
        list(pool.map(client, range(clients)))
    alone, differing = Service(scenarios={scenario.name: scenario}, seed=seed), 0
    for number in range(matches):
        state, rng = alone.start(request), random.Random(number)
        trace = [_trace(state)]
        while state["outcome"] is None:
            state = alone.declare(state["match"], _turn(state, rng))
            trace.append(_trace(state))
        differing += trace != traces[number]
    finished = sum(state["outcome"] is not None for state in states)
    return {"finished": finished, "differing": differing, "requests": sum(map(len, traces))}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "scenarios", nargs="*", default=["skirmish", "killzone", "killsplosion", "vgq", "sskiller", "quest"]
    )
    parser.add_argument("--bot", default="champion")
    parser.add_argument("--requests", type=int, default=2000)
    parser.add_argument("--clients", type=int, default=20)
    parser.add_argument("--matches", type=int, default=200, help="of the first scenario")
    given = parser.parse_args()
    scenarios = list(map(load_scenario, given.scenarios))
    with running(seed=0) as url:
        for scenario in scenarios:
            requests = full_requests(scenario, given.requests + WARM_UP)
            print(scenario.name, json.dumps(latency(url, given.bot, requests)), flush=True)
            if scenario.name == "skirmish":
                requests = small_requests(scenario, given.bot, given.requests + WARM_UP)
                print("skirmish, small views with memory", json.dumps(latency(url, given.bot, requests)), flush=True)
        if given.matches:
            report = crowd(url, scenarios[0], given.bot, 0, given.clients, given.matches)
            print(f"{given.matches} matches from {given.clients} clients", json.dumps(report))
            sys.exit(report["differing"] > 0)


if __name__ == "__main__":
    main()
