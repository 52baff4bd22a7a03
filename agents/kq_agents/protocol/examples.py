"""The request bodies that /docs offers, by operation and then by title. Each works as it stands."""

from typing import Any

_ROSTERS = {
    "ruleset": "killquest",
    "team": "blue",
    "step": "combat move",
    "map": {"width": 6, "height": 4, "walls": [[2, 1, "east"], [2, 2, "east"]]},
    "fighters": [
        {"team": "red", "at": [1, 0], "roster": {"name": "Moriarty", "gear": [".45 auto"]}, "state": {"hp": 4}},
        {"team": "red"},
        {"team": "blue", "at": [4, 0], "roster": {"name": "Watson", "stats": {"dex": 18}, "gear": [".38 revolver"]}},
    ],
}
_ARCHER = {"hp": 100, "move": 3, "range": 4, "accuracy": 0.8, "damage": 35}
_UNITS = {
    "ruleset": "killquest",
    "team": "blue",
    "step": "move",
    "stacking": False,
    "map": {"grid": ["..#.....", "..#.~~..", "........"]},
    "fighters": [
        {"team": "red", "at": [0, 2], "unit": _ARCHER},
        {"team": "blue", "at": [7, 2], "unit": _ARCHER},
        {"team": "blue", "at": [7, 1], "unit": _ARCHER | {"hp": 40, "max_hp": 100}},
    ],
}
_REQUESTS = {
    "Our fighters, and walls on edges": {"view": _ROSTERS},
    "Your units, on a tile map": {"view": _UNITS},
    "Only some options": {"view": _ROSTERS, "options": [{"verb": "wait"}, {"verb": "attack", "target": 0}]},
}

EXAMPLES: dict[str, dict[str, Any]] = {
    "decide": _REQUESTS,
    "observe": _REQUESTS,
    "start": {"A duel": {"scenario": "duel", "team": "red", "bot": "hunter"}, "The defaults": {}},
    "declare": {"Everyone waits": {"declarations": []}},
}
