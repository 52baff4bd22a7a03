"""SSKiller's records: its fighter, world and game."""

from collections.abc import Sequence

from kq_env.arena import state
from kq_env.arena.grid import SQUARES
from kq_env.arena.state import MAX_FIGHTERS, MAX_TEAMS
from kq_env.native import Ints, Record, flag, many, one, span
from kq_env.rulesets.sskiller.tables import (
    DEADLY_WOUNDS,
    LOCKS_REMEMBERED,
    MAX_ARMOUR,
    MAX_ATTRIBUTE,
    MAX_CHARGES,
    MAX_SKILL,
    MAX_XP,
    SKILL_NAMES,
    STUN_ROUNDS,
)


class Lock(Record):
    """A door that a hero has failed to pick."""

    square: int = span(0, SQUARES - 1)  # the one south or east of the door
    west: bool = flag()  # the door is on that square's west side, not its north
    tries: int = span(0, MAX_ATTRIBUTE)


class Fighter(state.Fighter):
    """SSK-H13: skills are rolled in the open, and the ring shows its charges. Saved XP and castings are secret."""

    initiative: int = span(0, MAX_FIGHTERS, public=True)  # its place at the table
    wounds: int = span(0, DEADLY_WOUNDS, public=True)
    charges: int = span(0, MAX_CHARGES, public=True)
    starting_charges: int = span(0, MAX_CHARGES, public=True)
    armour: int = span(0, MAX_ARMOUR, public=True)
    stunned: int = span(0, STUN_ROUNDS, public=True)  # rounds left, this one included
    skills: Ints = span(0, MAX_SKILL, len(SKILL_NAMES), public=True)
    xp: int = span(0, MAX_XP)
    dex: int = span(0, MAX_ATTRIBUTE)
    power: int = span(0, MAX_ATTRIBUTE)
    castings: int = span(0, MAX_ATTRIBUTE)  # left in this life
    laughed: bool = flag()  # it has had its XP for a natural 18
    returning: bool = flag()  # it died this round, and its ring will remake it
    locks: Sequence[Lock] = many(Lock, LOCKS_REMEMBERED)


class World(state.World):
    fighters: Sequence[Fighter] = many(Fighter, MAX_FIGHTERS)


class Game(state.Game):
    world: World = one(World)
    views: Sequence[World] = many(World, MAX_TEAMS)


class Setup(state.Setup):
    short: bool = flag()
