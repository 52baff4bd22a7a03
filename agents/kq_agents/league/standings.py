"""A league's results as plain data. This is `results.json`, and the other reports are made from it."""

import importlib.metadata
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from kq_agents.league.entrants import Entrant
from kq_agents.league.fixtures import Terms
from kq_agents.league.ratings import rate
from kq_agents.match import A, B, Result, Score

FORMAT, VERSION = "killquest-league", 1
_POINTS = {A: 1.0, B: 0.0, None: 0.5}

Games = Mapping[tuple[str, str], Sequence[Result]]  # each pairing's, in order
Standings = dict[str, Any]


def standings(terms: Terms, entrants: Sequence[Entrant], anchors: Sequence[str], games: Games) -> Standings:
    points = {
        pair: np.array([_POINTS[result.winner] for result in results]).reshape(-1, 2).sum(axis=1)
        for pair, results in games.items()
    }
    ratings = rate([entrant.name for entrant in entrants], anchors, points)
    ranked = sorted(entrants, key=lambda entrant: (-ratings[entrant.name].rating, entrant.name))
    forfeits = _forfeits(games)
    ruleset = terms.scenario.ruleset
    return {
        "format": FORMAT,
        "version": VERSION,
        "killquest": importlib.metadata.version("killquest"),
        "rules": {"name": ruleset.name, "version": ruleset.version, "fingerprint": terms.fingerprint},
        "scenario": terms.scenario.name,
        "seed": terms.seed,
        "deadline": terms.deadline,
        "anchors": list(anchors),
        "bots": [
            {
                "name": name,
                **{key: round(value, 1) for key, value in ratings[name]._asdict().items()},
                "forfeits": sum(row["games"] for row in forfeits if row["bot"] == name),
                **identity._asdict(),
            }
            for name, _, identity, _ in ranked
        ],
        "pairings": [_pairing(a.name, b.name, games) for a in ranked for b in ranked if a is not b],
        "forfeits": forfeits,
    }


def _pairing(a: str, b: str, games: Games) -> dict[str, Any]:
    if (a, b) in games:
        score = Score.of(games[a, b])
    else:
        losses, wins, draws = Score.of(games[b, a])
        score = Score(wins, losses, draws)
    low, high = score.interval
    rates = {"rate": round(score.rate, 4), "low": round(low, 4), "high": round(high, 4)}
    return {"bot": a, "opponent": b, "games": score.games, **score._asdict(), **rates}


def _forfeits(games: Games) -> list[dict[str, Any]]:
    counts = Counter(
        (pair[side], pair[1 - side], reason)
        for pair, results in games.items()
        for result in results
        for side, reason in enumerate(result.forfeits)
        if reason
    )
    return [
        {"bot": bot, "opponent": opponent, "reason": reason, "games": count}
        for (bot, opponent, reason), count in sorted(counts.items())
    ]
