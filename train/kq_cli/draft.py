"""`kq draft`: search for a strong team."""

import contextlib
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kq_cli.options import ANY_BOT, CoresOption, JsonOption, ScenarioOption
from kq_cli.terminal import progress_bar, say, say_json

if TYPE_CHECKING:
    from kq_agents.draft.checkpoint import Checkpoint


def command(
    funds: Annotated[int | None, typer.Option(help="Dollars, for every team. [default: the scenario's]")] = None,
    out: Annotated[Path | None, typer.Option(help="A new TOML file. [default: draft-FUNDS.toml]")] = None,
    scenario: ScenarioOption = "skirmish",
    team: Annotated[str, typer.Option(help="The scenario's team to draft.")] = "red",
    bot: Annotated[str, typer.Option(help=f"Plays every side: {ANY_BOT}.")] = "hunter",
    against: Annotated[list[str] | None, typer.Option(metavar="ROSTER", help="A team to prepare for too.")] = None,
    budget: Annotated[int, typer.Option(help="Battles for the search.")] = 200_000,
    games: Annotated[int, typer.Option(help="Unseen battles for each win rate reported.")] = 2000,
    seed: Annotated[int, typer.Option(help="The same seed and options give the same team.")] = 0,
    force: Annotated[bool, typer.Option("--force", help="Replace the file if it exists.")] = False,
    cores: CoresOption = None,
    as_json: JsonOption = False,
) -> None:
    """Search for a strong legal KILLQUEST roster, and write it as TOML."""
    from kq_agents.draft import draft, trial
    from kq_agents.draft.checkpoint import Checkpoint
    from kq_agents.match import MAX_GAMES
    from kq_agents.typed import load_typed
    from kq_env.api.engine import whole_number
    from kq_env.errors import KillQuestError
    from kq_env.handler.battles import on_terms, spec_of
    from kq_env.handler.rosters import load_team, roster_text

    setting = on_terms(scenario, funds=funds)
    spec, ruleset = spec_of(setting), setting.ruleset
    path = out or Path(f"draft-{spec.funds}.toml")
    if path.is_file() and not force:
        raise KillQuestError(f"{path}: already exists, and is left as it is; choose another --out, or give --force")
    whole_number("--games", games, 1, MAX_GAMES // 2)
    player, rivals = load_typed(bot, ruleset), {name: load_team(name, spec) for name in against or ()}
    checkpoint = Checkpoint(path, force)
    with _never_lost(checkpoint):
        with progress_bar("Drafting", budget) as advance:
            roster = draft(
                None,
                setting,
                against=[*rivals.values()],
                bot=player,
                budget=budget,
                seed=seed,
                team=team,
                progress=advance,
                so_far=checkpoint.try_to_save,
                cores=cores,
            )
        checkpoint.save(roster)
        if not as_json:
            say(roster_text(roster))
        records = {
            name: trial(roster, setting, against=rival, bot=player, games=games, seed=seed, team=team, cores=cores)
            for name, rival in {f"{setting.name}'s own teams": None, **rivals}.items()
        }
    if as_json:
        terms = {"scenario": setting.name, "rules": {"name": ruleset.name, "version": ruleset.version}, "bot": bot}
        results = [
            {"against": name, **score._asdict(), "rate": score.rate, "interval": score.interval}
            for name, score in records.items()
        ]
        search = {"funds": spec.funds, "budget": budget, "seed": seed, "games": games}
        say_json({"file": str(path), **terms, **search, "fighters": ruleset.sheet(roster), "results": results})
        return
    for name, score in records.items():
        low, high = score.interval
        say(f"Against {name}: won {score.rate:.1%} of {games} unseen games (95% interval {low:.1%} to {high:.1%})")
    say(f"Written to {path}")


@contextlib.contextmanager
def _never_lost(checkpoint: "Checkpoint") -> Iterator[None]:
    """After Ctrl-C or an error, say where the best team is, or print it if it could not be saved."""
    from kq_env.handler.rosters import roster_text

    try:
        yield
    except BaseException as error:
        if checkpoint.best and not checkpoint.saved:
            checkpoint.try_to_save(checkpoint.best)
        with contextlib.redirect_stdout(sys.stderr):
            if checkpoint.saved:
                say(f"Stopped. The best team so far is in {checkpoint.path}")
            elif checkpoint.best:
                say(f"# {checkpoint.path} could not be written, so here is the best team so far.")
                say(roster_text(checkpoint.best))
            elif isinstance(error, KeyboardInterrupt):
                say("Stopped before the first generation was judged, so nothing was written.")
        raise
