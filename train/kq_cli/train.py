"""`kq train`: train a policy by a recipe, and score it on unseen games."""

import contextlib
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from kq_cli.options import JsonOption
from kq_cli.terminal import inert, say, say_json

if TYPE_CHECKING:
    from kq_train.recipes import Recipe

LIVE_POINTS = 4  # of the run's history, over which the live win rate is taken
PLAIN_LINES = 20  # of progress, where there is no terminal to draw a bar on


def command(
    recipe: Annotated[str, typer.Argument(help="A name (see `kq list recipes`) or a TOML file.")] = "skirmish",
    scenario: Annotated[
        list[str] | None, typer.Option(help="A scenario, a task or a TOML file; repeat for several.")
    ] = None,
    opponent: Annotated[
        list[str] | None, typer.Option(help="A bot's name or an .onnx file; repeat for several.")
    ] = None,
    minutes: Annotated[float | None, typer.Option(help="Of training, for each seed.")] = None,
    samples: Annotated[int | None, typer.Option(help="In place of minutes: a seed then repeats exactly.")] = None,
    team: Annotated[str | None, typer.Option(help="Train and evaluate only this team, such as red.")] = None,
    reward: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=WEIGHT", help="Such as win=1,kills=0.1; replaces the whole reward."),
    ] = None,
    reward_sharing: Annotated[float | None, typer.Option(help="From 0, each fighter's own, to 1, the team's.")] = None,
    vision: Annotated[str | None, typer.Option(help="team, or own: only the enemies that a fighter sees.")] = None,
    init: Annotated[
        str | None, typer.Option(help="Start from a run's folder, an .onnx file, or a bot such as champion.")
    ] = None,
    blind: Annotated[
        bool, typer.Option("--blind", help="Show the policy only the clock, its seat and its mask.")
    ] = False,
    seed: Annotated[int, typer.Option(min=0, max=2**32)] = 0,
    seeds: Annotated[int, typer.Option(min=1, max=1000, help="How many seeds to train, from --seed up.")] = 1,
    out: Annotated[Path | None, typer.Option(help="[default: a new folder under runs/]")] = None,
    device: Annotated[str, typer.Option(help="For torch: cpu, cuda, cuda:1...")] = "cpu",
    ray: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Train the seeds on this Ray cluster.")] = None,
    as_json: JsonOption = False,
) -> None:
    """Train a team policy and write policy.onnx. Options override the recipe. Run it again to resume."""
    import kq_train
    from kq_train.recipes import load_plan

    kq_train.require()
    plan = load_plan(
        recipe,
        scenarios=scenario or (),
        opponents=opponent or (),
        minutes=minutes,
        samples=samples,
        team=team,
        reward=_weights(reward) if reward else None,
        reward_sharing=reward_sharing,
        vision=vision,
        init=init,
        blind=blind,
    )

    from kq_train.checkpoints import POLICY
    from kq_train.runs import default_folder
    from kq_train.training import seed_folder, train, train_seeds

    numbers = range(seed, seed + seeds)
    folder = out or default_folder(plan, numbers)
    try:
        with _progress(str(folder), plan.recipe) as watch:
            if seeds == 1 and ray is None:
                results = {folder: train(plan, folder, seed, device, watch)}
            else:
                runs = train_seeds(plan, folder, numbers, device, watch, ray)
                results = {seed_folder(folder, result["seed"]): result for result in runs}
    except KeyboardInterrupt:
        print(inert(f"Stopped. The same command resumes the run in {folder}."), file=sys.stderr)
        raise typer.Exit(130) from None
    for place, result in results.items():
        del result["history"]
        result["policy"] = str(place / POLICY)
    if as_json:
        say_json(results.get(folder) or {"runs": list(results.values())})
        return
    for result in results.values():
        say("{policy}: {samples:,} samples in {seconds:.0f} s ({samples_per_second:,.0f} a second)".format_map(result))
        seat = f" as {result['team']}" if result.get("team") else ""
        for name, score in result["scores"].items():
            games, (low, high) = score["wins"] + score["losses"] + score["draws"], score["interval"]
            say(
                f"  won {score['rate']:.1%} of {games:,} unseen {result['scenario']} games{seat} against {name}"
                f" (95% interval {low:.1%} to {high:.1%})"
            )
    say(f"Learning curve: {folder / 'curve.png'}")


def _weights(typed: list[str]) -> dict[str, float]:
    from kq_env.errors import KillQuestError

    weights = {}
    for pair in filter(str.strip, ",".join(typed).split(",")):
        name, _, weight = pair.partition("=")
        try:
            weights[name.strip()] = float(weight)
        except ValueError:
            raise KillQuestError(f"--reward: {pair!r} is not NAME=WEIGHT, such as kills=0.1") from None
    if not weights:
        raise KillQuestError("--reward: give a NAME=WEIGHT, such as win=1")
    return weights


@contextlib.contextmanager
def _progress(label: str, recipe: "Recipe") -> Iterator[Callable[[Any], None]]:
    """A bar on stderr with the live win rate; in a log, a line now and then."""
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn

    from kq_train.checkpoints import win_rates

    console, last_line = Console(stderr=True), -1
    columns = (
        TextColumn("{task.fields[label]}", markup=False),
        BarColumn(20),
        TextColumn("{task.description}", markup=False),
    )
    with Progress(
        *columns, console=console, transient=True, redirect_stdout=False, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task("starting", total=1, label=inert(label))

        def watch(history: Any) -> None:
            nonlocal last_line
            now, since = history[-1], history[-LIVE_POINTS - 1 :][0]
            rates = ", ".join(f"{rate:.0%} against {name}" for name, rate in win_rates(since, now).items())
            done = recipe.share_done(now)
            status = f"{recipe.spent(now):,.0f} of {recipe.total:,.0f} {'samples' if recipe.samples else 's'}"
            status += f", winning {rates}" if rates else ""
            status = inert(status if done < 1 else "exporting and evaluating")
            bar.update(task, completed=done, description=status)
            if not console.is_terminal and last_line != (last_line := int(done * PLAIN_LINES)):
                print(f"{inert(label)}: {status}", file=sys.stderr, flush=True)

        yield watch
