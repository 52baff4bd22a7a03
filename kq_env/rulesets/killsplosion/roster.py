"""Killsplosion's keys in roster and scenario files."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from kq_env.arena.state import MAX_FIGHTERS
from kq_env.errors import match_name
from kq_env.rulesets import schema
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
from kq_env.rulesets.killsplosion.state import MAX_SHARE
from kq_env.rulesets.killsplosion.tables import (
    COMMON_SENSE,
    GUN_NAMES,
    MAX_ATTRIBUTE,
    MAX_LOOSE_GUNS,
    SIGNATURE_NAMES,
    SKILL_NAMES,
    VEHICLE_NAMES,
    WEAPON_ROWS,
)
from kq_env.rulesets.schema import Typed, Whole, one_of

VEHICLE_GEAR = VEHICLE_NAMES[1:]
PHONE, FIRST_AID_KIT, KEVLAR_VEST = "phone", "first aid kit", "kevlar"
COMMON_GEAR = [*(row.name for row in WEAPON_ROWS if not row.rare), *VEHICLE_GEAR, PHONE, FIRST_AID_KIT, KEVLAR_VEST]
RARE_GEAR = [*(row.name for row in WEAPON_ROWS if row.rare), "sports car", "helicopter"]  # KS-22
ANY_RARE_NAME = "rare"


def _chosen_or_rolled(packages: Sequence[Package]) -> BeforeValidator:
    def name_of(value: Any) -> str:
        if type(value) is not int:
            return match_name("package", str(value), [package.name for package in packages])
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


class FighterEntry(schema.FighterEntry):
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


class Roster(schema.Roster):
    ruleset: str = "killsplosion"
    fighters: Sequence[FighterEntry] = Field(min_length=1, max_length=MAX_FIGHTERS - 1)


class ScenarioFile(schema.ScenarioFile):
    guns: Sequence[Annotated[str, one_of("gun", [ANY_RARE_NAME, *GUN_NAMES])]] = Field(
        (ANY_RARE_NAME,), max_length=MAX_LOOSE_GUNS
    )
