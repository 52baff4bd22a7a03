"""Hints for bots: what each action is worth, and how to open a door."""

from kq_env.arena.actions import MOVE
from kq_env.arena.grid import distance
from kq_env.arena.paths import move_square
from kq_env.arena.sight import clear_line
from kq_env.arena.state import has_bit
from kq_env.native import rule
from kq_env.rulesets.sskiller.actions import DEED, FIRST_TRAINED, SKILL_OF_DEED, VERB, VERB_OF_DEED
from kq_env.rulesets.sskiller.attacks import attack_skill
from kq_env.rulesets.sskiller.odds import declared_ways, harm
from kq_env.rulesets.sskiller.skills import WAYS, successes
from kq_env.rulesets.sskiller.state import Fighter, World
from kq_env.rulesets.sskiller.tables import (
    ATTACKS,
    CHARGE,
    MAGIC,
    NO_DEED,
    PICK,
    SHOOT,
    SHORT_BOW_RANGE,
    STUN,
    SWORD,
)

# In lives.
TURN_WORTH = 0.06  # anything worth less is not worth standing still for
STUN_WORTH = 0.35
CURE_WORTH = 0.2
SETTING_UP = 0.5  # the share of next round's attack that is earned by getting into place for it
MAIN_SKILL = 9  # a hero spends XP only on skills at least this good


@rule
def _next_attack(hero: Fighter, deed: int, target: Fighter, gap: int) -> float:
    """What is earned now by being ready to attack from `gap` squares next round, when any stun has worn off."""
    needed = attack_skill(hero.skills[ATTACKS[deed].skill], deed, gap, False, False, False)
    return SETTING_UP * successes(needed) / WAYS * harm(deed, target) / 100


@rule
def _vantage_worth(view: World, me: int, move: int) -> float:
    """An archer with no close shot looks for one at the nearest enemy, from as far off as close range allows."""
    hero, choices = view.fighters[me], view.choices[me]
    if choices.foe_count == 0 or not has_bit(view.visible, choices.foes[0]):
        return 0.0
    target, square = view.fighters[choices.foes[0]], move_square(hero.square, move)
    gap = distance(square, target.square)
    placed = has_bit(hero.sees, choices.foes[0]) and distance(hero.square, target.square) <= SHORT_BOW_RANGE
    if placed or not 1 < gap <= SHORT_BOW_RANGE or not clear_line(view, square, target.square):
        return 0.0
    return _next_attack(hero, SHOOT, target, gap) * (0.8 + 0.05 * gap) - TURN_WORTH


@rule
def worth(view: World, me: int, action: int) -> float:
    if VERB[action] == MOVE:
        return _vantage_worth(view, me, action)
    hero, deed = view.fighters[me], int(DEED[action])
    if deed == NO_DEED or deed == PICK or (action >= FIRST_TRAINED and _is_sideline(hero, deed)):
        return 0.0
    chance = declared_ways(view, me, action) / WAYS
    if deed > STUN:
        return chance * CURE_WORTH - TURN_WORTH
    target = view.fighters[view.choices[me].foes[action - VERB[action]]]
    if deed == STUN:
        return chance * STUN_WORTH - TURN_WORTH
    gain = chance * harm(deed, target) / 100 - TURN_WORTH
    if deed == CHARGE and distance(hero.square, target.square) > 1:
        gain += _next_attack(hero, SWORD, target, 1)
    return gain


@rule
def _is_sideline(hero: Fighter, deed: int) -> bool:
    skill = int(SKILL_OF_DEED[deed])
    return hero.skills[skill] * (2 if skill == MAGIC else 1) < MAIN_SKILL


@rule
def breach(view: World, me: int, side: int) -> int:
    return int(VERB_OF_DEED[PICK]) + side
