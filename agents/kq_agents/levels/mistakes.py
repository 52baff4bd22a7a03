"""What a fighter does in a lapse, instead of what its bot chose.

It never gives up an attack, never stops a move altogether, and never walks into a hazard or the fire.
"""

from collections.abc import Sequence
from typing import Any

from kq_agents.scripted.navigation import peril
from kq_env.arena import hooks
from kq_env.arena.actions import WAIT, is_legal, next_legal, next_rated
from kq_env.arena.dice import Dice, below, seed_dice
from kq_env.arena.grid import RADIUS, beside, distance
from kq_env.arena.paths import move_square, move_to, route_length, route_sides
from kq_env.arena.sight import clear_line
from kq_env.arena.state import ALIVE, MOVES, NOBODY, World, has_bit
from kq_env.native import rule, scratch

CERTAIN = 10_000  # a rate of lapses, as the kernel takes it
STREAM = 1 << 24  # of the dice, apart from those that a bot draws from the same `luck`
PLAUSIBLE = 0.2  # of the best attack's worth: nobody would try one that promised less
ASTRAY = 2  # squares from the one that was meant
EXPOSURE = 0.1  # in kills: the cost of standing in one enemy's sight


@rule
def worst_attack(view: World, me: int, at_enemy: Any) -> int:
    """The poorest target and way of attacking that is still plausible; NOBODY if there is no attack worth making."""
    choices, most = view.choices[me], 0.0
    action = next_rated(choices, MOVES - 1)
    while action != WAIT:
        most = max(most, hooks.worth(view, me, action) if at_enemy[action] else 0.0)
        action = next_rated(choices, action)
    worst, least = NOBODY, 2 * most
    action = next_rated(choices, MOVES - 1)
    while action != WAIT and most > 0:
        worth = hooks.worth(view, me, action) if at_enemy[action] else 0.0
        if PLAUSIBLE * most <= worth < least:
            worst, least = action, worth
        action = next_rated(choices, action)
    return worst


@rule
def _vantage(view: World, me: int, move: int) -> float:
    """What the ruleset makes of a move, less the cost of being seen where it ends."""
    choices, square, watchers = view.choices[me], move_square(view.fighters[me].square, move), 0
    for slot in range(choices.foe_count):
        enemy = choices.foes[slot]
        watchers += has_bit(view.visible, enemy) and clear_line(view, square, view.fighters[enemy].square)
    return hooks.worth(view, me, move) - EXPOSURE * watchers


@rule
def poor_cover(view: World, me: int, meant: int) -> int:
    """The move to the worst place to fight from, near the one that was meant."""
    choices, origin, danger = view.choices[me], view.fighters[me].square, peril(view, me, meant)
    worst, least = meant, _vantage(view, me, meant)
    move = next_legal(choices, WAIT)
    while WAIT < move < MOVES:
        near = distance(move_square(origin, move), move_square(origin, meant)) <= ASTRAY
        if near and peril(view, me, move) <= danger:
            vantage = _vantage(view, me, move)
            if vantage < least:
                worst, least = move, vantage
        move = next_legal(choices, move)
    return worst


@rule
def slow_start(view: World, me: int, meant: int) -> int:
    """The move that gets about a third of the way, along the route that was meant."""
    choices, origin = view.choices[me], view.fighters[me].square
    length = route_length(choices, meant)
    if not 1 < length <= RADIUS:  # a leap has no route
        return meant
    square, sides = origin, route_sides(choices, meant)
    for step in range((length + 2) // 3):
        square = beside(square, sides >> 2 * step & 3)
    move = move_to(origin, square)
    return move if is_legal(choices, move) and peril(view, me, move) <= peril(view, me, meant) else meant


@rule
def mistake(view: World, me: int, meant: int, at_enemy: Any, dice: Dice) -> int:
    if WAIT < meant < MOVES:
        move = poor_cover(view, me, meant) if view.visible and below(dice, 2) else meant
        return slow_start(view, me, meant) if move == meant else move
    attack = worst_attack(view, me, at_enemy)
    if attack != NOBODY:
        return attack
    # With no attack to make, it is too slow to duck, reload or heal while an enemy is in sight.
    return WAIT if view.visible and not at_enemy[meant] and is_legal(view.choices[me], WAIT) else meant


def lapse_all(views: Sequence[World], actions: Any, at_enemy: Any, rate: int) -> None:
    """An action that is not legal is left for the referee to find."""
    dice = scratch(Dice)
    for index in range(len(views)):
        view = views[index]
        first = view.first[view.team]
        for me in range(first, view.first[view.team + 1]):
            meant = actions[index, me - first]
            if view.fighters[me].status == ALIVE and is_legal(view.choices[me], meant):
                seed_dice(dice, view.luck, STREAM + ((view.round * 4 + view.step) << 5 | me))
                if below(dice, CERTAIN) < rate:
                    actions[index, me - first] = mistake(view, me, meant, at_enemy, dice)
