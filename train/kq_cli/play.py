"""`kq play`: narrate one game, or score many."""

import sys
from collections import Counter
from collections.abc import Iterable
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated

import typer

from kq_cli.options import ANY_BOT, CoresOption, JsonOption, ScenarioOption
from kq_cli.terminal import progress_bar, say, say_json


def command(
    a: Annotated[str, typer.Argument(help=f"A bot: {ANY_BOT}.")],
    b: Annotated[str | None, typer.Argument(help="Its opponent. A task brings its own.")] = None,
    scenario: ScenarioOption = "skirmish",
    games: Annotated[int, typer.Option(help="One is narrated. Of more, the bots take each seat in turn.")] = 1,
    team: Annotated[str | None, typer.Option(help="Keep the first bot on this team, such as red in a mission.")] = None,
    seed: Annotated[int | None, typer.Option(help="Chooses the games. [default: 0, but secret with a URL]")] = None,
    replay: Annotated[Path | None, typer.Option(help="Save the first game to this new file, for `kq view`.")] = None,
    cores: CoresOption = None,
    as_json: JsonOption = False,
) -> None:
    """Narrate a game between two bots, or score many."""
    from kq_agents.commentary import Commentary
    from kq_agents.match import MAX_GAMES, A, B, ForfeitWatch, Match, Result, Score, opponent_name
    from kq_agents.sharing import play_shared
    from kq_agents.typed import load_typed
    from kq_agents.workers import checked_cores
    from kq_env.api.engine import whole_number
    from kq_env.api.tasks import find_task
    from kq_env.errors import KillQuestError
    from kq_env.replay import record, save_replay
    from kq_env.scenarios.files import check_writable

    numbers, cores = range(whole_number("--games", games, 1, MAX_GAMES)), checked_cores(cores)
    if replay and replay.exists():
        raise KillQuestError(f"{replay}: already exists, and is left as it is")
    if replay:
        check_writable(replay)
    task = find_task(scenario)
    setting, ruleset = task.scenario, task.scenario.ruleset
    with redirect_stdout(sys.stderr if as_json else sys.stdout):  # what a bot prints must not mix with JSON
        match = Match(load_typed(a, ruleset), None if b is None else load_typed(b, ruleset), task, seed, team=team)
        b = opponent_name(task) if b is None else b
        players = [(a, b)[side] for side in match.seating(0)]
        commentary = Commentary(setting, players, say if games == 1 and not as_json else lambda line: None)
        (first,) = match.play(numbers[:1], watch=commentary.watch)
        commentary.close(first)
        if replay:
            save_replay(record(setting, first.seed, commentary.declarations, players), replay)
        winners, endings, watch = Counter[int | None](), Counter[str](), ForfeitWatch()

        def count(results: Iterable[Result]) -> None:
            for result in watch(results, (a, b)):
                winners[result.winner] += 1
                endings[result.ending] += 1
                advance(1)

        with progress_bar("Playing", games) as advance:
            count([first])
            play_shared(match, numbers[1:], cores, count)
    score = Score(winners[A], winners[B], winners[None])
    low, high = score.interval
    if as_json:
        rules = {"name": ruleset.name, "version": ruleset.version}
        terms: dict[str, object] = {"a": a, "b": b, "scenario": setting.name, "rules": rules}
        tally = {"games": games, **score._asdict(), "undecided": endings["undecided"], "forfeits": endings["forfeit"]}
        seat = None if match.team is None else setting.teams[match.team]
        terms |= {"task_version": task.version, "seed": match.seed, "team": seat}
        say_json({**terms, **tally, "rate": score.rate, "interval": [low, high]})
    elif games > 1:
        say(f"{a} against {b} on {setting.name}: {score.wins} won, {score.losses} lost, {score.draws} drawn")
        say(f"{a} won {score.rate:.1%} of {games} games (95% interval {low:.1%} to {high:.1%})")
        if endings["undecided"]:
            say(f"Undecided at the last round, and counted as drawn: {endings['undecided']}")
        if endings["forfeit"]:
            say(f"Ended by forfeit: {endings['forfeit']}")
        if games % 2 and match.team is None:
            say("The count is odd, so the bots did not have each seat equally often.")
    if match.remote and seed is None and not as_json:
        say(f"The seed was secret. To repeat: --seed {match.seed}")
