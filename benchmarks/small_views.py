"""Measure what a borrowed KILLQUEST bot loses when its host tells it less than all that its team knows.

    python benchmarks/small_views.py champion tactician --games 2000

Each bot plays `hunter` on the same held-out games, taking each side in turn, and the real rules judge.
`small` and `small + memory` go through the protocol. Their views hold the step, the map, and the place, roster and hit
points of each fighter in sight. Every other row is the full view with one thing taken out of its record.
"""

import argparse
import functools
import json
from collections.abc import Callable
from typing import Any

import numpy as np

from kq_agents.match import Match
from kq_agents.protocol import Service
from kq_agents.protocol.kernels.deriving import derive
from kq_agents.protocol.options import action_numbers
from kq_env import load_bot, load_scenario
from kq_env.api.engine import PLAY, RESTART_ENDED, Engine
from kq_env.arena.actions import WAIT
from kq_env.arena.grid import DANGER, VISITED
from kq_env.arena.state import ALIVE, DEAD, FOES, ONGOING, TEAM_NAMES, UNSEEN, has_bit, seats
from kq_env.interchange.map_to_json import map_to_json
from kq_env.interchange.scene import at

WIDTH = 100  # games at once
Player = Callable[[np.ndarray], np.ndarray]  # from the rows of the games in play to their actions


def forget_visited(views: Any, fresh: Any, ours: slice) -> None:
    views["squares"]["marks"] &= ~np.uint8(VISITED)
    views["passages"]["visited"]["rows"] = 0


def forget_enemies(views: Any, fresh: Any, ours: slice) -> None:
    fighters = views["fighters"]
    lost = (fighters["status"] == ALIVE) & (views["visible"][:, None] >> np.arange(fighters.shape[1]) & 1 == 0)
    lost[:, ours] = False
    fighters["status"][lost] = UNSEEN


def forget_movement(views: Any, fresh: Any, ours: slice) -> None:
    views["fighters"]["moved"] = views["fighters"]["ran"] = 0


def forget_kit(views: Any, fresh: Any, ours: slice) -> None:
    private = ["main", "off", "reserve", "spare", "can_reload", "free_hand", "carried", "handy", "unpackable", "kit"]
    for name in ["weapon", "paired", "aim", "unready", "shielded", *private]:
        views["fighters"][name][:, ours] = fresh[name]


def forget_wounds(views: Any, fresh: Any, ours: slice) -> None:
    views["fighters"]["hp"] = views["fighters"]["max_hp"]


def forget_conditions(views: Any, fresh: Any, ours: slice) -> None:
    for name in ("lost_move", "lost_act", "stance", "height", "slimed"):
        views["fighters"][name] = 0


def forget_grenades(views: Any, fresh: Any, ours: slice) -> None:
    views["grenade_count"] = 0
    views["squares"]["contents"] &= ~np.uint8(DANGER)


def forget_fire(views: Any, fresh: Any, ours: slice) -> None:
    views["fire_round"] = 0


OMISSIONS = {
    "full": None,
    "no visited": forget_visited,
    "no enemies out of sight": forget_enemies,
    "no moved": forget_movement,
    "no kit": forget_kit,
    "no hp": forget_wounds,
    "no conditions": forget_conditions,
    "no grenades": forget_grenades,
    "no fire_round": forget_fire,
}
ROWS = [*OMISSIONS, "small", "small + memory"]


def forgetful(bot: str, forget: Any, engine: Engine, side: int) -> Player:
    scenario, player = engine.scenario, load_bot(bot)
    ours = slice(scenario.first[side], scenario.first[side + 1])
    fresh = engine.games["world"]["fighters"][:, ours].copy()

    def act(rows: np.ndarray) -> np.ndarray:
        team = engine.team(side)
        views = np.frombuffer(
            bytearray().join(team.records[row : row + 1].tobytes() for row in rows), team.records.dtype
        )
        if forget:
            forget(views, fresh[rows], ours)
            for row in range(len(views)):
                scenario.ruleset.kernel(derive).run(views[row : row + 1], 0)
        return np.asarray(player.act(team._replace(records=views)))

    return act


def small_view(engine: Engine, row: int, side: int, rosters: list[Any]) -> dict[str, Any]:
    ruleset = engine.scenario.ruleset
    view = ruleset.world.at(engine.team(side).records, row)
    chart: Any = map_to_json(ruleset, view)
    chart["marks"] = {
        name: each for name, each in chart.get("marks", {}).items() if name in ("cloud", "dark", "burning")
    }
    fighters = []
    for seat in range(seats(view)):
        fighter: Any = view.fighters[seat]
        told: dict[str, Any] = {"team": TEAM_NAMES[fighter.team]}
        if fighter.status == DEAD:
            told |= {"status": "dead", "at": at(fighter.square)}
        elif fighter.status == ALIVE and (fighter.team == side or has_bit(view.visible, seat)):
            told |= {"at": at(fighter.square), "roster": rosters[seat], "state": {"hp": fighter.hp}}
        elif fighter.team == side:
            told["status"] = "absent"
        fighters.append(told)
    step = ruleset.steps[view.step]
    return {"ruleset": ruleset.name, "team": TEAM_NAMES[side], "step": step, "map": chart, "fighters": fighters}


def real_action(engine: Engine, row: int, side: int, declaration: Any) -> int:
    """A host goes by `target`: the enemy's slot in the action's name may differ in a view that knows more."""
    ruleset = engine.scenario.ruleset
    action = action_numbers(ruleset)[declaration["action"]]
    slot = ruleset.actions.slots[action]
    if not 0 <= slot < FOES:
        return action
    foes = list(ruleset.world.at(engine.team(side).records, row).choices[declaration["seat"]].foes)
    return action - slot + foes.index(declaration["target"]) if declaration["target"] in foes else WAIT


def borrowed(bot: str, service: Service, remembers: bool, engine: Engine, side: int) -> Player:
    scenario, memories = engine.scenario, dict[int, str]()
    first = scenario.first[side]
    rosters = [
        [
            entry.model_dump(exclude_defaults=True)
            for team in range(len(scenario.teams))
            for entry in scenario.roster(engine.game(row), team).fighters
        ]
        for row in range(len(engine.games))
    ]

    def act(rows: np.ndarray) -> np.ndarray:
        actions = np.zeros((len(rows), scenario.sizes[side]), np.int64)
        for index, row in enumerate(rows.tolist()):
            reply = service.decide(
                bot, {"view": small_view(engine, row, side, rosters[row]), "memory": memories.get(row)}
            )
            if remembers:
                memories[row] = reply["memory"]
            for each in reply["declarations"]:
                actions[index, each["seat"] - first] = real_action(engine, row, side, each)
        return actions

    return act


def win_rate(make: Callable[[Engine, int], Player], scenario: Any, games: int) -> float:
    match, hunter, wins = Match("hunter", "hunter", scenario), load_bot("hunter"), 0
    for side in range(2):
        seeds = [match.seed_of(number) for number in range(side, games, 2)]
        for start in range(0, len(seeds), WIDTH):
            engine = Engine(scenario, len(seeds[start : start + WIDTH]))
            engine.seed(np.array(seeds[start : start + WIDTH]))
            engine.advance(RESTART_ENDED, observe=False)
            act, outcomes = make(engine, side), np.full(len(engine.games), ONGOING)
            while len(rows := np.flatnonzero(outcomes == ONGOING)):
                actions = [np.zeros((len(outcomes), size), np.int64) for size in scenario.sizes]
                actions[side][rows], actions[1 - side] = act(rows), np.asarray(hunter.act(engine.team(1 - side)))
                outcomes[rows] = engine.advance(PLAY, np.hstack(actions), observe=False).outcomes[rows]
            wins += int((outcomes == side).sum())
    return wins / games


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bots", nargs="*", default=["champion", "tactician"])
    parser.add_argument("--games", type=int, default=2000)
    parser.add_argument("--scenario", default="skirmish", help="of KILLQUEST, with two full teams")
    parser.add_argument("--rows", nargs="+", choices=ROWS, default=ROWS)
    given = parser.parse_args()
    scenario, service = load_scenario(given.scenario), Service()
    for bot in given.bots:
        for row in given.rows:
            if row in OMISSIONS:
                make = functools.partial(forgetful, bot, OMISSIONS[row])
            else:
                make = functools.partial(borrowed, bot, service, row.endswith("memory"))
            rate = round(100 * win_rate(make, scenario, given.games), 1)
            print(json.dumps({"bot": bot, "view": row, "games": given.games, "wins_percent": rate}), flush=True)


if __name__ == "__main__":
    main()
