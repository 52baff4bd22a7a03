"""A real server on a free loopback port, and whole games played through the protocol."""

import contextlib
import threading

import numpy as np

from kq_agents.match import Match
from kq_agents.server.app import create_app, listen, server_for
from kq_env.replay import record

HOSTILE = "</script><img src=x onerror=alert(1)>{0}&amp;"


@contextlib.contextmanager
def serving(service, guard=None):
    """Yields the server's URL."""
    server = server_for(create_app(service, guard))
    with listen("127.0.0.1", 0) as listener:
        thread = threading.Thread(target=server.run, args=[[listener]])
        thread.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            thread.join()


def played(a, b, scenario, seed=0):
    """The result of one game, and every seat's action at each step."""
    steps = []
    (result,) = Match(a, b, scenario, seed).play(range(1), watch=lambda _, actions: steps.append(actions[0].copy()))
    return result, np.array(steps)


def recorded(scenario, seed=0):
    result, steps = played("hunter", "hunter", scenario, seed)
    return record(scenario, result.seed, steps, ["hunter"] * len(scenario.teams))


def with_hostile_names(scenario):
    """A snowball fight in which every name is markup."""
    gang = scenario.ruleset.roster_file(name=HOSTILE, fighters=[{"name": HOSTILE}] * 2)
    return scenario.with_rosters({0: [gang], 1: [gang]})
