"""Bradley-Terry ratings on a scale that the anchors fix.

The anchors are rated by their games among themselves, and every other bot by its games against them. So neither a
rating nor its interval depends on who else entered.
"""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kq_agents.match import CONFIDENCE

BASE = 1000.0  # the first anchor's rating
SCALE = 400 / math.log(10)  # Elo's: 400 points are odds of ten to one
REPLICATES = 1000
PRIOR = 0.5  # of a win and of a loss in each pairing, so that a clean sweep has a finite rating

Floats = NDArray[np.float64]


class Rating(NamedTuple):
    rating: float
    low: float
    high: float


def rate(names: Sequence[str], anchors: Sequence[str], points: Mapping[tuple[str, str], Floats]) -> dict[str, Rating]:
    """`points[a, b]` has what `a` took from each seed's two games, 0 to 2. A pairing is given once, in either order."""
    tallies = _tallies(points)
    count = len(anchors)
    wins = np.zeros((REPLICATES + 1, count + 1, count + 1))
    for row, a in enumerate(anchors):
        for column, b in enumerate(anchors):
            wins[:, row, column] = tallies[a, b] if a != b else 0
    fixed = _fit(wins[:, :count, :count], np.zeros((REPLICATES + 1, 1)))
    strengths = dict(zip(anchors, fixed.T, strict=True))
    for name in names:
        if name not in anchors:
            for column, anchor in enumerate(anchors):
                wins[:, count, column], wins[:, column, count] = tallies[name, anchor], tallies[anchor, name]
            strengths[name] = _fit(wins, fixed)[:, count]
    tails = [(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2]
    ratings = {name: BASE + SCALE * strength for name, strength in strengths.items()}
    return {name: Rating(float(each[0]), *np.quantile(each[1:], tails).tolist()) for name, each in ratings.items()}


def _tallies(points: Mapping[tuple[str, str], Floats]) -> dict[tuple[str, str], Floats]:
    """Each bot's points against each other: as played, and then in each replicate of a Bayesian bootstrap.

    It is seeds that are reweighted, alike in every pairing, because games that share a seed are not independent.
    """
    sides = {**points, **{(b, a): 2 - each for (a, b), each in points.items()}}
    tallies = {pair: np.full(REPLICATES + 1, each.sum() + PRIOR) for pair, each in sides.items()}
    seeds = max(map(len, points.values()), default=0)
    for replicate in range(1, REPLICATES + 1):
        rng = np.random.default_rng(replicate)
        priors, weights = rng.gamma(PRIOR, size=2) + 1e-9, rng.exponential(size=seeds)
        for (a, b), each in sides.items():
            tallies[a, b][replicate] = weights[: len(each)] @ each + priors[int(a < b)]
    return tallies


def _fit(wins: Floats, fixed: Floats) -> Floats:
    """Newton's method: the likeliest log-strengths for [replicates, bots, bots] of wins, given the first few."""
    known, bots = fixed.shape[1], wins.shape[1]
    games = wins + wins.transpose(0, 2, 1)
    strengths = np.pad(fixed, ((0, 0), (0, bots - known)))
    for _ in range(200):
        chance = 1 / (1 + np.exp(strengths[:, None, :] - strengths[:, :, None]))
        slope = (wins - games * chance).sum(axis=2)
        spread = games * chance * chance.transpose(0, 2, 1)
        curvature = np.eye(bots) * spread.sum(axis=2, keepdims=True) - spread
        step = np.linalg.solve(curvature[:, known:, known:], slope[:, known:, None])[..., 0]
        longest = np.abs(step).max(axis=1, keepdims=True, initial=0)
        strengths[:, known:] += step / np.maximum(1, longest)  # a full step from far away overshoots
        if longest.max() < 1e-6:
            break
    return strengths
