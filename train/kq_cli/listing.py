"""`kq list`: what comes with the package."""

from collections.abc import Callable
from typing import Annotated, Any

import typer

from kq_cli.options import JsonOption
from kq_cli.terminal import say, say_json, say_table

Rows = list[dict[str, Any]]


def _scenarios() -> Rows:
    from kq_env.scenarios import load_scenario, shipped

    return [
        {
            "name": each.name,
            "ruleset": each.ruleset.name,
            "teams": " v ".join(
                str(len(rosters[0].fighters) if rosters else team.size or each.spec.team_size)
                for team, rosters in zip(each.spec.teams, each.rosters, strict=True)
            ),
            "map": f"{each.setup['width'][0]} x {each.setup['height'][0]}",
            "about": each.spec.about,
        }
        for each in map(load_scenario, shipped("scenario"))
    ]


def _tasks() -> Rows:
    from kq_agents.match import opponent_name
    from kq_env.api.tasks import find_task
    from kq_env.scenarios.suite import scored_split, suite

    return [
        {
            "name": name,
            "version": file.version,
            "tier": file.tier,
            "ruleset": find_task(name).scenario.ruleset.name,
            "opponent": opponent_name(find_task(name)),
            "test": scored_split(name) if file.test else None,
            "about": file.about,
        }
        for name, file in suite().items()
    ]


def _rosters() -> Rows:
    from kq_env.scenarios import load_roster, shipped

    rosters = {name: load_roster(name) for name in shipped("roster")}
    return [
        {"name": name, "ruleset": roster.ruleset, "fighters": [fighter.name for fighter in roster.fighters]}
        for name, roster in rosters.items()
    ]


def _maps() -> Rows:
    from kq_env.scenarios import shipped

    return [{"name": name} for name in shipped("map")]


def _bots() -> Rows:
    from kq_env.api.bots import bot_names

    return [{"name": name} for name in bot_names()]


def _rulesets() -> Rows:
    from kq_env.rulesets import get_ruleset, ruleset_names

    return [
        {
            "name": each.name,
            "title": each.title,
            "version": each.version,
            "steps": list(each.steps),
            "actions": len(each.actions),
            "fields": len(each.fields),
        }
        for each in map(get_ruleset, ruleset_names())
    ]


def _recipes() -> Rows:
    from kq_train.recipes import recipe_names

    return [{"name": name} for name in recipe_names()]


def _actions(ruleset: str) -> Rows:
    from kq_env.rulesets import get_ruleset

    return [{"index": index, "name": name} for index, name in enumerate(get_ruleset(ruleset).actions.names)]


def _fields(ruleset: str) -> Rows:
    from kq_env.rulesets import get_ruleset

    leaves = get_ruleset(ruleset).observation.leaves()
    return [
        {"index": index, "name": leaf.name, "low": leaf.low, "high": leaf.high} for index, leaf in enumerate(leaves)
    ]


_SHIPPED: dict[str, Callable[[], Rows]] = {
    "scenarios": _scenarios,
    "tasks": _tasks,
    "rosters": _rosters,
    "maps": _maps,
    "bots": _bots,
    "rulesets": _rulesets,
    "recipes": _recipes,
}
_OF_RULESET = {"actions": _actions, "fields": _fields}


def command(
    what: Annotated[str | None, typer.Argument(help=f"One of {', '.join([*_SHIPPED, *_OF_RULESET])}.")] = None,
    ruleset: Annotated[str | None, typer.Argument(help="For actions and fields; killquest by default.")] = None,
    as_json: JsonOption = False,
) -> None:
    """List what is installed, or a ruleset's actions and observation fields."""
    from kq_env.errors import KillQuestError, match_name

    kinds = list(_SHIPPED) if what is None else [match_name("list", what, [*_SHIPPED, *_OF_RULESET])]
    if ruleset is not None and kinds[0] not in _OF_RULESET:
        raise KillQuestError(f"only actions and fields take a ruleset, not {kinds[0]}")
    lists = {
        kind: _SHIPPED[kind]() if kind in _SHIPPED else _OF_RULESET[kind](ruleset or "killquest") for kind in kinds
    }
    if as_json:
        say_json(lists)
        return
    for number, (kind, rows) in enumerate(lists.items()):
        if number:
            say()
        heads = [kind if key == "name" else key for key in (rows[0] if rows else ["name"])]
        say_table([head.upper() for head in heads], (list(row.values()) for row in rows))
