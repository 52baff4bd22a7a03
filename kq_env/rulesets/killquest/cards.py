"""What a fighter's card says of its kit as it is now."""

from collections import Counter

from kq_env.rulesets.killquest.gear import items
from kq_env.rulesets.killquest.state import HAND, PACK, Fighter, Item
from kq_env.rulesets.killquest.tables import KINDS, NAMES

_AMOUNTS = {
    items.SHIELD: "stops {} more",
    items.FIRST_AID_KIT: "{} uses",
    items.TOOL_KIT: "+{}",
    items.ROPE: "{} feet",
    items.STRING: "{} feet",
}


def facts(fighter: Fighter) -> dict[str, str]:
    kit = [fighter.kit.items[index] for index in range(fighter.kit.count)]
    groups: dict[str, Counter[str]] = {label: Counter() for label in ("In hand", "Stowed", "Grenades", "Gear")}
    for item in kit:
        if item.kind != items.ROUNDS or not any(gun.kind == item.model for gun in kit):
            groups[_group(item)][_describe(item, kit, fighter)] += item.amount if item.kind == items.LOADER else 1
    return {
        label: ", ".join(
            words if count == 1 else f"{words} \N{MULTIPLICATION SIGN}{count}" for words, count in group.items()
        )
        for label, group in groups.items()
        if group
    }


def _group(item: Item) -> str:
    if items.is_weapon(item.kind):
        return "In hand" if item.place == HAND else "Stowed"
    return "Grenades" if items.is_grenade(item.kind) else "Gear"


def _describe(item: Item, kit: list[Item], fighter: Fighter) -> str:
    if item.kind == items.ROUNDS:
        return f"{item.amount} {NAMES[item.model]} rounds"
    notes = [_AMOUNTS[item.kind].format(item.amount)] if item.kind in _AMOUNTS else []
    if items.is_gun(item.kind):
        spare = sum(each.amount for each in kit if each.kind == items.ROUNDS and each.model == item.kind)
        ammo = f" {items.AMMO_NAMES[item.ammo]}" * (item.ammo != items.PLAIN)
        notes = [f"{item.amount}/{KINDS[item.kind].holds}{ammo} loaded", f"{spare} spare"]
    states = {
        f"{NAMES[item.model]} in the launcher": item.kind == items.M203 and item.model,
        "JAMMED": item.jammed,
        "not ready": fighter.unready and item.place == HAND and items.is_weapon(item.kind),
        "on": fighter.masked and item.kind == items.GAS_MASK,
        "in the pack": item.place == PACK and fighter.unpackable >> item.kind & 1,
    }
    notes += [note for note, holds in states.items() if holds]
    name = NAMES[item.kind].removesuffix(" grenade")
    return f"{name} ({', '.join(notes)})" if notes else name
