"""Rosters: what a hero costs, what makes one illegal, and random ones."""

import random
from collections.abc import Iterator, Sequence
from typing import Any

from pydantic import Field

from kq_env.arena.state import ALIVE, MAX_FIGHTERS
from kq_env.rulesets.schema import FighterEntry, Roster, ScenarioFile, Typed, Whole
from kq_env.rulesets.sskiller import tables
from kq_env.rulesets.sskiller.state import Hero
from kq_env.rulesets.sskiller.tables import MAX_SKILL, SKILL_BASES, STARTING_CHARGES, STARTING_GOLD, STARTING_XP


class Attributes(Typed):
    str: Whole = 6
    dex: Whole = 5
    pow: Whole = 4


class Skills(Typed):
    swords: Whole | None = Field(None, le=MAX_SKILL)
    bow: Whole | None = Field(None, le=MAX_SKILL)
    lockpick: Whole | None = Field(None, le=MAX_SKILL)
    magic: Whole | None = Field(None, le=MAX_SKILL)


class HeroEntry(FighterEntry):
    attributes: Attributes = Field(default_factory=Attributes)
    skills: Skills = Field(default_factory=Skills)
    armour: Whole = Field(0, ge=0)
    extra_charges: Whole = Field(0, ge=0)

    def base(self, skill: str) -> int:
        return int(getattr(self.attributes, SKILL_BASES[skill]))

    def level(self, skill: str) -> int:
        """SSK-8: a skill starts at its base attribute."""
        given = getattr(self.skills, skill)
        return self.base(skill) if given is None else int(given)


class Band(Roster):
    fighters: Sequence[HeroEntry] = Field(min_length=1, max_length=MAX_FIGHTERS - 1)


class BrawlFile(ScenarioFile):
    """SSK-13: the scenario stands in for the GM."""

    short: bool = False  # SSK-H11


def xp_spent(entry: HeroEntry) -> int:
    """SSK-8: each level costs the one before it."""
    return sum(sum(range(max(entry.base(skill), 0), entry.level(skill))) for skill in SKILL_BASES)


def gold_spent(entry: HeroEntry) -> int:
    """SSK-6, SSK-11, SSK-H2: prices are fixed."""
    return entry.extra_charges * tables.CHARGE_PRICE + entry.armour * tables.ARMOUR_PRICE


def hero_faults(entry: HeroEntry, short: bool) -> Iterator[str]:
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


def hero_of(entry: HeroEntry) -> Hero:
    """SSK-6: a ring starts with 6 charges. SSK-9: XP that is not spent is saved."""
    hero = Hero()
    hero.status, hero.armour, hero.xp = ALIVE, entry.armour, max(0, STARTING_XP - xp_spent(entry))
    hero.charges = hero.starting_charges = STARTING_CHARGES + entry.extra_charges
    hero.dex = entry.attributes.dex
    hero.power = hero.castings = entry.attributes.pow
    for index, skill in enumerate(SKILL_BASES):
        hero.skills[index] = entry.level(skill)
    return hero


def sheet_row(entry: HeroEntry) -> dict[str, Any]:
    hero = hero_of(entry)
    return {
        "name": entry.name,
        "hp": tables.DEADLY_WOUNDS,
        "lives": hero.charges + 1,
        "armour": hero.armour,
        **{skill: entry.level(skill) for skill in SKILL_BASES},
        "xp_saved": hero.xp,
        "gold_spent": gold_spent(entry),
    }


# A calling's title, the skill that gets its best attribute and most of its XP, and the levels that this may reach.
CALLINGS = (
    ("Fencer", "swords", (11, 12)),
    ("Archer", "bow", (11, 12)),
    ("Knight", "swords", (10, 12)),
    ("Ranger", "bow", (10, 12)),
)
MAGE_CHANCE = 0.25  # that the best attribute goes to POW instead
SAVING_CHANCE = 0.25  # at each further level, of saving what XP is left


def random_hero(rng: random.Random, number: int, short: bool) -> HeroEntry:
    title, main, levels = rng.choice(CALLINGS)
    others = [name for name in Attributes.model_fields if name != SKILL_BASES[main]]
    ranking = [SKILL_BASES[main], *rng.sample(others, 2)]
    if rng.random() < MAGE_CHANCE:
        title, ranking = "Mage", sorted(ranking, key=lambda name: name != "pow")
    attributes = dict(zip(ranking, tables.ATTRIBUTE_VALUES, strict=True))
    skills = {skill: attributes[base] for skill, base in SKILL_BASES.items()}
    xp, level = STARTING_XP, rng.randint(*levels)
    while skills[main] < level:
        xp -= skills[main]
        skills[main] += 1
    while (skill := rng.choice(["magic", *SKILL_BASES])) and skills[skill] <= xp and rng.random() > SAVING_CHANCE:
        xp -= skills[skill]
        skills[skill] += 1
    armour = 0 if short else rng.randint(0, tables.MAX_ARMOUR)
    return HeroEntry(
        name=f"{title} {number}",
        attributes=Attributes(**attributes),
        skills=Skills(**skills),
        armour=armour,
        extra_charges=0 if short else (STARTING_GOLD - armour * tables.ARMOUR_PRICE) // tables.CHARGE_PRICE,
    )
