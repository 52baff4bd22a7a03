"""Turn a roster into fighter records and sheets, and say why one is not legal."""

import math
from collections.abc import Iterator
from typing import Any

from kq_env.arena.state import ALIVE
from kq_env.rulesets.base import Recruit
from kq_env.rulesets.vgq import tables
from kq_env.rulesets.vgq.events import DEFENCE_NAMES
from kq_env.rulesets.vgq.masks import feet_to_move
from kq_env.rulesets.vgq.pools import defence
from kq_env.rulesets.vgq.roster import FighterEntry, Stats
from kq_env.rulesets.vgq.round import load
from kq_env.rulesets.vgq.state import Fighter
from kq_env.rulesets.vgq.tables import ABILITY_PRICES, ARMOUR_NAMES, BESTIARY, SLOT_NAMES, TERTIARY, WEAPON_NAMES

_WEAPONS = dict(zip(WEAPON_NAMES, tables.WEAPON_ROWS, strict=True))


def coins(build: FighterEntry) -> int:
    """VGQ-6, VGQ-7, VGQ-13: the price of a build's equipment."""
    items = build.medkits * tables.MEDKIT_PRICE + build.ropes * tables.ROPE_PRICE
    armour = tables.ARMOUR_ROWS[ARMOUR_NAMES.index(build.armour)]
    return items + armour.price + sum(_WEAPONS[name].price for name in build.weapons)


def upgrade_points(build: FighterEntry) -> int:
    """VGQ-1 to VGQ-5: the price of a whole build. Lowering a stat refunds what raising it costs."""
    stats = build.stats
    scores = (stats.atk + stats.dfn + stats.rfx - 3 * tables.BASE_SCORE) * tables.SCORE_PRICE
    attributes = stats.str + stats.agi - 2 * tables.BASE_ATTRIBUTE + stats.hp - tables.BASE_HP
    abilities = sum(ABILITY_PRICES[name] for name in build.abilities) + tables.FAMILIAR_PRICE * bool(build.familiar)
    return scores + attributes + abilities + math.ceil(coins(build) / tables.COINS_PER_UP)


def build_faults(build: FighterEntry) -> Iterator[str]:
    """VGQ-1, VGQ-6, VGQ-H7, VGQ-H8. A bestiary entry keeps the book's figures (VGQ-H9), so it takes no other key."""
    if build.creature:
        for key, field in FighterEntry.model_fields.items():
            if key not in ("name", "creature") and getattr(build, key) != field.get_default(call_default_factory=True):
                yield f"{key}: a {build.creature} keeps the bestiary's figures; leave this out"
        return
    limits = dict.fromkeys(("atk", "dfn", "rfx"), tables.SCORE_LIMITS)
    limits |= {"str": tables.ATTRIBUTE_LIMITS, "agi": tables.ATTRIBUTE_LIMITS, "hp": tables.HP_LIMITS}
    for stat, (least, most) in limits.items():
        if not least <= getattr(build.stats, stat) <= most:
            yield f"stats.{stat}: {getattr(build.stats, stat)} is not from {least} to {most}"
    for name in ABILITY_PRICES:
        if build.abilities.count(name) > 1:
            yield f"abilities: {name} is listed more than once"
    for slot, name in zip(SLOT_NAMES, build.weapons, strict=True):
        fits = [_WEAPONS[name].only] if _WEAPONS[name].only else SLOT_NAMES[:TERTIARY]
        if name != "none" and slot not in fits:
            yield f"{slot}: the {name} goes in the {' or '.join(fits)} slot"
    if build.medkits > tables.MAX_MEDKITS:
        yield f"medkits: {build.medkits}, but the limit is {tables.MAX_MEDKITS}"
    if (slots := build.medkits + build.ropes * tables.ROPE_SLOTS) > tables.ITEM_SLOTS:
        yield f"medkits and ropes fill {slots} item slots, but there are {tables.ITEM_SLOTS}"
    if (price := upgrade_points(build)) > tables.BUDGET:
        yield f"costs {price} UP, but the budget is {tables.BUDGET}"


def is_combatant(build: FighterEntry) -> bool:
    """Whether a build, or its familiar, starts with a weapon."""
    return bool(build.familiar) or set(_as_build(build).weapons) != {"none"}


def _as_build(build: FighterEntry) -> FighterEntry:
    """VGQ-15: a bestiary entry as the build that has its figures."""
    if not build.creature:
        return build
    beast = BESTIARY[build.creature]
    stats = Stats(atk=beast.atk, dfn=beast.dfn, rfx=beast.rfx, str=beast.strength, agi=beast.agility, hp=beast.hp)
    slot = _WEAPONS[beast.weapon].only or "primary"
    return build.model_copy(
        update={"stats": stats, "abilities": beast.abilities, "armour": beast.armour, slot: beast.weapon}
    )


def _character(build: FighterEntry) -> Fighter:
    """VGQ-8: initiative is AGI + RFX. VGQ-10: everyone starts out surprised."""
    build, fighter = _as_build(build), Fighter()
    stats = build.stats
    fighter.status, fighter.surprised, fighter.initiative = ALIVE, True, stats.agi + stats.rfx
    fighter.hp = fighter.max_hp = stats.hp
    fighter.atk, fighter.dfn, fighter.rfx = stats.atk, stats.dfn, stats.rfx
    fighter.strength, fighter.agility = stats.str, stats.agi
    fighter.abilities = sum(1 << bit for bit, name in enumerate(ABILITY_PRICES) if name in build.abilities)
    fighter.armour, fighter.medkits = ARMOUR_NAMES.index(build.armour), build.medkits
    fighter.relays = build.creature is not None and BESTIARY[build.creature].relays
    for slot, name in enumerate(build.weapons):
        fighter.weapons[slot] = WEAPON_NAMES.index(name)
    load(fighter, TERTIARY)
    return fighter


def recruits(build: FighterEntry) -> Iterator[Recruit]:
    """VGQ-5, VGQ-H9: a familiar takes the seat after its owner's."""
    yield Recruit(build.name, _character(build))
    if build.familiar:
        animal = _character(FighterEntry(name=build.familiar, creature=build.familiar))
        animal.familiar = True
        yield Recruit(f"{build.name}'s {build.familiar}", animal)


def sheet_row(build: FighterEntry) -> dict[str, Any]:
    fighter = _character(build)
    kind, dice, bonus = defence(fighter, False)
    return {
        "name": build.name,
        "up": None if build.creature else upgrade_points(build),
        "coins": None if build.creature else coins(build),
        "hp": fighter.hp,
        "initiative": fighter.initiative,
        "feet": feet_to_move(fighter),
        "atk": fighter.atk,
        "defence": f"{DEFENCE_NAMES[kind]} {dice}d6{bonus:+}",
        "weapons": ", ".join(name for name in _as_build(build).weapons if name != "none"),
        "familiar": build.familiar or "",
    }
