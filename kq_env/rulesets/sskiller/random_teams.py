"""Random legal heroes. Each follows a calling."""

import random

from kq_env.rulesets.sskiller import tables
from kq_env.rulesets.sskiller.roster import Attributes, FighterEntry, Skills
from kq_env.rulesets.sskiller.tables import SKILL_BASES, STARTING_GOLD, STARTING_XP

# A calling's title, the skill that gets its best attribute and most of its XP, and the levels that this may reach.
CALLINGS = (
    ("Fencer", "swords", (11, 12)),
    ("Archer", "bow", (11, 12)),
    ("Knight", "swords", (10, 12)),
    ("Ranger", "bow", (10, 12)),
)
MAGE_CHANCE = 0.25  # that the best attribute goes to POW instead
SAVING_CHANCE = 0.25  # at each further level, of saving what XP is left


def random_hero(rng: random.Random, number: int, short: bool) -> FighterEntry:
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
    return FighterEntry(
        name=f"{title} {number}",
        attributes=Attributes(**attributes),
        skills=Skills(**skills),
        armour=armour,
        extra_charges=0 if short else (STARTING_GOLD - armour * tables.ARMOUR_PRICE) // tables.CHARGE_PRICE,
    )
