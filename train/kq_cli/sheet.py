"""`kq sheet`: check and price a team."""

from typing import Annotated, Any

import typer

from kq_cli.options import JsonOption
from kq_cli.terminal import say, say_json, say_table


def command(
    roster: Annotated[str, typer.Argument(help="A TOML file, or a name (see `kq list rosters`).")],
    scenario: Annotated[str | None, typer.Option(help="Also check it against this scenario's limits.")] = None,
    as_json: JsonOption = False,
) -> None:
    """Check a roster of any ruleset, and show its fighters."""
    from kq_env.rulesets import get_ruleset
    from kq_env.scenarios import load_roster, load_scenario

    team = load_roster(roster, None if scenario is None else load_scenario(scenario).spec)
    ruleset = get_ruleset(team.ruleset)
    fighters = ruleset.sheet(team)
    total = {"price": sum(row["price"] for row in fighters)} if all("price" in row for row in fighters) else {}
    if as_json:
        say_json({"name": team.name, "ruleset": ruleset.name, **total, "fighters": fighters})
        return
    say(f"{team.name}: a legal team for {ruleset.title}" + (f", worth ${total['price']:,}" if total else ""))
    say()
    keys = list(dict.fromkeys(key for row in fighters for key in row))
    numbers = [key for key in keys if all(isinstance(row.get(key), int | float | None) for row in fighters)]
    say_table(["name", *numbers], ([row["name"], *map(row.get, numbers)] for row in fighters))
    for row in fighters:
        details: list[list[Any]] = [
            ["", key, row[key]] for key in keys if key not in ("name", *numbers) and row.get(key)
        ]
        if details:
            say(f"\n{row['name']}")
            say_table(details[0], details[1:])
