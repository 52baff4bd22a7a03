"""For people playing: what an action would do here and now, and why another is not on offer."""

from kq_env.arena.actions import is_legal
from kq_env.arena.sight import clear_within
from kq_env.arena.state import FOES
from kq_env.rulesets.base import Preview
from kq_env.rulesets.vgq.actions import MEDKIT, RELOAD, USE_PRIMARY, is_attack
from kq_env.rulesets.vgq.attacks import in_flame, reach
from kq_env.rulesets.vgq.state import World
from kq_env.rulesets.vgq.tables import COIL_GUN, EMPTY, FLAMETHROWER, SQUARE_FEET, TERTIARY, WEAPON_ROWS
from kq_env.rulesets.vgq.wounds import is_usable


def preview(view: World, me: int, action: int) -> Preview:
    if not is_attack(action):
        return Preview()
    slot, foe = divmod(action - USE_PRIMARY, FOES)
    fighter, aim = view.fighters[me], view.fighters[view.choices[me].foes[foe]].square
    kind = fighter.weapons[slot]
    row = WEAPON_ROWS[kind]
    if row.radius:
        area = clear_within(view, aim, row.radius // SQUARE_FEET)
        return Preview(f"Throw a {row.name}", f"{row.fixed} damage to all in the blast.", area=area, harmful=True)
    dice = row.dice + (kind == COIL_GUN and fighter.charged)
    hint = f"{f'{dice}d6' if dice else row.fixed} damage{', doubled if a die shows 5 or 6' * row.doubling}."
    near = clear_within(view, fighter.square, reach(kind)) if kind == FLAMETHROWER else []
    area = [square for square in near if square != fighter.square and in_flame(fighter.square, aim, square)]
    return Preview(f"Attack with the {row.name}", hint, area=area, harmful=bool(area))


def why_not(view: World, me: int) -> dict[str, str]:
    fighter, choices = view.fighters[me], view.choices[me]
    if fighter.unaware:
        return {"Act": "Caught unaware, for the surprise round."}
    reasons = {}
    for slot, kind in enumerate(fighter.weapons):
        attacks = range(USE_PRIMARY + slot * FOES, USE_PRIMARY + (slot + 1) * FOES)
        if kind != EMPTY and not is_usable(fighter, slot):
            reasons[WEAPON_ROWS[kind].name.capitalize()] = "None is left." if slot == TERTIARY else "It is empty."
        elif kind != EMPTY and fighter.sees and not any(is_legal(choices, action) for action in attacks):
            reasons[WEAPON_ROWS[kind].name.capitalize()] = f"No enemy is within its range of {reach(kind)}."
    if not fighter.sees:
        reasons["Attack"] = "No enemy is in this fighter's sight."
    if any(WEAPON_ROWS[fighter.weapons[slot]].shots for slot in range(TERTIARY)) and not is_legal(choices, RELOAD):
        reasons["Reload"] = "The guns are full."
    if fighter.medkits and not is_legal(choices, MEDKIT):
        reasons["Medkit"] = "There is nothing to heal."
    return reasons
