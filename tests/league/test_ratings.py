import itertools

import numpy as np
import pytest

from kq_agents.league import ratings
from kq_agents.league.ratings import rate

PLANTED = {"hunter": 1000, "ambusher": 950, "random": 600, "strong": 1200, "weak": 850}
ANCHORS = ["hunter", "ambusher", "random"]


def season(rng, seeds, names=PLANTED):
    """Points by seed, drawn from the model itself."""
    chance = {(a, b): 1 / (1 + 10 ** ((PLANTED[b] - PLANTED[a]) / 400)) for a, b in itertools.combinations(names, 2)}
    return {pair: rng.binomial(2, each, seeds).astype(float) for pair, each in chance.items()}


def test_odds_of_ten_to_one_are_400_points():
    points = np.repeat([2.0, 0.0], [10_000, 1000])
    rated = rate(["a", "b"], ["a"], {("b", "a"): points})
    assert rated["a"] == (1000, 1000, 1000)
    assert rated["b"].rating == pytest.approx(1400, abs=0.1)


def test_intervals_hold_planted_ratings_about_95_times_in_100(monkeypatch):
    monkeypatch.setattr(ratings, "REPLICATES", 200)
    rng = np.random.default_rng(0)
    held = [
        low <= PLANTED[name] <= high
        for _ in range(80)
        for name, (_, low, high) in rate(list(PLANTED), ANCHORS, season(rng, 200)).items()
        if name != "hunter"
    ]
    assert 0.90 <= np.mean(held) <= 0.99


def test_games_that_share_a_seed_count_as_one_piece_of_evidence():
    swept, split = (rate(["a", "b"], ["a"], {("a", "b"): np.tile(each, 200)})["b"] for each in ([0.0, 2], [1.0, 1]))
    assert swept.rating == split.rating == pytest.approx(1000)
    assert swept.high - swept.low == pytest.approx(2 * 1.96 * 400 / np.log(10) / 10, rel=0.1)
    assert split.high - split.low < 10


def test_a_newcomer_moves_nobody():
    points = season(np.random.default_rng(1), 100)
    few = {pair: each for pair, each in points.items() if "strong" not in pair}
    points["hunter", "strong"] = np.ones(500)  # even one with more games than anyone else
    before, after = rate([*ANCHORS, "weak"], ANCHORS, few), rate(list(PLANTED), ANCHORS, points)
    assert before == {name: after[name] for name in before}


def test_a_clean_sweep_has_a_finite_rating_and_a_wide_interval():
    sweep = {pair: np.full(1000, 2.0) for pair in itertools.combinations(["best", "hunter", "ambusher", "random"], 2)}
    rated = rate(["best", *ANCHORS], ANCHORS, sweep)
    assert rated["best"].rating > 1000 > rated["ambusher"].rating > rated["random"].rating
    assert np.isfinite(list(rated.values())).all()
    assert rated["best"].high - rated["best"].low > 400
