"""KILLQUEST's keys in roster and scenario files."""

from collections.abc import Sequence
from typing import Annotated, Any, ClassVar, Self

from pydantic import BeforeValidator, Field, model_validator

from kq_env.arena.state import MAX_FIGHTERS, MAX_ROUNDS, MAX_TEAMS
from kq_env.errors import plain
from kq_env.rulesets import schema
from kq_env.rulesets.killquest import tables
from kq_env.rulesets.killquest.gear import items
from kq_env.rulesets.killquest.state import MAX_AMOUNT, MAX_HP, MAX_ITEMS, MAX_LEVEL, MAX_STAT, SKILL_NAMES, STAT_NAMES
from kq_env.rulesets.killquest.zone.furnishing import FEATURE_ROWS
from kq_env.rulesets.ranges import OrRange
from kq_env.rulesets.schema import Typed, Whole, one_of

BASE_STAT, LOWEST_STAT, NEW_STAT_CAP = 9, 6, 20  # STAT-1, STAT-3, STAT-2
HAND_GRENADES = "hand grenades"  # SKILL-6: one model
WEAPON_SKILLS = (*tables.NAMES[1 : items.EXPLOSIVE], HAND_GRENADES)
FOR_SALE = tables.NAMES[1 : items.KEY]
GUNS = tables.NAMES[1 : items.LAW]
GRENADES = tables.NAMES[items.EXPLOSIVE : items.FLARE + 1]
ARRIVALS = ("random", "grouped", "scattered")  # in the order of BY_CHANCE, ALWAYS, NEVER
SKIES = ("random", "open", "ceiling")
MAX_FUNDS = 10_000_000


def _no_repeats(table: Any) -> Any:
    if isinstance(table, dict) and len({plain(str(key)) for key in table}) < len(table):
        raise ValueError("a key is given twice, spelt differently")
    return table


_ONCE_EACH = BeforeValidator(_no_repeats)


class Gear(Typed):
    """One line of a fighter's gear. A bare name will do where no other key is needed."""

    item: Annotated[str, one_of("item", FOR_SALE)]
    count: Whole = Field(1, ge=1, le=MAX_ITEMS)
    rounds: Whole | None = Field(None, ge=0, le=MAX_AMOUNT)  # in all, the guns' loads included; by default, a load each
    ammo: Annotated[str, one_of("ammunition", items.AMMO_NAMES)] = "plain"
    gun: Annotated[str, one_of("gun", GUNS)] | None = None  # that loose rounds fit
    grenade: Annotated[str, one_of("grenade", GRENADES)] | None = None  # in an M203
    scope: Whole = Field(0, ge=0, le=items.MAX_SCOPE)
    bonus: Whole = Field(1, ge=1, le=items.MAX_SCOPE)  # of a tool kit
    feet: Whole = Field(10, ge=1, le=MAX_AMOUNT)
    left: Whole | None = Field(None, ge=1)  # in a used first aid kit or shield
    self_destruct: bool = False  # on a weapon
    rig: Whole = Field(0, ge=0, le=10_000)  # dollars of self-destruct on other gear

    @model_validator(mode="before")
    @classmethod
    def _from_name(cls, entry: Any) -> Any:
        return {"item": entry} if isinstance(entry, str) else entry

    @property
    def kind(self) -> int:
        return tables.NAMES.index(self.item)

    @property
    def bullets(self) -> int:
        """How many rounds this line buys."""
        if self.rounds is not None:
            return self.rounds
        return self.count * tables.KINDS[self.kind].holds if items.is_gun(self.kind) else 0

    @model_validator(mode="after")
    def _check_keys_apply(self) -> Self:
        kind = self.kind
        shoots, explodes = items.is_gun(kind) or kind == items.ROUNDS, kind == items.EXPLOSIVE
        applies = {
            "rounds": shoots,
            "ammo": shoots,
            "gun": kind == items.ROUNDS,
            "grenade": kind == items.M203,
            "scope": items.is_gun(kind) or kind == items.LAW,
            "bonus": kind == items.TOOL_KIT,
            "feet": kind in (items.ROPE, items.STRING),
            "left": kind in (items.FIRST_AID_KIT, items.SHIELD),
            "self_destruct": items.is_weapon(kind) or explodes,
            "rig": not (items.is_weapon(kind) or explodes or kind == items.ROUNDS),
            "count": kind != items.ROUNDS,
        }
        given = self.model_dump(exclude_defaults=True)
        faults = [f"{key} does not apply to {self.item}" for key, fits in applies.items() if key in given and not fits]
        if kind == items.ROUNDS and not (self.gun and self.rounds):
            faults.append("loose rounds need `gun` and `rounds`")
        if applies["left"] and (self.left or 0) > tables.KINDS[kind].holds:
            faults.append(f"left: a new {self.item} has only {tables.KINDS[kind].holds}")
        if faults:
            raise ValueError("\n".join(faults))
        return self


class FighterEntry(schema.FighterEntry):
    stats: Annotated[
        dict[Annotated[str, one_of("stat", STAT_NAMES)], Annotated[Whole, Field(ge=1, le=MAX_STAT)]], _ONCE_EACH
    ] = Field(default_factory=dict)
    skills: Annotated[
        dict[Annotated[str, one_of("skill", SKILL_NAMES + WEAPON_SKILLS)], Annotated[Whole, Field(ge=0, le=MAX_LEVEL)]],
        _ONCE_EACH,
    ] = Field(default_factory=dict)
    gear: Sequence[Gear] = Field((), max_length=100)  # the first weapon starts in hand
    veteran: bool = False  # has survived a battle, so the limits on new fighters no longer apply

    def stat(self, name: str) -> int:
        return self.stats.get(name, BASE_STAT)


class Roster(schema.Roster):
    funds: Whole | None = Field(None, ge=0, le=MAX_FUNDS)  # dollars; a budget to check it against
    fighters: Sequence[FighterEntry] = Field(min_length=1, max_length=MAX_FIGHTERS - 1)


Funds = Annotated[Whole, Field(ge=0, le=MAX_FUNDS), OrRange]  # dollars


class TeamEntry(schema.TeamEntry):
    funds: Funds | None = None
    hp: Whole = Field(MAX_HP, ge=1, le=MAX_HP)  # each fighter arrives wounded down to this
    arrival: Annotated[str, one_of("arrival", ARRIVALS)] | None = None
    bribe: Whole = Field(0, ge=0, le=200, multiple_of=100)  # dollars, on top of the team's funds
    prefers: Annotated[str, one_of("arrival", ARRIVALS[1:])] = "grouped"


class ScenarioFile(schema.ScenarioFile):
    team_keys: ClassVar[dict[str, str]] = {"team_size": "size", "funds": "funds"}

    funds: Funds = 4400  # for each team
    arrival: Annotated[str, one_of("arrival", ARRIVALS)] = "random"
    sky: Annotated[str, one_of("sky", SKIES)] = "random"
    salvage_rounds: Whole = Field(0, ge=0, le=MAX_ROUNDS)
    features: Annotated[
        dict[
            Annotated[str, one_of("feature", [row.key for row in FEATURE_ROWS])],
            Annotated[Whole, Field(ge=0, le=200), OrRange],
        ],
        _ONCE_EACH,
    ] = Field(default_factory=dict)
    teams: Sequence[TeamEntry] = Field(default_factory=lambda: [TeamEntry()] * 2, min_length=2, max_length=MAX_TEAMS)
