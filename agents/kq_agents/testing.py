"""Fuzz bots with views that no game would give, to show that those the protocol admits are safe for compiled code."""

import json
import random
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from kq_agents.protocol import Service, view_of
from kq_env import Batch, load_bot, load_scenario
from kq_env.api.team import TeamView
from kq_env.arena.grid import NOWHERE, SIDE_NAMES, SQUARES, square_at
from kq_env.arena.state import STATUS_NAMES, World, seats
from kq_env.interchange.map_to_json import EDGE_KINDS, MARKS
from kq_env.interchange.shapes import FieldError
from kq_env.native import Record
from kq_env.scenarios import Scenario
from kq_env.scenarios.files import Source


def real_views(scenario: Scenario, seed: int = 0) -> Iterator[TeamView]:
    """Each team's view at each step of game after game, by hunters who now and then act at random."""
    batch, hunter = Batch(scenario, games=1, seed=seed), load_bot("hunter")
    batch.reset()
    while True:
        teams = [batch.team(team) for team in scenario.teams]
        yield from teams
        chance = batch.sample_actions()
        batch.step(np.where(chance % 4 == 1, chance, np.hstack([hunter.act(team) for team in teams])))


def _scramble(record: Record, name: str, view: World, rng: random.Random) -> None:
    """Give one number somewhere in a field any value within its bounds."""
    field = record.fields[name]
    index = (
        None if field.count is None else min(rng.randrange(field.count), rng.randrange(rng.choice([4, field.count])))
    )
    if field.count == SQUARES:
        index = square_at(rng.randrange(view.width), rng.randrange(view.height))
    if field.record is not None:
        inner = getattr(record, name) if index is None else getattr(record, name)[index]
        for each in rng.sample(list(inner.fields), rng.randint(1, len(inner.fields))):
            _scramble(inner, each, view, rng)
        return
    value = rng.choice([field.low, field.high, rng.randint(field.low, field.high)])
    if (field.low, field.high) == (0, SQUARES - 1):
        value = rng.choice([NOWHERE, *[square_at(rng.randrange(view.width), rng.randrange(view.height))] * 3])
    if index is None:
        setattr(record, name, value)
    else:
        getattr(record, name)[index] = value


def strange_view(team: TeamView, rng: random.Random) -> dict[str, Any]:
    """A real view with anything from one number to a hundred changed, each within its own bounds."""
    records = np.frombuffer(bytearray(team.records.tobytes()), team.records.dtype)  # a team's own are read-only
    ruleset, team = team.ruleset, team._replace(records=records)
    view = ruleset.world.at(records, 0)
    own = [name for name in ruleset.fighter.fields if name not in ("status", "team", "square", "sees", "action")]
    shared = [name for name in ruleset.world.fields if name not in World.fields]
    for _ in range(rng.choice([1, 3, 10, 30, 100])):
        fighter = view.fighters[rng.randrange(seats(view))]
        if shared and rng.random() < 0.2:
            _scramble(view, rng.choice(shared), view, rng)
        elif rng.random() < 0.1:
            fighter.action = rng.randrange(len(ruleset.actions))
        else:
            _scramble(fighter, rng.choice(own), view, rng)
    given = view_of(team)
    for _ in range(rng.choice([0, 3, 30])):
        _rearrange(given, ruleset.floors, ruleset.steps, rng)
    return given


def _rearrange(view: dict[str, Any], floors: Any, steps: Any, rng: random.Random) -> None:
    chart, fighter = view["map"], rng.choice(view["fighters"])
    x, y = (
        rng.choice([0, rng.randrange(chart["width"])]),
        rng.choice([chart["height"] - 1, rng.randrange(chart["height"])]),
    )
    match rng.randrange(8):
        case 0 if rng.random() < 0.3:
            chart.setdefault(rng.choice(list(EDGE_KINDS)), []).append([x, y, rng.choice(SIDE_NAMES)])
        case 1:
            chart.setdefault("floors", {}).setdefault(rng.choice(floors), []).append([x, y])
        case 2:
            chart.setdefault("marks", {}).setdefault(rng.choice(list(MARKS)), []).append([x, y])
        case 3 if "at" in fighter:
            fighter["at"] = [x, y]
        case 4:
            view["step"], view["last_round"] = rng.choice(steps), rng.choice([view["round"], 10_000])
            view["round"], view["fire_round"] = rng.choice([view["round"], view["last_round"]]), rng.randrange(30)
        case 5 if "at" in fighter:
            for each in view["fighters"]:
                each.pop("sees", None)
            fighter["status"] = rng.choice(STATUS_NAMES)
            if fighter["status"] in ("absent", "unseen"):
                del fighter["at"], fighter["state"]
        case 6:
            chart.pop("walls", None)
        case 7 if rng.random() < 0.1:
            taken = [each.get("at") for each in view["fighters"]]
            squares = ([x, y] for x in range(chart["width"]) for y in range(chart["height"]))
            chart["rock"], chart["hazards"] = [each for each in squares if each not in taken], []


def fuzz_views(
    scenario: Source | Scenario,
    views: int = 200,
    *,
    bots: Sequence[str] = ("hunter",),
    seed: int = 0,
    compiled: bool = False,
) -> Counter[str]:
    """Send `bots` strange views of a scenario over the protocol, and count those "answered" and those "refused".

    Any other end raises, with a note of the file in which the view is saved: the ruleset's `flaws` must refuse such
    a view. Uncompiled, an index outside any array is an IndexError. Compiled, that takes NUMBA_BOUNDSCHECK=1.
    """
    scenario, service = load_scenario(scenario), Service(compiled=compiled)
    rng, tally = random.Random(seed), Counter[str]()
    for _, team in zip(range(views), real_views(scenario, seed), strict=False):
        view = strange_view(team, rng)
        try:
            for bot in bots:
                service.decide(bot, {"view": view})
            tally["answered"] += 1
        except FieldError:
            tally["refused"] += 1
        except Exception as error:
            with tempfile.NamedTemporaryFile("w", suffix=".json", delete=False) as file:
                json.dump(view, file)
            error.add_note(f"bot {bot}; the view is in {file.name}")
            raise
    return tally
