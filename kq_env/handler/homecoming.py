"""WIN-6: what a survivor brings home. Wounds heal, jams are cleared and guns reloaded; what was spent is gone."""

from collections import Counter
from typing import Any

from kq_env.handler.accounts import Goods, goods_of
from kq_env.handler.catalogue import is_legal, weapon_of
from kq_env.rulesets.killquest import tables
from kq_env.rulesets.killquest.gear import items
from kq_env.rulesets.killquest.roster import FighterEntry, Gear
from kq_env.rulesets.killquest.state import MAX_ITEMS, Fighter, Item


def come_home(entry: FighterEntry, fighter: Fighter) -> tuple[FighterEntry, Goods]:
    """The veteran, and what goes to the store because there is no room for it once the kit is repacked."""
    favourite = weapon_of(entry)
    lines = _lines([fighter.kit.items[index] for index in range(fighter.kit.count)])
    lines.sort(key=lambda gear: (not favourite or gear.item != favourite.item, not items.is_gun(gear.kind)))
    veteran, stored = entry.model_copy(update={"veteran": True, "gear": lines}), list[Gear]()
    if not is_legal(veteran):
        veteran = veteran.model_copy(update={"gear": []})
        for gear in lines:
            laden = veteran.model_copy(update={"gear": [*veteran.gear, gear]})
            if is_legal(laden):
                veteran = laden
            else:
                stored.append(gear)
    return veteran, goods_of(stored, entry.stat("siz"))


def _lines(kit: list[Item]) -> list[Gear]:
    """Like items share a line, and spare rounds join the gun that they fit. The key and treasure stay behind."""
    counts, rounds = Counter[Gear](), Counter[tuple[str, str]]()
    for item in kit:
        if items.is_gun(item.kind) or item.kind == items.ROUNDS:
            gun = tables.NAMES[item.model if item.kind == items.ROUNDS else item.kind]
            rounds[gun, items.AMMO_NAMES[item.ammo]] += item.amount
        if item.kind < items.ROUNDS and (item.amount or item.kind != items.LAW):
            counts[_one(item)] += item.amount if item.kind == items.LOADER else 1
    lines = []
    for gear, count in counts.items():
        load = {"rounds": rounds.pop((gear.item, gear.ammo), 0)} if items.is_gun(gear.kind) else {}
        for start in range(0, count, MAX_ITEMS):  # loaders stack higher in a kit than on a line
            lines.append(gear.model_copy(update={"count": min(MAX_ITEMS, count - start), **load}))
    return lines + [Gear(item="rounds", gun=gun, ammo=ammo, rounds=left) for (gun, ammo), left in (+rounds).items()]


def _one(item: Item) -> Gear:
    kind = item.kind
    keys: dict[str, Any] = {"item": tables.NAMES[kind], "scope": item.scope}
    keys |= {"self_destruct": item.rig > 0} if items.is_weapon(kind) or kind == items.EXPLOSIVE else {"rig": item.rig}
    if items.is_gun(kind):
        keys |= {"ammo": items.AMMO_NAMES[item.ammo], "grenade": tables.NAMES[item.model] if item.model else None}
    elif kind in (items.FIRST_AID_KIT, items.SHIELD) and item.amount < tables.KINDS[kind].holds:
        keys["left"] = item.amount
    elif kind in (items.TOOL_KIT, items.ROPE, items.STRING):
        keys["bonus" if kind == items.TOOL_KIT else "feet"] = item.amount
    return Gear(**keys)
