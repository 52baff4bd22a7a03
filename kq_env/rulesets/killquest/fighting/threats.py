"""What one fighter's best attack should do to another, from what a team knows."""

from kq_env.native import rule
from kq_env.rulesets.killquest.fighting.combat import HASTE_DELAY, rifle_delay
from kq_env.rulesets.killquest.fighting.defence import missile_defence, shield_bonus
from kq_env.rulesets.killquest.fighting.melee import melee_weapon
from kq_env.rulesets.killquest.fighting.odds import best_hits, hit_chance, mean_blow, mean_damage, melee_margin
from kq_env.rulesets.killquest.gear import items
from kq_env.rulesets.killquest.state import Fighter
from kq_env.rulesets.killquest.tables import ITEMS


@rule
def loaded_ammo(fighter: Fighter) -> int:
    """Of one's own gun. An enemy's load is not known, and is taken to be plain and full."""
    ammo = fighter.kit.items[max(0, fighter.main)].ammo
    return ammo if items.is_gun(fighter.weapon) else items.PLAIN


@rule
def shot_margin(shooter: Fighter, ammo: int, target: Fighter, squares: int) -> int:
    """Attack less defence, for one shot."""
    return shooter.aim - missile_defence(target, squares) - shield_bonus(target, ammo)


@rule
def can_reach(shooter: Fighter, squares: int) -> bool:
    return items.is_gun(shooter.weapon) & (squares <= ITEMS[shooter.weapon].range)


@rule
def volley_damage(shooter: Fighter, ammo: int, rounds: int, target: Fighter, margin: int) -> float:
    """The mean damage of the best volley, at a target in range."""
    hits = best_hits(shooter.weapon, rounds, margin) * (2 if shooter.paired else 1)
    return hits * mean_damage(shooter.weapon, ammo, target.armoured)


@rule
def blow_chance(fighter: Fighter, target: Fighter) -> float:
    return hit_chance(melee_margin(fighter, melee_weapon(fighter), target))


@rule
def strike_damage(fighter: Fighter, target: Fighter) -> float:
    kind = melee_weapon(fighter)
    return blow_chance(fighter, target) * mean_blow(fighter, kind) * (2 if fighter.paired and kind else 1)


@rule
def quickness(fighter: Fighter) -> int:
    """Its initiative if it attacks with what it holds."""
    return fighter.iq - rifle_delay(fighter.weapon) - HASTE_DELAY * fighter.unready
