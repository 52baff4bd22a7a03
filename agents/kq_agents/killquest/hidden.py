"""Where an enemy out of sight may come from."""

from kq_agents.killquest import weights
from kq_agents.killquest.futures import (
    CAMPS,
    CLOSES,
    FUTURES,
    MEMORY,
    Foe,
    Lookout,
    Spot,
    chance,
    habit_of,
    is_pinned,
    is_watched,
    put,
)
from kq_env.arena.board import blocked
from kq_env.arena.dice import below
from kq_env.arena.grid import NOWHERE, beside, opposite
from kq_env.arena.paths import downhill
from kq_env.arena.state import NOBODY
from kq_env.native import rule
from kq_env.rulesets.killquest.state import Fighter, World


@rule
def _next_side(view: World, lookout: Lookout, square: int, came_by: int, closing: bool) -> int:
    """The way that an unseen enemy takes out of a square. It turns back only at a dead end."""
    turn = below(lookout.dice, 4)
    side = downhill(view, lookout.near, square, turn) if closing else NOBODY
    if side != NOBODY and not blocked(view, square, side):
        return side
    for side in range(turn, turn + 4):
        if side & 3 != came_by and not blocked(view, square, side & 3):
            return side & 3
    return came_by


@rule
def _stalk(view: World, lookout: Lookout, spot: Spot, enemy: Fighter, unseen_steps: int, closing: bool) -> None:
    """Let an enemy take the steps that the team has missed, keeping out of its sight, and then this round's run."""
    square, came_by, moved = enemy.square + 0, NOBODY, 0
    for _ in range(unseen_steps):
        hidden = not is_watched(view, lookout, square)
        side = _next_side(view, lookout, square, came_by, closing and hidden)
        if side != NOBODY and not (hidden and is_watched(view, lookout, beside(square, side))):
            square, came_by = beside(square, side), opposite(side)
    if is_watched(view, lookout, square):
        return
    while moved < enemy.run and not (closing and lookout.near.steps[square] == 0):
        side = _next_side(view, lookout, square, came_by, closing)
        if side == NOBODY:
            break
        square, came_by, moved = beside(square, side), opposite(side), moved + 1
    put(view, spot, enemy, square, moved)


@rule
def foresee_hidden(view: World, lookout: Lookout, foe: Foe, camping: float, lurker: bool) -> None:
    enemy, age = view.fighters[foe.seat], view.round - view.last_seen[foe.seat]
    may_camp = lurker or not is_watched(view, lookout, enemy.square)
    camping *= may_camp * (1.0 if lurker or enemy.moved == 0 else weights.SETTLING)
    presence = weights.LURKING if lurker else weights.LINGERING ** (age - 1)
    for future in range(FUTURES):
        spot, habit = foe.spots[future], habit_of(lookout.lot[future], camping)
        spot.square, spot.quarry = NOWHERE, NOBODY
        if not lurker and (habit == CAMPS or (may_camp and is_pinned(enemy))):
            put(view, spot, enemy, enemy.square, 0)
        elif habit != CAMPS and age <= MEMORY and chance(lookout.dice) < presence:
            missed = max(1, enemy.run * age - enemy.moved) + enemy.run * lurker
            _stalk(view, lookout, spot, enemy, missed, habit == CLOSES)
