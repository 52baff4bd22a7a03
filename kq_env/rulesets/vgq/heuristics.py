"""Hints for bots: what each action is worth, how to open a door, and what an enemy may be hiding."""

from kq_env.arena.actions import MOVE
from kq_env.arena.dice import Dice
from kq_env.arena.grid import distance
from kq_env.arena.paths import move_square
from kq_env.arena.sight import clear_line
from kq_env.arena.state import FOES, has_bit
from kq_env.native import copy_public, copy_record, rule
from kq_env.rulesets.vgq.actions import CHARGE_COIL, MEDKIT, OPEN_DOOR, RELOAD, USE_PRIMARY, VERB, is_attack, slot_used
from kq_env.rulesets.vgq.attacks import reach
from kq_env.rulesets.vgq.masks import feet_to_move
from kq_env.rulesets.vgq.odds import TENTHS, expected_damage, mean_damage, splash
from kq_env.rulesets.vgq.round import load
from kq_env.rulesets.vgq.state import Fighter, Game, World
from kq_env.rulesets.vgq.tables import (
    BASE_HP,
    MEDKIT_HP,
    PRIMARY,
    SQUARE_FEET,
    TERTIARY,
)
from kq_env.rulesets.vgq.wounds import is_usable

CLOSING = 0.6  # the share of an attack's worth that a move earns by bringing it within reach
IDLE = 0.001  # the worth of a chore for when no enemy is about


@rule
def _direct_worth(view: World, me: int, kind: int, target: int) -> float:
    """Damage counts for more against the nearly dead, so that a team finishes what it starts."""
    return expected_damage(view, me, kind, target) / TENTHS / (view.fighters[target].hp + 2 * MEDKIT_HP)


@rule
def _closing_worth(view: World, me: int, move: int) -> float:
    """A move towards the nearest enemy earns part of the primary weapon's worth, if that cannot reach yet."""
    fighter, choices = view.fighters[me], view.choices[me]
    if choices.foe_count == 0 or not has_bit(view.visible, choices.foes[0]) or not is_usable(fighter, PRIMARY):
        return 0.0
    kind, target, square = fighter.weapons[PRIMARY], choices.foes[0], move_square(fighter.square, move)
    goal = view.fighters[target].square
    before, gap = distance(fighter.square, goal), distance(square, goal)
    if has_bit(fighter.sees, target) and (before <= reach(kind) or gap >= before):
        return 0.0
    if not clear_line(view, square, goal):
        return 0.0
    moves_more = max(0, gap - reach(kind)) * SQUARE_FEET / feet_to_move(fighter)
    # Two fighters who each make for the other would swap places for ever, if neither wavered.
    wavering = 1 - (view.luck + 97 * view.round) * (move + me) % 61 / 1000
    return CLOSING * _direct_worth(view, me, kind, target) / (1 + moves_more) * wavering


@rule
def worth(view: World, me: int, action: int) -> float:
    fighter, verb = view.fighters[me], VERB[action]
    if verb == MOVE:
        return _closing_worth(view, me, action)
    if is_attack(action):
        kind, target = fighter.weapons[slot_used(action)], view.choices[me].foes[(action - USE_PRIMARY) % FOES]
        return _direct_worth(view, me, kind, target) + splash(view, me, kind, target) / TENTHS / BASE_HP
    if verb == MEDKIT:
        return 0.3 * MEDKIT_HP / BASE_HP * (fighter.hp + MEDKIT_HP <= fighter.max_hp)
    if verb == RELOAD:
        if not is_usable(fighter, PRIMARY):
            return CLOSING * mean_damage(fighter, fighter.weapons[PRIMARY]) / TENTHS / BASE_HP
        return IDLE * (view.visible == 0)
    return IDLE * (verb == CHARGE_COIL and view.visible == 0)


@rule
def guess(game: Game, enemy: Fighter, stand_in: Fighter, dice: Dice) -> None:
    """An enemy is taken to have its own weapons fully loaded, and the stand-in's medkits."""
    copy_public(stand_in, enemy)
    copy_record(enemy, stand_in)
    load(enemy, TERTIARY)


@rule
def breach(view: World, me: int, side: int) -> int:
    return OPEN_DOOR + side
