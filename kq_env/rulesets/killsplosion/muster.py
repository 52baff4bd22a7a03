"""Turn a roster into fighter records and sheets, and say why one is not legal."""

import itertools
from collections import Counter
from collections.abc import Iterator
from typing import Any

from kq_env.arena.state import ALIVE
from kq_env.rulesets.killsplosion.packages import (
    ATTRIBUTE_NAMES,
    ATTRIBUTE_PACKAGES,
    POOL_PACKAGES,
    SKILL_PACKAGES,
    STARTING_ITEMS,
    named,
)
from kq_env.rulesets.killsplosion.roster import (
    FIRST_AID_KIT,
    KEVLAR_VEST,
    PHONE,
    RARE_GEAR,
    VEHICLE_GEAR,
    FighterEntry,
    Roster,
    in_order,
)
from kq_env.rulesets.killsplosion.state import Fighter
from kq_env.rulesets.killsplosion.tables import (
    CLUB,
    HP_PER_TOUGHNESS,
    KEVLAR,
    MAX_ATTRIBUTE,
    POOL_NAMES,
    SIGNATURE_NAMES,
    SKILL_NAMES,
    SKILL_POOL,
    VEHICLE_NAMES,
    WEAPON_NAMES,
)
from kq_env.rulesets.killsplosion.wounds import place_extra_hp


def roster_faults(crew: Roster) -> Iterator[str]:
    """KS-10: within a crew, the first to list a Signature Move has it."""
    owners: dict[str, FighterEntry] = {}
    for entry in crew.fighters:
        for fault in itertools.chain(_attributes(entry), _pools(entry), _skills(entry), _gear(entry)):
            yield f"{entry.name}: {fault}"
        if not any(in_order(entry.extra_hp)):
            yield f"{entry.name}: extra_hp: give some location a share"
        if entry.signature and owners.setdefault(entry.signature, entry) is not entry:
            yield f"{entry.name}: signature: {owners[entry.signature].name} has already claimed {entry.signature}"


def _attributes(entry: FighterEntry) -> Iterator[str]:
    """KS-2."""
    package, scores = named(ATTRIBUTE_PACKAGES, entry.attribute_package), entry.bought()
    rows = list(zip(ATTRIBUTE_NAMES, scores, package.start, package.caps, strict=True))
    if package.one_at_five:
        if MAX_ATTRIBUTE in scores:
            del rows[scores.index(MAX_ATTRIBUTE)]
        else:
            yield f"attributes: the {package.name} package sets one attribute to {MAX_ATTRIBUTE}"
    for name, score, start, cap in rows:
        if not start <= score <= cap:
            yield f"attributes.{name}: {score}, but the {package.name} package allows {start} to {cap}"
    if (spent := sum(max(0, score - start) for _, score, start, _ in rows)) > package.spare:
        yield f"attributes: {spent} points spent, and the {package.name} package has {package.spare}"


def _pools(entry: FighterEntry) -> Iterator[str]:
    """KS-4."""
    package, points = named(POOL_PACKAGES, entry.pool_package), in_order(entry.pool_points)
    if sum(points) > package.spare:
        yield f"pool_points: {sum(points)} placed, and the {package.name} package has {package.spare} to place"
    elif package.all_in_one and package.spare not in points:
        yield f"pool_points: the {package.name} package puts all {package.spare} in one pool"


def _skills(entry: FighterEntry) -> Iterator[str]:
    """KS-13: the package's picks. KS-9: each needs its pool."""
    package, pools = named(SKILL_PACKAGES, entry.skill_package), entry.pools()
    if len(entry.elite) > package.elite:
        yield f"elite: {len(entry.elite)} picked, and the {package.name} package has {package.elite}"
    if entry.signature and not package.signature:
        yield f"signature: the {package.name} package has no Signature Move"
    if entry.talent and not package.talent:
        yield f"talent: the {package.name} package raises no attribute"
    elif entry.talent and entry.scores()[entry.talent] > MAX_ATTRIBUTE:
        yield f"talent: {entry.talent} is already {MAX_ATTRIBUTE}"
    picks = [("elite", name, SKILL_POOL[SKILL_NAMES.index(name)]) for name in dict.fromkeys(entry.elite)]
    picks += [("signature", name, pool) for pool, name in enumerate(SIGNATURE_NAMES) if name == entry.signature]
    for key, name, pool in picks:
        if not pools[pool]:
            yield f"{key}: {name} needs the {POOL_NAMES[pool]} pool"


def _gear(entry: FighterEntry) -> Iterator[str]:
    """KS-17, KS-18: three common items, and a club for nothing. KS-22: rare ones must be found."""
    items = Counter(item for item in entry.gear if item != WEAPON_NAMES[CLUB])
    if items.total() > STARTING_ITEMS:
        yield f"gear: {items.total()} items, and a character starts with {STARTING_ITEMS}"
    if sum(item in VEHICLE_GEAR for item in items) > 1:
        yield "gear: only one vehicle can be driven"
    for item, count in items.items():
        if item in RARE_GEAR:
            yield f"gear: {item} is rare, and a character starts with common items"
        elif count > 1:
            yield f"gear: a second {item} would do nothing"


def fighter_of(entry: FighterEntry) -> Fighter:
    """KS-18: everyone has a club. The extra hit points are the average until a game rolls them."""
    killer, scores = Fighter(), entry.scores()
    killer.status = ALIVE
    killer.strength, killer.reflexes = scores["strength"], scores["reflexes"]
    killer.toughness, killer.senses = scores["toughness"], scores["senses"]
    for pool, size in enumerate(entry.pools()):
        killer.points[pool] = killer.pools[pool] = size
    for skill, name in enumerate(SKILL_NAMES):
        killer.ranks[skill] = entry.elite.count(name)
    if entry.signature:
        killer.signatures = 1 << SIGNATURE_NAMES.index(entry.signature)
        killer.specialty = killer.signatures * named(SKILL_PACKAGES, entry.skill_package).specialist
    for location, share in enumerate(in_order(entry.extra_hp)):
        killer.shares[location] = share
    place_extra_hp(killer, int(killer.toughness * (3.5 + HP_PER_TOUGHNESS)))
    killer.weapons = 1 << CLUB | sum(1 << index for index, name in enumerate(WEAPON_NAMES) if name in entry.gear)
    killer.vehicle = next((VEHICLE_NAMES.index(item) for item in entry.gear if item in VEHICLE_GEAR), 0)
    killer.kevlar = KEVLAR * (KEVLAR_VEST in entry.gear)
    killer.first_aid, killer.phone = FIRST_AID_KIT in entry.gear, PHONE in entry.gear
    return killer


def sheet_row(entry: FighterEntry) -> dict[str, Any]:
    killer = fighter_of(entry)
    return {
        "name": entry.name,
        "hp": sum(killer.hp),
        "extra_hp": f"{killer.toughness}d6+{HP_PER_TOUGHNESS * killer.toughness}",
        **entry.scores(),
        **{name.replace(" ", "_"): size for name, size in zip(POOL_NAMES, entry.pools(), strict=True)},
        "elite": ", ".join(entry.elite),
        "signature": entry.signature or "",
        "gear": ", ".join(entry.gear),
    }
