"""Ablations: a bot with some of its actions masked out, to measure what they are worth."""

import re

import numpy as np
from numpy.typing import NDArray

from kq_env.api.bots import BotSpec, load_bot
from kq_env.api.team import TeamView
from kq_env.arena.state import MAX_ACTIONS

MOVING = "move_|run_|charge_|dive_|climb_"
# The actions without which each mission should be out of reach.
MECHANICS = {
    "breach": "unlock_|attack_lock_|attack_wall_|shoot_distant_lock_",
    "heist": "unlock_safe|crack_safe|attack_floor_|shoot_safe|shoot_distant_safe",
    "crossing": "throw_smoke_",
    "siege": "throw_explosive_",
    "blackout": "throw_flare_",
    "triage": "treat_",
}


class Without:
    """A bot that is never offered some actions.

    Args:
        bot: Any bot.
        actions: A regular expression. An action whose name starts with a match is masked out.
    """

    def __init__(self, bot: BotSpec, actions: str) -> None:
        self.bot, self.actions = load_bot(bot), re.compile(actions)

    def act(self, team: TeamView) -> NDArray[np.int64]:
        barred = np.zeros(MAX_ACTIONS, np.bool_)
        barred[1 : len(team.ruleset.actions)] = [
            bool(self.actions.match(name)) for name in team.ruleset.actions.names[1:]
        ]
        records = team.records.view(np.dtype((np.void, team.records.itemsize))).copy().view(team.records.dtype)
        records["choices"]["legal"] &= ~np.packbits(barred, bitorder="little").view(np.uint32)
        actions = np.asarray(self.bot.act(team._replace(records=records)), np.int64)
        return np.where(barred[actions], 0, actions)
