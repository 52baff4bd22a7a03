"""SSKiller's keys in roster and scenario files."""

from collections.abc import Sequence

from pydantic import Field

from kq_env.arena.state import MAX_FIGHTERS
from kq_env.rulesets import schema
from kq_env.rulesets.schema import Typed, Whole
from kq_env.rulesets.sskiller.tables import MAX_SKILL, SKILL_BASES


class Attributes(Typed):
    str: Whole = 6
    dex: Whole = 5
    pow: Whole = 4


class Skills(Typed):
    swords: Whole | None = Field(None, le=MAX_SKILL)
    bow: Whole | None = Field(None, le=MAX_SKILL)
    lockpick: Whole | None = Field(None, le=MAX_SKILL)
    magic: Whole | None = Field(None, le=MAX_SKILL)


class FighterEntry(schema.FighterEntry):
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


class Roster(schema.Roster):
    fighters: Sequence[FighterEntry] = Field(min_length=1, max_length=MAX_FIGHTERS - 1)


class ScenarioFile(schema.ScenarioFile):
    """SSK-13: the scenario stands in for the GM."""

    short: bool = False  # SSK-H11
