"""`random`: any legal action."""

from collections.abc import Sequence
from typing import Any

from kq_agents.scripted.base import Scripted, seed_bot_dice
from kq_env.arena.actions import any_legal
from kq_env.arena.dice import Dice
from kq_env.arena.state import World
from kq_env.native import scratch


def choose_at_random(views: Sequence[World], actions: Any) -> None:
    dice = scratch(Dice)
    for index in range(len(views)):
        view = views[index]
        seed_bot_dice(dice, view)
        for column in range(actions.shape[1]):
            actions[index, column] = any_legal(view.choices[view.first[view.team] + column], dice)


class Random(Scripted):
    decide = choose_at_random
