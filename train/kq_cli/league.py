"""`kq league`: a round robin with ratings and a report."""

from pathlib import Path
from typing import Annotated

import typer

from kq_cli.options import ANY_BOT, CoresOption, JsonOption, ScenarioOption
from kq_cli.terminal import progress_bar, say, say_json, say_table


def command(
    bots: Annotated[list[str] | None, typer.Argument(help=f"Each is {ANY_BOT}. The scripted bots always play.")] = None,
    scenario: ScenarioOption = "skirmish",
    games: Annotated[int, typer.Option(help="In each pairing; an even number.")] = 2000,
    limit: Annotated[list[str] | None, typer.Option(metavar="BOT=GAMES", help="Fewer games for a slow bot.")] = None,
    seed: Annotated[int | None, typer.Option(help="Chooses the games. [default: 0, but secret for a URL's]")] = None,
    out: Annotated[Path | None, typer.Option(help="[default: runs/league-SCENARIO-SEED]")] = None,
    deadline: Annotated[float, typer.Option(help="Seconds for each answer of a Python bot or a URL.")] = 5.0,
    anchor: Annotated[list[str] | None, typer.Option(metavar="BOT", help="Fix the scale by these instead.")] = None,
    ray: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Play on this Ray cluster.")] = None,
    cores: CoresOption = None,
    as_json: JsonOption = False,
) -> None:
    """Rate bots in a round robin. Run it again to resume, or to add bots."""
    from kq_agents.league import run_league
    from kq_agents.league.season import MAX_GAMES
    from kq_env.api.tasks import find_task
    from kq_env.errors import KillQuestError

    limits = {}
    for each in limit or ():
        name, _, most = each.rpartition("=")
        if not name or not most.isdecimal() or len(most) > len(str(MAX_GAMES)):
            raise KillQuestError(f"--limit must read BOT=GAMES, with at most {MAX_GAMES} games, not {each!r:.80}")
        limits[name] = int(most)
    task = find_task(scenario)
    folder = out or Path("runs", f"league-{Path(task.scenario.name).stem}-{seed or 0}")
    with progress_bar("Playing") as advance:
        table = run_league(
            bots or (),
            folder,
            task,
            games,
            seed,
            limits=limits,
            anchors=anchor or (),
            deadline=deadline,
            ray=ray,
            cores=cores,
            progress=advance,
        )
    if as_json:
        say_json(table)
        return
    ranked = list(enumerate(table["bots"], 1))
    say_table(
        ["", "bot", "rating", "95% interval", "play", "forfeits"],
        (
            [
                rank,
                bot["name"],
                round(bot["rating"]),
                f"{bot['low']:.0f} to {bot['high']:.0f}",
                bot["play"],
                bot["forfeits"],
            ]
            for rank, bot in ranked
        ),
    )
    cells = {(each["bot"], each["opponent"]): "{wins}/{draws}/{losses}".format_map(each) for each in table["pairings"]}
    say("\nWon/drawn/lost by the bot in each row:")
    say_table(
        ["", "bot", *(f"v {rank}" for rank, _ in ranked)],
        ([rank, a["name"], *(cells.get((a["name"], b["name"]), "-") for _, b in ranked)] for rank, a in ranked),
    )
    say(f"\nReport: {folder / 'report.html'}")
