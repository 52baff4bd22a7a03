"""The chances of a blow, in percent or as expected damage, for observations and bots."""

import numpy as np

from kq_env.native import lowest_bit, rule
from kq_env.rulesets.quest.attacks import attack_bonus
from kq_env.rulesets.quest.defences import armor_against, defence_against
from kq_env.rulesets.quest.state import Fighter, World
from kq_env.rulesets.quest.tables import ABSORB, EVADE, WEAPONS

_FACES = np.arange(1, 21)
_WIDEST = 20  # a lead that decides an opposed roll
_WINS = np.array([round(100 * np.mean(_FACES[:, None] + lead > _FACES)) for lead in range(-_WIDEST, _WIDEST + 1)])


@rule
def chance_to_meet(bonus: int, needed: int) -> int:
    return 5 * max(0, min(20, 21 + bonus - needed))


@rule
def chance_to_exceed(bonus: int, opposed: int) -> int:
    return int(_WINS[bonus - opposed + _WIDEST])


@rule
def hit_chance(attacker: Fighter, defender: Fighter, declared: int, penalty: int) -> int:
    """Of the round's first blow at a defender who has declared this defence."""
    defence, bonus = defence_against(defender, attacker, declared), attack_bonus(attacker) - penalty
    if defence == EVADE:
        return chance_to_meet(bonus, armor_against(defender, attacker))
    return 100 if defence == ABSORB else chance_to_exceed(bonus, defender.agility)


@rule
def harm(view: World, me: int, enemies: int, declared: int) -> int:
    """The damage to expect, in hundredths, if each of `enemies` makes a plain attack."""
    defender, total = view.fighters[me], 0
    while enemies:
        attacker = view.fighters[lowest_bit(enemies)]
        enemies &= enemies - 1
        damage = max(0, WEAPONS[attacker.weapon].damage - defender.cuirass * (declared == ABSORB))
        total += damage * hit_chance(attacker, defender, declared, 0)
    return total
