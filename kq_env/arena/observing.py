"""Turn a team's view into one fighter's observation."""

from typing import Any

import numpy as np

from kq_env.arena import hooks
from kq_env.arena.fire import rounds_until_fire
from kq_env.arena.grid import ALLY, ENEMY, RADIUS, REMEMBERED, STRIDE, distance, x_of, y_of
from kq_env.arena.layout import LATE, LONG_AGO, Observation
from kq_env.arena.state import ALIVE, UNSEEN, Choices, World, has_bit, seats
from kq_env.native import copy_run, fill, rule, wipe

CROP = 2 * RADIUS + 1
PLANES = ("edges", "floor", "marks", "contents")
_CONTENTS = PLANES.index("contents")
_BITS_AS_BYTES = np.unpackbits(np.arange(256, dtype=np.uint8), bitorder="little").astype(np.int8)


@rule
def observe(view: World, me: int, grid: Any, out: Observation, mask: Any) -> None:
    """Write all three parts. The fallen get zeros, and a mask that allows only waiting."""
    _write_mask(view.choices[me], mask)
    wipe(out)
    if view.fighters[me].status == ALIVE:
        _crop(view, me, grid)
        _describe(view, me, out)
    else:
        fill(grid, 0, CROP, 0)


@rule
def _write_mask(choices: Choices, mask: Any) -> None:
    whole = len(mask) >> 3
    for byte in range(whole):
        copy_run(mask, byte * 8, _BITS_AS_BYTES, (choices.legal[byte >> 2] >> 8 * (byte & 3) & 255) * 8, 8)
    for action in range(whole * 8, len(mask)):
        mask[action] = choices.legal[action >> 5] >> (action & 31) & 1


@rule
def _crop(view: World, me: int, grid: Any) -> None:
    centre = view.fighters[me].square
    for row in range(CROP):
        copy_run(grid, row * CROP, view.squares, centre + (row - RADIUS) * STRIDE - RADIUS, CROP)
    for seat in range(seats(view)):
        other = view.fighters[seat]
        dx, dy = x_of(other.square) - x_of(centre), y_of(other.square) - y_of(centre)
        if other.status == ALIVE and seat != me and max(abs(dx), abs(dy)) <= RADIUS:
            seen = ENEMY if has_bit(view.visible, seat) else REMEMBERED
            grid[dy + RADIUS, dx + RADIUS, _CONTENTS] |= ALLY if other.team == view.team else seen


@rule
def _describe(view: World, me: int, out: Observation) -> None:
    fighter, choices = view.fighters[me], view.choices[me]
    x, y = x_of(fighter.square), y_of(fighter.square)
    allies = enemies = 0
    for seat in range(seats(view)):
        other = view.fighters[seat]
        standing = (other.status == ALIVE) | (other.status == UNSEEN)
        allies += standing & (other.team == view.team)
        enemies += standing & (other.team != view.team)
    out.step, out.round, out.allies_alive, out.enemies_left = view.step, min(view.round, LATE), allies - 1, enemies
    out.me.seat, out.me.alive = me - view.first[view.team], 1
    out.me.centre_dx, out.me.centre_dy = (view.width >> 1) - x, (view.height >> 1) - y
    out.me.fire_in = min(rounds_until_fire(view, fighter.square), LONG_AGO)
    hooks.describe_self(view, me, out.me)
    for slot in range(choices.friend_count):
        seat, ally = choices.friends[slot], out.allies[slot]
        other = view.fighters[seat]
        ally.present, ally.sees_enemy = 1, other.sees != 0
        ally.dx, ally.dy = x_of(other.square) - x, y_of(other.square) - y
        hooks.describe_ally(view, me, seat, ally)
    for slot in range(choices.foe_count):
        seat, enemy = choices.foes[slot], out.enemies[slot]
        square = view.fighters[seat].square
        enemy.present, enemy.dx, enemy.dy = 1, x_of(square) - x, y_of(square) - y
        enemy.distance, enemy.age = distance(fighter.square, square), min(view.round - view.last_seen[seat], LONG_AGO)
        enemy.in_my_sight, enemy.in_team_sight = has_bit(fighter.sees, seat), has_bit(view.visible, seat)
        hooks.describe_enemy(view, me, seat, enemy)
