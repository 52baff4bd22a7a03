"""Learning curves from the held-out evaluations, as a picture and in marl-eval's JSON layout."""

import io
from collections.abc import Mapping, Sequence
from typing import Any

from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, PercentFormatter

from kq_train.recipes import Plan


def _curve(result: Mapping[str, Any], opponent: str) -> dict[int, float]:
    """Win rates by sample count. A run that finished in format 1 has none."""
    return {point["samples"]: point["scores"][opponent]["rate"] for point in result.get("evaluations", ())}


def picture(plan: Plan, results: Sequence[Mapping[str, Any]]) -> bytes:
    """A PNG with a colour for each opponent and a line for each seed. A star marks each closing evaluation."""
    figure = Figure(figsize=(7, 4), dpi=120, layout="constrained")
    axes = figure.subplots()
    keys = {}
    for result in results:
        for colour, (name, score) in enumerate(result["scores"].items()):
            curve = _curve(result, name)
            (keys[name],) = axes.plot(list(curve), list(curve.values()), ".-", color=f"C{colour}", linewidth=1.3)
            axes.plot(result["samples"], score["rate"], "*", color=f"C{colour}", markersize=10)
    axes.set(xlabel="samples", ylabel="held-out games won", xlim=(0, None), ylim=(0, 1))
    axes.set_title(plan.title + (f", {len(results)} seeds" if len(results) > 1 else ""), parse_math=False)
    axes.xaxis.set_major_formatter(EngFormatter())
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
    curves = [_curve(result, opponent) for result in results]
    steps = [count for count in curves[0] if all(count in curve for curve in curves)]
    runs = {
        f"seed_{result['seed']}": {
            f"step_{number}": {"step_count": count, "win_rate": [curve[count]]} for number, count in enumerate(steps, 1)
        }
        | {"absolute_metrics": {"win_rate": [result["scores"][opponent]["rate"]]}}
        for result, curve in zip(results, curves, strict=True)
    }
    return {"killquest": {plan.title: {f"maskable_ppo_{plan.name}": runs}}}
