"""What an attack is likely to do, for observations and bots. No rule reads these."""

import numpy as np

from kq_env.arena.grid import distance
from kq_env.native import rule
from kq_env.rulesets.sskiller.actions import DEED, FIRST_TRAINED, SKILL_OF_DEED, VERB
from kq_env.rulesets.sskiller.attacks import attack_skill, is_engaged, wounds_from
from kq_env.rulesets.sskiller.skills import ROLLS, WAYS, successes
from kq_env.rulesets.sskiller.state import Fighter, World
from kq_env.rulesets.sskiller.tables import ATTACK_ROWS, ATTACKS, DEADLY_WOUNDS, MAX_ARMOUR, STUN


def _harm(row: int, armour: int, wounds: int) -> int:
    left = DEADLY_WOUNDS - wounds
    return round(100 * sum(min(wounds_from(each, row, armour), left) for each in ROLLS) / WAYS / max(left, 1))


_ARMOURS, _WOUNDS = range(MAX_ARMOUR + 1), range(DEADLY_WOUNDS + 1)
_HARM = np.array(
    [[[_harm(row.row, armour, wounds) for wounds in _WOUNDS] for armour in _ARMOURS] for row in ATTACK_ROWS]
)


@rule
def harm(deed: int, target: Fighter) -> int:
    """How much of what is left of a life a hit takes, on average, per cent."""
    return int(_HARM[deed, target.armour, target.wounds])


@rule
def hit_ways(hero: Fighter, deed: int, target: Fighter, gap: int, engaged: bool, levels: int) -> int:
    """In how many of the WAYS an attack hits, after buying some `levels`, unless its target dodges."""
    skill = hero.skills[ATTACKS[deed].skill] + levels
    return successes(attack_skill(skill, deed, gap, engaged, False, target.stunned > 0))


@rule
def declared_ways(view: World, me: int, action: int) -> int:
    """In how many of the WAYS the roll for a legal deed succeeds."""
    hero, deed, levels = view.fighters[me], int(DEED[action]), int(action >= FIRST_TRAINED)
    if deed > STUN:
        return successes(hero.skills[SKILL_OF_DEED[deed]] + levels)
    target = view.fighters[view.choices[me].foes[action - VERB[action]]]
    return hit_ways(hero, deed, target, distance(hero.square, target.square), is_engaged(view, me), levels)
