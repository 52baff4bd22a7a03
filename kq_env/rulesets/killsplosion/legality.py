"""Every reason why a crew is not legal. Points and picks may be left unspent."""

import itertools
from collections import Counter
from collections.abc import Iterator

from kq_env.rulesets.killsplosion.packages import (
    ATTRIBUTE_NAMES,
    ATTRIBUTE_PACKAGES,
    POOL_PACKAGES,
    SKILL_PACKAGES,
    STARTING_ITEMS,
    named,
)
from kq_env.rulesets.killsplosion.roster import RARE_GEAR, VEHICLE_GEAR, Crew, KillerEntry, in_order
from kq_env.rulesets.killsplosion.tables import (
    CLUB,
    MAX_ATTRIBUTE,
    POOL_NAMES,
    SIGNATURE_NAMES,
    SKILL_NAMES,
    SKILL_POOL,
    WEAPON_NAMES,
)


def crew_faults(crew: Crew) -> Iterator[str]:
    """KS-10: within a crew, the first to list a Signature Move has it."""
    owners: dict[str, KillerEntry] = {}
    for entry in crew.fighters:
        for fault in itertools.chain(_attributes(entry), _pools(entry), _skills(entry), _gear(entry)):
            yield f"{entry.name}: {fault}"
        if not any(in_order(entry.extra_hp)):
            yield f"{entry.name}: extra_hp: give some location a share"
        if entry.signature and owners.setdefault(entry.signature, entry) is not entry:
            yield f"{entry.name}: signature: {owners[entry.signature].name} has already claimed {entry.signature}"


def _attributes(entry: KillerEntry) -> Iterator[str]:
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


def _pools(entry: KillerEntry) -> Iterator[str]:
    """KS-4."""
    package, points = named(POOL_PACKAGES, entry.pool_package), in_order(entry.pool_points)
    if sum(points) > package.spare:
        yield f"pool_points: {sum(points)} placed, and the {package.name} package has {package.spare} to place"
    elif package.all_in_one and package.spare not in points:
        yield f"pool_points: the {package.name} package puts all {package.spare} in one pool"


def _skills(entry: KillerEntry) -> Iterator[str]:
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


def _gear(entry: KillerEntry) -> Iterator[str]:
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
