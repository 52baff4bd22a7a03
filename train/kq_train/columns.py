"""The network's three tables of scores: the fighter's own, one row for each enemy, and one for each teammate.

Each column has traits, such as its verb or how far it is. Columns with a trait in common share weights, so what is
learnt of one square or distance carries over to those like it.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from kq_env.arena.actions import ActionTable
from kq_env.arena.grid import RADIUS
from kq_env.arena.state import FOES, MOVES, NOBODY
from kq_train.squares import FARTHEST, MOST_WALLS, MOVE_X, MOVE_Y, kinds_of_square

DISTANCES = FARTHEST + 1
SIGHTINGS = (MOST_WALLS + 1) * DISTANCES
LANDMARKS = 3  # a square's distance from the middle of the map, in steps and in rings, and from the nearest teammate

Traits = NDArray[np.float64]  # [columns, traits]


class Columns:
    """Own: actions that name nobody, kinds of square, then landmarks. Enemy: sightings, then verbs. Teammate: verbs."""

    def __init__(self, actions: ActionTable) -> None:
        slots, verbs = np.array(actions.slots), np.array(actions.verbs)
        own, at_ally = slots == NOBODY, slots >= FOES
        at_enemy = ~own & ~at_ally
        enemy_verbs, enemy_column = np.unique(verbs[at_enemy], return_inverse=True)
        ally_verbs, ally_column = np.unique(verbs[at_ally], return_inverse=True)
        self.of_action = np.cumsum(own) - 1
        self.of_action[at_enemy], self.of_action[at_ally] = SIGHTINGS + enemy_column, ally_column

        kinds = kinds_of_square()
        self.of_square = own.sum() + kinds
        self.of_landmark = self.of_square.max() + 1 + DISTANCES * np.arange(LANDMARKS)

        beyond = np.tri(DISTANCES) - 0.5  # whether a distance is at least 0, at least 1, and so on
        walls = np.repeat(np.eye(MOST_WALLS + 1), DISTANCES, axis=0)
        distances = np.tile(beyond, (MOST_WALLS + 1, 1))
        sightings = np.hstack([walls, distances, distances * walls[:, :1]])
        self.own = _joined(_action_traits(verbs[own]), _alike(kinds.max() + 1), *[beyond] * LANDMARKS)
        self.enemy = _joined(sightings, _alike(len(enemy_verbs)))
        self.ally = _alike(max(1, len(ally_verbs)))


def _action_traits(verbs: NDArray[np.int64]) -> Traits:
    moves = np.zeros((len(verbs), RADIUS + 2))
    moves[:MOVES, :RADIUS] = (abs(MOVE_X) + abs(MOVE_Y))[:, None] > np.arange(RADIUS)
    moves[:MOVES, RADIUS:] = np.stack([MOVE_X, MOVE_Y], axis=1) / RADIUS
    shared, counts = np.unique(verbs, return_counts=True)
    return np.hstack([moves, verbs[:, None] == shared[counts > 1]])


def _alike(columns: Any) -> Traits:
    return np.zeros((columns, 1))


def _joined(*blocks: Traits) -> Traits:
    joined = np.zeros(np.sum([block.shape for block in blocks], axis=0))
    row = column = 0
    for block in blocks:
        joined[row : row + block.shape[0], column : column + block.shape[1]] = block
        row, column = row + block.shape[0], column + block.shape[1]
    return joined
