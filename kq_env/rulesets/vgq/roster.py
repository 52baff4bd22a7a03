"""Video Game Quest's keys in roster and scenario files."""

from collections.abc import Sequence
from typing import Annotated

from pydantic import Field

from kq_env.arena.state import MAX_FIGHTERS
from kq_env.rulesets import schema
from kq_env.rulesets.schema import Typed, Whole, one_of
from kq_env.rulesets.vgq import tables
from kq_env.rulesets.vgq.tables import ABILITY_PRICES, ARMOUR_NAMES, BESTIARY, WEAPON_NAMES

WeaponName = Annotated[str, one_of("weapon", WEAPON_NAMES)]


class Stats(Typed):
    atk: Whole = tables.BASE_SCORE
    dfn: Whole = tables.BASE_SCORE
    rfx: Whole = tables.BASE_SCORE
    str: Whole = tables.BASE_ATTRIBUTE
    agi: Whole = tables.BASE_ATTRIBUTE
    hp: Whole = tables.BASE_HP


class FighterEntry(schema.FighterEntry):
    creature: Annotated[str, one_of("creature", BESTIARY)] | None = None
    stats: Stats = Field(default_factory=Stats)
    abilities: Sequence[Annotated[str, one_of("ability", ABILITY_PRICES)]] = ()
    familiar: Annotated[str, one_of("familiar", tables.FAMILIARS)] | None = None
    armour: Annotated[str, one_of("armour", ARMOUR_NAMES)] = "none"
    primary: WeaponName = "none"
    secondary: WeaponName = "none"
    tertiary: WeaponName = "none"
    medkits: Whole = Field(0, ge=0, le=1000)
    ropes: Whole = Field(0, ge=0, le=1000)

    @property
    def weapons(self) -> tuple[str, str, str]:
        return self.primary, self.secondary, self.tertiary


class Roster(schema.Roster):
    fighters: Sequence[FighterEntry] = Field(min_length=1, max_length=MAX_FIGHTERS - 1)
