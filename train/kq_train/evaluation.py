"""Score a policy on held-out games, against each opponent of a recipe's last stage."""

from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from kq_agents.match import ForfeitWatch, Match, Score
from kq_env.api.bots import Bot
from kq_env.api.team import TeamView
from kq_train.features import take
from kq_train.network import ActorCritic, deciders, fighter_rows, greatest
from kq_train.recipes import Plan

CURVE_SEED, CLOSING_SEED = 1, None  # the curve's games are not those of the closing evaluation, which are `kq play`'s
_WIDTH = 512  # games at once: a network costs much the same for a few fighters as for hundreds

Scores = dict[str, dict[str, Any]]  # by opponent


class Greedy:
    """A network in training, as a bot that plays as its exported file would."""

    def __init__(self, network: ActorCritic, vision: str) -> None:
        self.network, self.vision = network, vision

    @torch.no_grad()
    def act(self, team: TeamView) -> NDArray[np.int64]:
        slots, observed = deciders(fighter_rows(team.observe(vision=self.vision), self.network.device))
        features = self.network.extract(observed)
        logits, value, _ = self.network.logits(features)
        best = take(features.action, greatest(logits, features.chooser, value)[: len(slots)])
        actions = slots.new_zeros(len(team.records) * team.size).index_copy(0, slots, best)
        return actions.view(-1, team.size).cpu().numpy()


def evaluate(plan: Plan, policy: Bot, games: int, seed: int | None) -> Scores:
    stage, scores = plan.recipe.stages[-1], {}
    for name in dict.fromkeys(stage.opponents):
        match = Match(policy, plan.opponents[name], plan.home, seed, team=stage.team)
        score = Score.of(ForfeitWatch()(match.play(range(games), _WIDTH), ("The policy", name)))
        counts = {"wins": score.wins, "losses": score.losses, "draws": score.draws}
        scores[name] = counts | {"rate": score.rate, "interval": list(score.interval)}
    return scores
