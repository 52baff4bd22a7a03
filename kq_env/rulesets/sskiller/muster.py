"""Turn a roster into fighter records and sheets, and say why one is not legal."""

from collections.abc import Iterator
from typing import Any

from kq_env.arena.state import ALIVE
from kq_env.rulesets.sskiller import tables
from kq_env.rulesets.sskiller.roster import FighterEntry
from kq_env.rulesets.sskiller.state import Fighter
from kq_env.rulesets.sskiller.tables import SKILL_BASES, STARTING_CHARGES, STARTING_GOLD, STARTING_XP


def xp_spent(entry: FighterEntry) -> int:
    """SSK-8: each level costs the one before it."""
    return sum(sum(range(max(entry.base(skill), 0), entry.level(skill))) for skill in SKILL_BASES)


def gold_spent(entry: FighterEntry) -> int:
    """SSK-6, SSK-11, SSK-H2: prices are fixed."""
    return entry.extra_charges * tables.CHARGE_PRICE + entry.armour * tables.ARMOUR_PRICE


def hero_faults(entry: FighterEntry, short: bool) -> Iterator[str]:
    """SSK-H2, SSK-17: the attributes, XP and gold. SSK-16: the ring's limit. SSK-H11: the short game has no gold."""
    if sorted(entry.attributes.model_dump().values()) != sorted(tables.ATTRIBUTE_VALUES):
        yield "attributes: str, dex and pow must be {}, {} and {} in some order".format(*tables.ATTRIBUTE_VALUES)
    for skill, attribute in SKILL_BASES.items():
        if entry.level(skill) < entry.base(skill):
            yield f"skills.{skill}: {entry.level(skill)} is below its base, {attribute} {entry.base(skill)}"
    if (xp := xp_spent(entry)) > STARTING_XP:
        yield f"skills: these cost {xp} XP, but a hero has {STARTING_XP}"
    if entry.armour > tables.MAX_ARMOUR:
        yield f"armour: {entry.armour}, but the limit is {tables.MAX_ARMOUR}"
    if (charges := STARTING_CHARGES + entry.extra_charges) > tables.MAX_CHARGES:
        yield f"extra_charges: that makes {charges}, but a ring holds {tables.MAX_CHARGES}"
    if (gold := gold_spent(entry)) > (0 if short else STARTING_GOLD):
        purse = "the short game gives none" if short else f"a hero has {STARTING_GOLD:,}"
        yield f"armour and charges cost {gold:,} gold, but {purse}"


def fighter_of(entry: FighterEntry) -> Fighter:
    """SSK-6: a ring starts with 6 charges. SSK-9: XP that is not spent is saved."""
    hero = Fighter()
    hero.status, hero.armour, hero.xp = ALIVE, entry.armour, max(0, STARTING_XP - xp_spent(entry))
    hero.charges = hero.starting_charges = STARTING_CHARGES + entry.extra_charges
    hero.dex = entry.attributes.dex
    hero.power = hero.castings = entry.attributes.pow
    for index, skill in enumerate(SKILL_BASES):
        hero.skills[index] = entry.level(skill)
    return hero


def sheet_row(entry: FighterEntry) -> dict[str, Any]:
    hero = fighter_of(entry)
    return {
        "name": entry.name,
        "hp": tables.DEADLY_WOUNDS,
        "lives": hero.charges + 1,
        "armour": hero.armour,
        **{skill: entry.level(skill) for skill in SKILL_BASES},
        "xp_saved": hero.xp,
        "gold_spent": gold_spent(entry),
    }
