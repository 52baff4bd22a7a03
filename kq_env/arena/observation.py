"""Turn a team's view into one fighter's observation."""

from typing import Any

from kq_env.arena import hooks
from kq_env.arena.actions import WAIT
from kq_env.arena.dice import WORD
from kq_env.arena.fire import rounds_until_fire
from kq_env.arena.grid import ALLY, ENEMY, NOWHERE, RADIUS, REMEMBERED, STRIDE, distance, square_at, x_of, y_of
from kq_env.arena.layout import LATE, LONG_AGO, Observation, Task
from kq_env.arena.state import ALIVE, NOBODY, Choices, World, has_bit, has_objective, team_bits
from kq_env.arena.wayfinding import TeamPaths
from kq_env.native import copy_record, copy_run, fill, lowest_bit, rule, spread_bits, unaliased, wipe

CROP = 2 * RADIUS + 1
PLANES = ("edges", "floor", "marks", "contents")
_CONTENTS = PLANES.index("contents")


@rule
def observe(view: World, me: int, found: TeamPaths, grid: Any, out: Observation, mask: Any) -> None:
    """Write all three parts, after `find_paths`. The fallen get zeros, and a mask that allows only waiting."""
    wipe(out)
    if view.fighters[me].status == ALIVE:
        _write_mask(view.choices[me], mask)
        _crop(view, me, grid)
        _describe(view, me, out)
        _describe_task(view, me, out.objective)
        copy_record(out.paths, found.seats[me])
    else:
        fill(grid, 0, CROP, 0)
        fill(mask, 0, len(mask), 0)
        mask[WAIT] = 1


@rule
def _write_mask(choices: Choices, mask: Any) -> None:
    """A word at a time. The last stretch overlaps the one before, so that it ends where the mask does."""
    last = len(mask) - 32
    for word in range(last + 31 >> 5):
        spread_bits(mask, word * 32, choices.legal[word])
    low, high = choices.legal[last >> 5] & WORD, choices.legal[last + 31 >> 5] & WORD
    spread_bits(mask, last, low >> (last & 31) | (high & (1 << (last & 31)) - 1) << 32 - (last & 31))


@rule
def _crop(view: World, me: int, grid: Any) -> None:
    corner, rows = view.fighters[me].square - RADIUS * (STRIDE + 1), view.height + 2
    for row in range(CROP):
        start = corner + row * STRIDE
        near = 0 <= y_of(start) + 1 < rows  # for the rest, one blank row will do, which is in the cache
        copy_run(grid, row * CROP, view.squares, start if near else square_at(-RADIUS, -2), CROP)
    others, allies = view.choices[me].others + 0, team_bits(view, view.team)
    while others:
        seat = lowest_bit(others)
        others &= others - 1
        sign = ALLY if has_bit(allies, seat) else ENEMY if has_bit(view.visible, seat) else REMEMBERED
        away = view.fighters[seat].square - corner
        x, y = away & STRIDE - 1, away >> 6 & STRIDE - 1  # either wraps round if it is negative
        near = max(x, y) < CROP  # one who is too far adds nothing, to the corner
        grid[y * near, x * near, _CONTENTS] |= sign * near


@unaliased
def _describe_task(view: World, me: int, out: Task) -> None:
    objective, square = view.objective, view.fighters[me].square
    out.rounds_left = max(0, min(view.last_round - view.round, LATE))
    if has_objective(objective):
        out.kind, out.defending = objective.task, objective.defender == view.team
        out.attacking = objective.defender != view.team and objective.defender != NOBODY
        out.to_hold = max(0, min(objective.rounds - objective.held, LONG_AGO))
        if objective.square != NOWHERE:
            out.dx, out.dy = x_of(objective.square) - x_of(square), y_of(objective.square) - y_of(square)


@unaliased
def _describe(view: World, me: int, out: Observation) -> None:
    fighter, choices = view.fighters[me], view.choices[me]
    x, y = x_of(fighter.square), y_of(fighter.square)
    out.step, out.round = view.step, min(view.round, LATE)
    out.allies_alive, out.enemies_left = choices.allies_alive, choices.enemies_left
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
