"""Record a game, and check a record. A game follows from its scenario, seed and declarations, so both replay it."""

import itertools
import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from kq_env.api.engine import PLAY, RESTART_ENDED, Engine, game_seeds
from kq_env.arena.state import ONGOING, Game
from kq_env.errors import KillQuestError, match_name, unknown
from kq_env.interchange.scene import outcome_of, scene_of
from kq_env.replay.files import FORMAT, TRUTH, VERSION, Frame, Replay
from kq_env.rulesets import get_ruleset
from kq_env.scenarios import Scenario, load_scenario
from kq_env.scenarios.files import Source, checked, refuse


def _play(scenario: Scenario, seed: int, steps: Iterable[ArrayLike], compiled: bool) -> Iterator[tuple[Game, Any]]:
    """The game at its start and after each step, with the actions that led there."""
    engine = Engine(scenario, 1, compiled=compiled)
    engine.seed(game_seeds(seed, 1))
    engine.advance(RESTART_ENDED, observe=False)
    game = engine.game()
    yield game, []
    for number, step in enumerate(steps, 1):
        if game.outcome != ONGOING:
            raise KillQuestError(f"the game was over before step {number}")
        actions = engine.checked_actions(np.reshape(step, (1, -1)), scenario.first[-1])
        engine.advance(PLAY, actions, observe=False)
        yield game, actions[0]


def sheets_of(scenario: Scenario, game: Game, team: int) -> list[dict[str, Any]]:
    """The sheet of each of a team's seats. A seat that the roster does not list, such as a familiar's, has none."""
    roster, ruleset = scenario.roster(game, team), scenario.ruleset
    rows, listed = ruleset.sheet(roster), [recruit.name for recruit in ruleset.muster(roster)]
    sheets = []
    for name, called in itertools.zip_longest(
        listed, scenario.names(game)[scenario.first[team] : scenario.first[team + 1]]
    ):
        found = next((index for index, row in enumerate(rows) if row["name"] == name), None)
        sheets.append({} if found is None else rows.pop(found) | {"name": called})
    return sheets


def record(
    scenario: Source | Scenario,
    seed: int,
    declarations: Iterable[ArrayLike],
    players: Sequence[str] = (),
    compiled: bool = True,
    eyes: str | None = None,
) -> Replay:
    """The replay of the game that starts from `seed`. `declarations` has, for each step, an action for every seat.

    Given a team's colour as `eyes`, it holds only what that team knew: no seed, and no other team's orders or sheets.
    """
    scenario = load_scenario(scenario)
    ruleset, teams = scenario.ruleset, scenario.teams
    if players and len(players) != len(teams):
        raise KillQuestError(f"{len(players)} players for {len(teams)} teams")
    views: dict[str, int | None] = {TRUTH: None, **{name: team for team, name in enumerate(teams)}}
    if eyes is not None:
        eyes = match_name("team", eyes, teams)
        views = {eyes: views[eyes]}
    told = [name in views for name, size in zip(teams, scenario.sizes, strict=True) for _ in range(size)]
    playing = _play(scenario, seed, declarations, compiled)
    game, _ = start = next(playing)
    names = scenario.names(game)
    frames, maps = [], dict[str, Any]()
    for _, actions in itertools.chain([start], playing):
        scenes = {}
        for view, team in views.items():
            scene = scenes[view] = scene_of(ruleset, game, names, team, compiled)
            if scene["map"] == maps.get(view):
                del scene["map"]
            else:
                maps[view] = scene["map"]
        declared = [ruleset.actions.names[action] if told[seat] else "" for seat, action in enumerate(actions)]
        frames.append({"declarations": declared, "scenes": scenes})
    sheets = [sheet for team in range(len(teams)) for sheet in sheets_of(scenario, game, team)]
    setup = _setup(scenario, game.seed)
    replay: Any = {
        "format": FORMAT,
        "version": VERSION,
        **({} if eyes is None else {"eyes": eyes}),
        "rules": {"name": ruleset.name, "title": ruleset.title, "version": ruleset.version},
        "setup": setup if eyes is None else {"scenario": setup["scenario"]},
        "players": dict(zip(teams, players or [""] * len(teams), strict=True)),
        "sheets": [sheet if known else {} for sheet, known in zip(sheets, told, strict=True)],
        "outcome": outcome_of(game),
        "frames": frames,
    }
    return replay  # type: ignore[no-any-return]


def _setup(scenario: Scenario, seed: int) -> dict[str, Any]:
    """Replays are shared, so the paths of the user's own files are left out."""
    keys = scenario.spec.model_dump(mode="json", exclude_unset=True)
    if scenario.drawing is not None:
        keys.pop("map", None)
    for team in keys.get("teams", ()):
        team.pop("roster", None)
    return {
        "scenario": scenario.name.replace("\\", "/").rpartition("/")[2],
        "keys": keys,
        "drawing": scenario.drawing,
        "rosters": [[each.model_dump(mode="json", exclude_unset=True) for each in team] for team in scenario.rosters],
        "seed": str(seed),
    }


def _scenario(replay: Replay) -> Scenario:
    rules, setup = replay["rules"], replay["setup"]
    ruleset = get_ruleset(rules["name"])
    if ruleset.version != rules["version"]:
        raise KillQuestError(
            f"rules.version: played under version {rules['version']} of {ruleset.name}, and this is {ruleset.version};"
            " it can still be watched"
        )
    spec = checked(ruleset.scenario_file, setup["keys"], "setup.keys").model_copy(update={"ruleset": ruleset.name})
    if not len(setup["rosters"]) == len(replay["players"]) == len(spec.teams):
        raise KillQuestError(f"setup.rosters and players must each have {len(spec.teams)} entries, one for each team")
    rosters = [[checked(ruleset.roster_file, each, "setup.rosters") for each in team] for team in setup["rosters"]]
    for roster in itertools.chain(*rosters):
        refuse("setup.rosters", ruleset.faults(roster, spec))
    return Scenario(setup["scenario"], spec, setup["drawing"], rosters)


def _declarations(scenario: Scenario, frames: Sequence[Frame]) -> Iterator[list[int]]:
    numbers = {name: action for action, name in enumerate(scenario.ruleset.actions.names)}
    for number, frame in enumerate(frames[1:], 1):
        if len(frame["declarations"]) != scenario.first[-1]:
            raise KillQuestError(
                f"frames[{number}].declarations: there must be {scenario.first[-1]}, one for each seat"
            )
        for name in frame["declarations"]:
            if name not in numbers:
                raise KillQuestError(f"frames[{number}].declarations: {unknown('action', name, numbers)}")
        yield [numbers[name] for name in frame["declarations"]]


def check_replay(replay: Replay, compiled: bool = True) -> None:
    """Play the declarations again, and raise KillQuestError at the first thing that the file tells otherwise."""
    if "eyes" in replay:
        raise KillQuestError(f"eyes: it holds only what {replay['eyes']} knew, so it can be watched but not checked")
    scenario = _scenario(replay)
    again = record(scenario, int(replay["setup"]["seed"]), _declarations(scenario, replay["frames"]), (), compiled)
    told, true = ({key: each[key] for key in ("frames", "sheets", "outcome")} for each in map(_plain, (replay, again)))
    if replay["version"] < VERSION:
        told, true = _bare(told), _bare(true)
    if told != true:
        raise KillQuestError(_first_difference(told, true, ""))


def _plain(replay: Replay) -> Any:
    """With tuples as lists."""
    return json.loads(json.dumps(replay))


def _bare(replay: Any) -> Any:
    """Where everyone was and how it ended. An older format names and words things in its own way."""
    truths = [frame["scenes"][TRUTH] for frame in replay["frames"]]
    places = [[{key: card.get(key) for key in ("status", "at")} for card in truth["fighters"]] for truth in truths]
    return {"frames": [{"scenes": {TRUTH: {"fighters": each}}} for each in places], "outcome": replay["outcome"]}


def _first_difference(told: Any, true: Any, field: str) -> str:
    if isinstance(told, dict) and isinstance(true, dict):
        key = next(key for key in told | true if (key in told, told.get(key)) != (key in true, true.get(key)))
        return _first_difference(told.get(key), true.get(key), f"{field}.{key}")
    if isinstance(told, list) and isinstance(true, list) and len(told) == len(true):
        index = next(index for index in range(len(told)) if told[index] != true[index])
        return _first_difference(told[index], true[index], f"{field}[{index}]")
    return f"{field.removeprefix('.')}: the file has {told!r:.80}, but the rules give {true!r:.80}"
