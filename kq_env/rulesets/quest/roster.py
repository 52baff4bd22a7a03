"""Quest's keys in roster and scenario files."""

from collections.abc import Sequence
from typing import Annotated

from pydantic import Field

from kq_env.arena.state import MAX_FIGHTERS
from kq_env.rulesets import schema
from kq_env.rulesets.quest.tables import FEAT_ROWS, KIND_ROWS, XP_PER_DIFFICULTY, Kind
from kq_env.rulesets.schema import one_of

KINDS_BY_NAME = {kind.name: kind for kind in KIND_ROWS}
FEATS_BY_NAME = {feat.name: feat for feat in FEAT_ROWS}


class FighterEntry(schema.FighterEntry):
    kind: Annotated[str, one_of("kind", KINDS_BY_NAME)] = "knight"
    learned: Sequence[Annotated[str, one_of("combat action", FEATS_BY_NAME)]] = ()

    @property
    def row(self) -> Kind:
        return KINDS_BY_NAME[self.kind]

    @property
    def xp(self) -> int:
        """QST-15: the cost of what is learned."""
        return sum(FEATS_BY_NAME[name].difficulty * XP_PER_DIFFICULTY for name in set(self.learned))


class Roster(schema.Roster):
    ruleset: str = "quest"
    fighters: Sequence[FighterEntry] = Field(min_length=1, max_length=MAX_FIGHTERS - 1)


class ScenarioFile(schema.ScenarioFile):
    decapitate_anyone: bool = False  # switches QST-H4 off
