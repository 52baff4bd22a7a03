"""What the compiled bots share."""

from collections.abc import Callable
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from kq_env.api.team import TeamView
from kq_env.arena.dice import Dice, seed_dice
from kq_env.arena.state import World
from kq_env.native import rule


class Scripted:
    """`decide(views, actions)` is a kernel. It finds `actions` all set to waiting."""

    decide: ClassVar[Callable[..., Any]]
    version = 1
    stateless, redraws = True, 16  # see `protocol.lending`

    def act(self, team: TeamView) -> NDArray[np.int64]:
        actions = np.zeros((len(team.records), team.size), np.int64)
        team.ruleset.kernel(type(self).decide, team.compiled).run(team.records, actions)
        return actions


@rule
def seed_bot_dice(dice: Dice, view: World) -> None:
    """Give a bot dice of its own for this step."""
    seed_dice(dice, view.luck, view.round * 4 + view.step)
