"""What each feature costs through each interface, on a small battle and a large one that no shipped scenario has."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from kq_env.scenarios import scenario_from
from replays import DRIVERS, ONE_TEAM, SINGLE, replay
from tables import print_table, thousands
from timing import on_cores, rates

SECONDS = 0.02  # of each timed run, at the least
SINGLE_STEPS, STEPS = 300, 40


class Size(NamedTuple):
    title: str
    games: int  # where an interface has many
    keys: dict[str, Any]
    ranges: dict[str, Any]  # about the same on average


SMALL = Size(
    "2 v 2 on 9 x 7, 8 games at once",
    8,
    {"team_size": 2, "map": {"width": 9, "height": 7, "doors": 1}},
    {"team_size": [1, 3], "map": {"width": [7, 11], "height": [6, 8], "doors": [0, 2]}},
)
LARGE = Size(
    "9 v 9 on 26 x 22, 96 games at once",
    96,
    {"team_size": 9, "map": {"width": 26, "height": 22, "doors": 8}},
    {"team_size": [8, 10], "map": {"width": [22, 30], "height": [18, 26], "doors": [4, 12]}},
)


def _go_back(env: Any) -> Any:
    return env.restore(env.snapshot())


def _redraw(env: Any) -> Any:
    snapshot = env.snapshot()
    return env.restore(snapshot, 1, redraw="red"), env.restore(snapshot)


def _features(size: Size) -> dict[str, dict[str, Any]]:
    """Arguments of `replay`."""
    own = {"reward": {"win": 1, "kills": 0.2, "damage_taken": -0.01}, "reward_sharing": 0.3}
    mission = {"fire": False, "rounds": 30, "objective": {"defender": "blue", "task": "hold"}}
    return {
        "Own rewards": own,
        "Shaping": {"shaping": 0.5},
        "Own vision": {"vision": "own"},
        "Ranges": {"scenario": scenario_from(size.ranges)},
        "A mission": {"scenario": scenario_from(size.keys | mission)},
        "`compact`": {"form": "compact"},
        "`floats`": {"form": "floats"},
        "Every observation kept": {"keep": True},
        "`state()`": {"besides": lambda env: env.state()},
        "`snapshot()` and `restore()`": {"besides": _go_back},
        "Those, and a `restore()` that redraws": {"besides": _redraw},
        "One team, against `hunter`": {"opponent": "hunter"},
        "One team, against an ONNX policy": {"opponent": "champion"},
    }


def _rows(size: Size) -> Iterator[list[str]]:
    features, columns = _features(size), []
    for interface in DRIVERS:
        steps = SINGLE_STEPS if interface in SINGLE else STEPS
        plain = {"scenario": scenario_from(size.keys), "games": size.games, "steps": steps}
        usual = {"opponent": "hunter"} if interface in ONE_TEAM else {}
        works = {name: replay(interface, **plain | feature) for name, feature in features.items() if feature != usual}
        with on_cores(1):
            base, *found = rates([replay(interface, **plain), *works.values()], SECONDS)
        costs = {name: f"{base / each:.2f}" for name, each in zip(works, found, strict=True)}
        columns.append([thousands(base), *(costs.get(name, "always") for name in features)])
    yield from map(list, zip(["Agent-steps a second, with none", *features], *columns, strict=True))


def print_tables() -> None:
    for size in SMALL, LARGE:
        print_table(f"Features: {size.title}", ["Time taken with", *DRIVERS], _rows(size))
