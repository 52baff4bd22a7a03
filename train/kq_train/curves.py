"""Learning curves, as a picture and in marl-eval's JSON layout. They show training games, where actions are sampled."""

import io
import itertools
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from kq_train.recipes import Plan
from kq_train.runs import Point, win_rates

PICTURE_POINTS, MARL_EVAL_STEPS = 50, 20


def picture(plan: Plan, histories: Sequence[Sequence[Point]]) -> bytes:
    """A PNG with a colour for each opponent and a line for each seed."""
    figure = Figure(figsize=(7, 4), dpi=120, layout="constrained")
    axes = figure.subplots()
    opponents = dict.fromkeys(name for history in histories for name in history[-1].games)
    keys = {}
    for history in histories:
        stride = -(-len(history) // PICTURE_POINTS)
        kept = [history[0], *history[:0:-stride][::-1]]
        spans = [(until.seconds / 60, win_rates(since, until)) for since, until in itertools.pairwise(kept)]
        for colour, name in enumerate(opponents):
            played = np.reshape([(minutes, rates[name]) for minutes, rates in spans if name in rates], (-1, 2))
            (keys[name],) = axes.plot(*played.T, color=f"C{colour}", linewidth=1.3)
    axes.set(xlabel="minutes of training", ylabel="games won", xlim=(0, None), ylim=(0, 1))
    axes.set_title(plan.home.name + (f", {len(histories)} seeds" if len(histories) > 1 else ""), parse_math=False)
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(alpha=0.3)
    for label in axes.legend(keys.values(), [f"against {name}" for name in keys], loc="lower right").get_texts():
        label.set_parse_math(False)
    data = io.BytesIO()
    figure.savefig(data, format="png")
    return data.getvalue()


def marl_eval(plan: Plan, results: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
    """Win rates against the last stage's first opponent. marl-eval needs the same steps in every run."""
    opponent = plan.recipe.stages[-1].opponents[0]
    histories = [[Point(*each) for each in result["history"]] for result in results]
    steps = np.linspace(0, min(history[-1].samples for history in histories), MARL_EVAL_STEPS + 1)
    runs = {}
    for result, history in zip(results, histories, strict=True):
        samples = [point.samples for point in history]
        wins = np.diff(np.interp(steps, samples, [point.wins.get(opponent, 0) for point in history]))
        games = np.diff(np.interp(steps, samples, [point.games.get(opponent, 0) for point in history]))
        played = games > 0  # a span with no game against this opponent takes the rates either side of it
        rates = np.interp(steps[1:], steps[1:][played], wins[played] / games[played]) if played.any() else wins
        runs[f"seed_{result['seed']}"] = {
            f"step_{number}": {"step_count": int(steps[number]), "win_rate": [float(rate)]}
            for number, rate in enumerate(np.clip(rates, 0, 1), 1)  # rounding can overshoot
        } | {"absolute_metrics": {"win_rate": [result["scores"][opponent]["rate"]]}}
    return {"killquest": {plan.home.name: {f"maskable_ppo_{plan.name}": runs}}}
