"""Video Game Quest's records: its fighter, world and game."""

from collections.abc import Sequence

from kq_env.arena import state
from kq_env.arena.state import MAX_FIGHTERS, MAX_TEAMS, Told
from kq_env.native import Ints, flag, many, one, span
from kq_env.rulesets.vgq.tables import (
    ABILITY_PRICES,
    ARMOUR_NAMES,
    MAX_ATTRIBUTE,
    MAX_HP,
    MAX_MEDKITS,
    MAX_SCORE,
    MAX_SHOTS,
    SLOT_NAMES,
    SQUARE_FEET,
    WEAPON_NAMES,
)


class Fighter(state.Fighter):
    """VGQ-H10: dice are rolled in the open, so all that goes into a roll is public. Supplies are not."""

    initiative: int = span(0, MAX_ATTRIBUTE + MAX_SCORE, public=True)
    hp: int = span(0, MAX_HP, public=True)
    max_hp: int = span(0, MAX_HP, public=True)
    atk: int = span(0, MAX_SCORE, public=True)
    dfn: int = span(0, MAX_SCORE, public=True)
    rfx: int = span(0, MAX_SCORE, public=True)
    strength: int = span(0, MAX_ATTRIBUTE, public=True)
    agility: int = span(0, MAX_ATTRIBUTE, public=True)
    abilities: int = span(0, (1 << len(ABILITY_PRICES)) - 1, public=True)
    armour: int = span(0, len(ARMOUR_NAMES) - 1, public=True, names=ARMOUR_NAMES)
    weapons: Ints = span(0, len(WEAPON_NAMES) - 1, len(SLOT_NAMES), public=True, names=WEAPON_NAMES)
    charged: bool = flag(public=True)  # its coil gun
    surprised: bool = flag(public=True)
    fighting: bool = flag(public=True)  # combat has started, for everyone at once
    familiar: bool = flag(public=True)  # of the fighter in the seat before
    relays: bool = flag(public=True)
    unaware: bool = flag()  # it sits out this surprise round
    shots: Ints = span(0, MAX_SHOTS, len(SLOT_NAMES))  # left in each weapon that can run out
    medkits: int = span(0, MAX_MEDKITS)
    spare_feet: int = span(0, SQUARE_FEET // 2)  # left over from its last move


class World(state.World):
    fighters: Sequence[Fighter] = many(Fighter, MAX_FIGHTERS)

    def presume(self, told: Told) -> None:
        """VGQ-H3: combat has started once an enemy has been seen."""
        for seat in told.fresh:
            self.fighters[seat].fighting = any(self.last_seen)


class Game(state.Game):
    world: World = one(World)
    views: Sequence[World] = many(World, MAX_TEAMS)
