"""Killsplosion's roster and scenario files, and the character that an entry describes."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from kq_env.arena.state import ALIVE, MAX_FIGHTERS
from kq_env.errors import spelt
from kq_env.rulesets.killsplosion.body import place_extra_hp
from kq_env.rulesets.killsplosion.packages import (
    ATTRIBUTE_NAMES,
    ATTRIBUTE_PACKAGES,
    POOL_ATTRIBUTES,
    POOL_PACKAGES,
    SKILL_PACKAGES,
    Package,
    named,
    rolled,
)
from kq_env.rulesets.killsplosion.state import MAX_SHARE, Killer
from kq_env.rulesets.killsplosion.tables import (
    CLUB,
    COMMON_SENSE,
    GUN_NAMES,
    HP_PER_TOUGHNESS,
    KEVLAR,
    MAX_ATTRIBUTE,
    MAX_LOOSE_GUNS,
    POOL_NAMES,
    SIGNATURE_NAMES,
    SKILL_NAMES,
    VEHICLE_NAMES,
    WEAPON_NAMES,
    WEAPON_ROWS,
)
from kq_env.rulesets.schema import FighterEntry, Roster, ScenarioFile, Typed, Whole, one_of

VEHICLE_GEAR = VEHICLE_NAMES[1:]
PHONE, FIRST_AID_KIT, KEVLAR_VEST = "phone", "first aid kit", "kevlar"
COMMON_GEAR = [*(row.name for row in WEAPON_ROWS if not row.rare), *VEHICLE_GEAR, PHONE, FIRST_AID_KIT, KEVLAR_VEST]
RARE_GEAR = [*(row.name for row in WEAPON_ROWS if row.rare), "sports car", "helicopter"]  # KS-22
ANY_RARE_NAME = "rare"


def _chosen_or_rolled(packages: Sequence[Package]) -> BeforeValidator:
    def name_of(value: Any) -> str:
        if type(value) is not int:
            return spelt("package", str(value), [package.name for package in packages])
        if not 1 <= value <= 20:
            raise ValueError(f"a d20 cannot roll {value}")
        return rolled(packages, value).name

    return BeforeValidator(name_of)


Attribute = Annotated[Whole, Field(ge=1, le=MAX_ATTRIBUTE)] | None  # KS-1
Points = Annotated[Whole, Field(ge=0, le=MAX_SHARE)]


class Attributes(Typed):
    """One that is not given stays where its package starts it."""

    strength: Attribute = None
    reflexes: Attribute = None
    toughness: Attribute = None
    intelligence: Attribute = None
    senses: Attribute = None


class PoolPoints(Typed):
    cool: Points = 0
    cunning: Points = 0
    common_sense: Points = 0


class Shares(Typed):
    head: Points = 0
    chest: Points = 0
    groin: Points = 0
    left_arm: Points = 0
    right_arm: Points = 0
    left_leg: Points = 0
    right_leg: Points = 0


def in_order(table: Typed) -> list[Any]:
    return [value for _, value in table]


class KillerEntry(FighterEntry):
    attribute_package: Annotated[str, _chosen_or_rolled(ATTRIBUTE_PACKAGES)] = "balanced"
    attributes: Attributes = Field(default_factory=Attributes)  # before Raw Talent
    pool_package: Annotated[str, _chosen_or_rolled(POOL_PACKAGES)] = "balanced"
    pool_points: PoolPoints = Field(default_factory=PoolPoints)  # where the package's spare points go
    skill_package: Annotated[str, _chosen_or_rolled(SKILL_PACKAGES)] = "balanced"
    elite: Sequence[Annotated[str, one_of("skill", SKILL_NAMES)]] = ()
    signature: Annotated[str, one_of("Signature Move", SIGNATURE_NAMES)] | None = None
    talent: Annotated[str, one_of("attribute", ATTRIBUTE_NAMES)] | None = None
    extra_hp: Shares = Field(default_factory=lambda: Shares(head=1, chest=1))  # KS-H5
    gear: Sequence[Annotated[str, one_of("item", COMMON_GEAR + RARE_GEAR)]] = (
        "automatic pistol",
        KEVLAR_VEST,
        FIRST_AID_KIT,
    )

    def bought(self) -> list[int]:
        """The attributes as the package and its points leave them."""
        start = named(ATTRIBUTE_PACKAGES, self.attribute_package).start
        return [given or usual for given, usual in zip(in_order(self.attributes), start, strict=True)]

    def scores(self) -> Mapping[str, int]:
        """KS-13: with Raw Talent."""
        return {name: score + (name == self.talent) for name, score in zip(ATTRIBUTE_NAMES, self.bought(), strict=True)}

    def pools(self) -> list[int]:
        """KS-4, KS-5: only an owned pool adds its attribute. KS-H9: Average Joe always owns Common Sense."""
        start, scores = named(POOL_PACKAGES, self.pool_package).start, self.scores()
        sizes = [usual + spare for usual, spare in zip(start, in_order(self.pool_points), strict=True)]
        sizes[COMMON_SENSE] += named(ATTRIBUTE_PACKAGES, self.attribute_package).common_sense
        return [size and size + scores[name] for size, name in zip(sizes, POOL_ATTRIBUTES, strict=True)]


class Crew(Roster):
    ruleset: str = "killsplosion"
    fighters: Sequence[KillerEntry] = Field(min_length=1, max_length=MAX_FIGHTERS - 1)


class KillsplosionScenario(ScenarioFile):
    guns: Sequence[Annotated[str, one_of("gun", [ANY_RARE_NAME, *GUN_NAMES])]] = Field(
        (ANY_RARE_NAME,), max_length=MAX_LOOSE_GUNS
    )


def killer_of(entry: KillerEntry) -> Killer:
    """KS-18: everyone has a club. The extra hit points are the average until a game rolls them."""
    killer, scores = Killer(), entry.scores()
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


def sheet_of(entry: KillerEntry) -> dict[str, Any]:
    killer = killer_of(entry)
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
