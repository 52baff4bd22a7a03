"""Inputs that say how the observed fighters stand to each other, which no one slot shows.

They let teammates spread their fire, and a thrower tell a crowd of enemies from a melee.
"""

import torch
from torch import Tensor

APART = 24  # squares: longer distances, and those to an empty slot, count as this
# The bound of each input, by name.
OF_ENEMY = {
    "nearest ally": APART,
    "allies nearer than me": 4,
    "allies on its square": 4,
    "allies within 2": 4,
    "allies within 5": 4,
    "enemies on its square": 6,
    "enemies within 2": 6,
    "farther than the nearest": APART,
    # Seats are dealt out among the first so many slots. Without that, teammates who see alike all pick one target.
    "dealt among those in sight": 1,
    "dealt among the nearest": 1,
    "dealt among two": 1,
    "dealt among three": 1,
}
OF_ALLY = {"distance": APART, "nearest enemy": APART, "enemies within 2": 6}

Places = tuple[Tensor, Tensor, Tensor]  # `present`, `dx` and `dy`, each [slots, fighters]


def _apart(these: Places, those: Places) -> Tensor:
    """[these slots, those slots, fighters]"""
    (here, x, y), (there, other_x, other_y) = these, those
    distance = (x[:, None] - other_x).abs() + (y[:, None] - other_y).abs()
    return (distance + APART * (1 - here[:, None] * there)).clamp(max=APART)


def _count(flags: Tensor, axis: int) -> Tensor:
    return flags.int().sum(axis, dtype=torch.int32)


def relations(enemies: Places, allies: Places, in_sight: Tensor, seat: Tensor) -> tuple[Tensor, Tensor]:
    """Bytes, [fighters, slots, inputs], for the enemies and for the teammates. `in_sight` is of the enemy slots."""
    across, among = _apart(enemies, allies), _apart(enemies, enemies)
    to_enemy, to_ally = ((x.abs() + y.abs() + APART * (1 - on)).clamp(max=APART) for on, x, y in (enemies, allies))
    slot, seen = torch.arange(len(to_enemy), device=seat.device)[:, None], _count(in_sight, 0).clamp(min=1)
    # onnxscript writes a broken graph if one tensor is clamped in two ways.
    pools = seen, _count(to_enemy == to_enemy[:1], 0), *(torch.where(seen < most, seen, most) for most in (2, 3))
    of_enemy = [
        across.amin(1),
        _count(across < to_enemy[:, None], 1),
        *(_count(across <= squares, 1) for squares in (0, 2, 5)),
        *(_count(among <= squares, 1) for squares in (0, 2)),
        to_enemy - to_enemy.amin(0),
        *((seat % pool == slot).int() for pool in pools),
    ]
    of_ally = [to_ally, across.amin(0), _count(across <= 2, 0)]
    return _by_fighter(of_enemy), _by_fighter(of_ally)


def _by_fighter(inputs: list[Tensor]) -> Tensor:
    return torch.stack(inputs).to(torch.int8).permute(2, 1, 0)
