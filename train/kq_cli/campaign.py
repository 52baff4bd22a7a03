"""`kq campaign`: battles with money at stake, kept in a file."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kq_cli.options import ANY_BOT, JsonOption
from kq_cli.terminal import say, say_json, say_table

if TYPE_CHECKING:
    from kq_env.handler.ledger import Campaign

MAX_BATTLES = 10_000


def command(
    file: Annotated[Path, typer.Argument(help="Begun if it is new, and otherwise resumed.")] = Path("campaign.json"),
    battles: Annotated[
        int | None,
        typer.Option(help="Play until this many are fought in all. [default: one more, or none with --team]"),
    ] = None,
    scenario: Annotated[str | None, typer.Option(help="A name or a TOML file. [default: killzone]")] = None,
    funds: Annotated[int | None, typer.Option(help="Each team's starting dollars. [default: the scenario's]")] = None,
    salvage: Annotated[int | None, typer.Option(help="Rounds for looting after a victory. [default: 40]")] = None,
    seed: Annotated[int | None, typer.Option(help="Decides the whole campaign. [default: 0]")] = None,
    bot: Annotated[
        list[str] | None, typer.Option(help=f"Once for all, or once for each team: {ANY_BOT}. [default: tactician]")
    ] = None,
    shopping: Annotated[
        list[str] | None, typer.Option(help="quick, or search as `kq draft` does; given like --bot. [default: quick]")
    ] = None,
    budget: Annotated[int, typer.Option(help="Battles for each search.")] = 10_000,
    team: Annotated[str | None, typer.Option(help="The team that the next four options are for.")] = None,
    export: Annotated[Path | None, typer.Option(help="Write the team to this new TOML file, to be edited.")] = None,
    refit: Annotated[
        str | None, typer.Option(metavar="ROSTER", help="Field this next, and pay for the changes.")
    ] = None,
    bribe: Annotated[int | None, typer.Option(help="0, 100 or 200 dollars before each battle.")] = None,
    prefers: Annotated[str | None, typer.Option(help="What the bribe is for: grouped or scattered arrival.")] = None,
    as_json: JsonOption = False,
) -> None:
    """Play a KILLQUEST campaign: bounty, salvage and treasure pay for the next battle's teams."""
    from kq_agents.campaign import appoint, load_bots, play_battle
    from kq_env.api.engine import whole_number
    from kq_env.api.team import team_number
    from kq_env.errors import KillQuestError
    from kq_env.handler import orders
    from kq_env.handler.ledger import claimed, save_campaign

    if team is None and any(each is not None for each in (export, refit, bribe, prefers)):
        raise KillQuestError("say which --team that is for, as in --team red")
    with claimed(file):
        begun = file.exists()
        campaign = appoint(orders.open_campaign(file, scenario, funds, salvage, seed), bot or (), shopping or ())
        goal = len(campaign.battles) + (team is None) if battles is None else battles
        due = whole_number("--battles", goal, 0, MAX_BATTLES) - len(campaign.battles)
        players = load_bots(campaign, trusted=bool(bot)) if bot or due > 0 else []
        if team is not None:
            seat = team_number(campaign.setting().teams, team)
            campaign = orders.give_orders(campaign, seat, refit, bribe, prefers)
            if export:
                orders.export_team(campaign, seat, export)
        save_campaign(campaign, file, overwrite=begun)
        for _ in range(due):
            campaign = play_battle(campaign, players, budget)
            save_campaign(campaign, file, overwrite=True)
            if not as_json:
                _tell_last_battle(campaign)
    if as_json:
        say_json(campaign.model_dump(mode="json", exclude_defaults=True))
    else:
        _tell_standing(campaign, file)


def _tell_last_battle(campaign: "Campaign") -> None:
    from kq_env.arena.state import TEAM_NAMES
    from kq_env.rulesets.killquest.gear.prices import dollars

    report = campaign.battles[-1]
    result = f"{report.result} wins" if report.result in TEAM_NAMES else report.result
    say(f"Battle {len(campaign.battles)}: {result} after {report.rounds} rounds")
    for name, account in zip(TEAM_NAMES, report.accounts, strict=False):
        sums = {"bribe": account.bribe, "bounty": account.bounty, "treasure": account.treasure}
        notes = [f"fielded {dollars(account.worth)}", f"lost {len(account.dead)}"]
        notes += [f"{what} {dollars(cents)}" for what, cents in sums.items() if cents]
        purse = f"{'starts again with' if account.backing else 'has'} {dollars(account.purse)}"
        say(f"  {name}: {', '.join(notes)}; {purse}")


def _tell_standing(campaign: "Campaign", file: Path) -> None:
    from kq_env.arena.state import TEAM_NAMES
    from kq_env.rulesets.killquest.gear.prices import dollars

    results: list[str] = [report.result for report in campaign.battles]
    teams = list(zip(TEAM_NAMES, campaign.teams, strict=False))
    say(f"\n{file}: {campaign.scenario}, battles fought: {len(results)}")
    say_table(
        ["team", "bot", "won", "purse", "worth", "fighters"],
        (
            [
                name,
                team.bot,
                results.count(name),
                dollars(team.purse),
                dollars(team.worth),
                [each.name for each in team.fighters],
            ]
            for name, team in teams
        ),
    )
    for name, team in teams:
        if team.spent:
            say(f"{name} has paid {dollars(team.spent)} since the last battle")
        if team.store:
            say(f"{name} has in store: {', '.join(f'{what} ({dollars(cents)})' for what, cents in team.store.items())}")
