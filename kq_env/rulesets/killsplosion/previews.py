"""For people playing: what an action would do here and now, and why another is not on offer."""

from kq_env.arena.sight import clear_within
from kq_env.arena.state import has_bit
from kq_env.rulesets.base import Preview
from kq_env.rulesets.killsplosion.actions import CLAIM, DEED, GIFT, HINTS, NO_DEED, ORDERING, VERB
from kq_env.rulesets.killsplosion.attacks import can_attack
from kq_env.rulesets.killsplosion.skills import can_use, extra_dice
from kq_env.rulesets.killsplosion.state import World
from kq_env.rulesets.killsplosion.tables import (
    BLAST_RADIUS,
    DEED_ROWS,
    POOL_NAMES,
    RAM,
    SIGNATURE_NAMES,
    VEHICLE_ROWS,
    WEAPON_ROWS,
)
from kq_env.rulesets.killsplosion.weapons import best_weapon, damage_bonus, longest_reach
from kq_env.rulesets.killsplosion.wounds import is_winded


def preview(view: World, me: int, action: int) -> Preview:
    killer, deed = view.fighters[me], int(DEED[action])
    if VERB[action] == CLAIM:
        return Preview(hint=f"{HINTS['claim']} {_effect(SIGNATURE_NAMES[action - CLAIM])}")
    if GIFT[action] != NO_DEED:
        return Preview(hint=f"Hand it to this teammate. {_effect(SIGNATURE_NAMES[GIFT[action]])}")
    if deed == NO_DEED:
        return Preview()
    hint = HINTS[DEED_ROWS[deed].name.replace(" ", "_")]
    if deed == RAM:
        return Preview(hint=f"{hint} {VEHICLE_ROWS[killer.vehicle].dice}d6 damage.")
    target = view.fighters[view.choices[me].foes[action - VERB[action]]]
    weapon = best_weapon(killer, target)
    row, plus = WEAPON_ROWS[weapon], damage_bonus(killer, weapon)
    damage = f"{row.dice + extra_dice(killer, deed, False)}d6{f'{plus:+}' if plus else ''}"
    area = clear_within(view, target.square, BLAST_RADIUS) if row.explodes else []
    return Preview(hint=f"{hint} With the {row.name}: {damage} damage.", area=area, harmful=row.explodes)


def _effect(signature: str) -> str:
    return f"{signature.title()} costs {HINTS[signature.replace(' ', '_')]}"


def why_not(view: World, me: int) -> dict[str, str]:
    killer, choices = view.fighters[me], view.choices[me]
    if view.step == ORDERING:
        return {}
    if is_winded(killer):
        return {"Act": "A ruined groin costs this round's action."}
    if not any(can_attack(view, me, choices.foes[slot]) for slot in range(choices.foe_count)):
        reach = f"No loaded weapon can be used at this distance; the longest reaches {longest_reach(killer)}."
        return {"Attack": reach if killer.sees else "No enemy is in this fighter's sight."}
    reasons = {}
    for deed, row in enumerate(DEED_ROWS):
        owned = not row.signature or has_bit(killer.signatures, row.pool)
        if not can_use(killer, deed) and owned and killer.pools[row.pool]:
            price = f"{row.cost} {POOL_NAMES[row.pool].title()}"
            reasons[row.name.capitalize()] = f"It costs {price}, with {killer.points[row.pool]} left."
    return reasons
