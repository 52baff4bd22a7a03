"""The three packages that make a character. Each is chosen by name, or rolled on a d20."""

from collections.abc import Sequence
from typing import NamedTuple, TypeVar

ATTRIBUTE_NAMES = ("strength", "reflexes", "toughness", "intelligence", "senses")
POOL_ATTRIBUTES = ("toughness", "intelligence", "senses")  # KS-5
STARTING_ITEMS = 3  # KS-17


class AttributePackage(NamedTuple):
    """KS-2."""

    name: str
    up_to: int  # the highest d20 that picks it
    start: tuple[int, ...]
    spare: int
    caps: tuple[int, ...]
    one_at_five: bool = False
    common_sense: int = 0


class PoolPackage(NamedTuple):
    """KS-4."""

    name: str
    up_to: int
    start: tuple[int, ...]
    spare: int = 0
    all_in_one: bool = False


class SkillPackage(NamedTuple):
    """KS-13."""

    name: str
    up_to: int
    elite: int
    signature: bool = False
    specialist: bool = False
    talent: bool = False


ATTRIBUTE_PACKAGES = (
    AttributePackage("balanced", 4, (2, 2, 2, 2, 2), 5, (4, 4, 4, 4, 4)),
    AttributePackage("specialist", 8, (1, 1, 1, 1, 1), 5, (4, 4, 4, 4, 4), one_at_five=True),
    AttributePackage("brawn", 13, (4, 1, 4, 1, 1), 4, (5, 3, 5, 3, 3)),
    AttributePackage("brain", 17, (1, 1, 1, 4, 4), 4, (3, 3, 3, 5, 5)),
    AttributePackage("average joe", 20, (2, 2, 2, 2, 2), 3, (3, 3, 3, 3, 3), common_sense=5),
)
POOL_PACKAGES = (
    PoolPackage("balanced", 4, (2, 2, 2), spare=3),
    PoolPackage("specialist", 7, (0, 0, 0), spare=10, all_in_one=True),
    PoolPackage("blue collar badass", 12, (5, 0, 5)),
    PoolPackage("mastermind", 16, (0, 5, 5)),
    PoolPackage("suave killer", 20, (5, 5, 0)),
)
SKILL_PACKAGES = (
    SkillPackage("balanced", 5, 1, signature=True),
    SkillPackage("versatile", 10, 3),
    SkillPackage("specialist", 15, 0, signature=True, specialist=True),
    SkillPackage("raw talent", 20, 2, talent=True),
)

Package = TypeVar("Package", AttributePackage, PoolPackage, SkillPackage)


def rolled(packages: Sequence[Package], d20: int) -> Package:
    return next(package for package in packages if d20 <= package.up_to)


def named(packages: Sequence[Package], name: str) -> Package:
    return next(package for package in packages if package.name == name)
