"""Random crews: each package by the book's d20, and every choice that it leaves made by chance."""

import random
from collections.abc import Collection
from typing import Any

from kq_env.rulesets.killsplosion.packages import (
    ATTRIBUTE_NAMES,
    ATTRIBUTE_PACKAGES,
    POOL_PACKAGES,
    SKILL_PACKAGES,
    STARTING_ITEMS,
    rolled,
)
from kq_env.rulesets.killsplosion.roster import FIRST_AID_KIT, KEVLAR_VEST, PHONE, VEHICLE_GEAR, FighterEntry, Roster
from kq_env.rulesets.killsplosion.tables import (
    MAX_ATTRIBUTE,
    POOL_NAMES,
    SIGNATURE_NAMES,
    SKILL_NAMES,
    SKILL_POOL,
    WEAPON_ROWS,
)

_GUNS = [weapon.name for weapon in WEAPON_ROWS if weapon.gun and not weapon.rare]
_MELEE = [weapon.name for weapon in WEAPON_ROWS[1:] if not weapon.gun]


def random_roster(rng: random.Random, size: int) -> Roster:
    entries: list[FighterEntry] = []
    for number in range(1, size + 1):
        table = {"name": "unnamed", "gear": _gear(rng), **_attributes(rng), **_pools(rng)}
        table |= _skills(rng, FighterEntry.model_validate(table), [entry.signature for entry in entries])
        entries.append(FighterEntry.model_validate(table | {"name": f"{table['pool_package'].title()} {number}"}))
    return Roster(name="Random crew", fighters=entries)


def _attributes(rng: random.Random) -> dict[str, Any]:
    """KS-2."""
    package = rolled(ATTRIBUTE_PACKAGES, rng.randint(1, 20))
    scores, caps = (dict(zip(ATTRIBUTE_NAMES, row, strict=True)) for row in (package.start, package.caps))
    if package.one_at_five:
        scores[rng.choice(ATTRIBUTE_NAMES)] = MAX_ATTRIBUTE
    for _ in range(package.spare):
        scores[rng.choice([name for name in scores if scores[name] < caps[name]])] += 1
    return {"attribute_package": package.name, "attributes": scores}


def _pools(rng: random.Random) -> dict[str, Any]:
    """KS-4."""
    package = rolled(POOL_PACKAGES, rng.randint(1, 20))
    picks = rng.choices([rng.choice(POOL_NAMES)] if package.all_in_one else POOL_NAMES, k=package.spare)
    return {"pool_package": package.name, "pool_points": {name: picks.count(name) for name in POOL_NAMES}}


def _skills(rng: random.Random, entry: FighterEntry, claimed: Collection[str | None]) -> dict[str, Any]:
    """KS-13. A package is rolled again if teammates have claimed every Signature Move that it could pick."""
    pools = entry.pools()
    signatures = [name for name, size in zip(SIGNATURE_NAMES, pools, strict=True) if size and name not in claimed]
    package = rolled(SKILL_PACKAGES, rng.randint(1, 20))
    while package.signature and not signatures:
        package = rolled(SKILL_PACKAGES, rng.randint(1, 20))
    skills = [name for name, pool in zip(SKILL_NAMES, SKILL_POOL, strict=True) if pools[pool]]
    talents = [name for name, score in entry.scores().items() if score < MAX_ATTRIBUTE]
    return {
        "skill_package": package.name,
        "elite": rng.choices(skills, k=package.elite),
        "signature": rng.choice(signatures) if package.signature else None,
        "talent": rng.choice(talents) if package.talent else None,
    }


def _gear(rng: random.Random) -> list[str]:
    """KS-17: a gun, and two other things."""
    others = [rng.choice(VEHICLE_GEAR), rng.choice(_MELEE), KEVLAR_VEST, FIRST_AID_KIT, PHONE]
    return [rng.choice(_GUNS), *rng.sample(others, STARTING_ITEMS - 1)]
