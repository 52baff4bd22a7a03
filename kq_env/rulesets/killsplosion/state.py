"""Killsplosion's records: its fighter, world and game."""

from collections.abc import Sequence

from kq_env.arena import state
from kq_env.arena.grid import PRIZE, SQUARES
from kq_env.arena.state import MAX_FIGHTERS, MAX_TEAMS, Told
from kq_env.native import Ints, flag, many, one, span
from kq_env.rulesets.killsplosion.tables import (
    ALL_SIGNATURES,
    ALL_WEAPONS,
    COVER_ROWS,
    GUN_NAMES,
    KEVLAR,
    LOCATIONS,
    MAX_ATTRIBUTE,
    MAX_HP,
    MAX_LOOSE_GUNS,
    MAX_POOL,
    MAX_RANK,
    POOLS,
    QUIET_ROUNDS,
    SKILLS,
    VEHICLE_NAMES,
)

THIS_ROUND, NEXT_ROUND = 1, 2  # bits of `winded`
MAX_SHARE = 100
ANY_RARE = len(GUN_NAMES) + 1  # in `BrawlSetup.guns`


class Fighter(state.Fighter):
    """KS-H12: an enemy sees the public fields."""

    hp: Ints = span(0, MAX_HP, LOCATIONS, public=True)
    full_hp: Ints = span(0, MAX_HP, LOCATIONS, public=True)
    kevlar: int = span(0, KEVLAR, public=True)
    strength: int = span(0, MAX_ATTRIBUTE, public=True)
    reflexes: int = span(0, MAX_ATTRIBUTE, public=True)
    senses: int = span(0, MAX_ATTRIBUTE, public=True)
    vehicle: int = span(0, len(VEHICLE_NAMES) - 1, public=True, names=VEHICLE_NAMES)
    signatures: int = span(0, ALL_SIGNATURES, public=True)  # a bit for each
    winded: int = span(0, THIS_ROUND | NEXT_ROUND, public=True)  # rounds lost to a ruined groin
    spent: bool = flag(public=True)  # paid for a skill in the round last played
    weapons: int = span(0, ALL_WEAPONS, public=True)  # a bit for each
    fired: int = span(0, ALL_WEAPONS)  # guns used in this battle
    empty: int = span(0, ALL_WEAPONS)
    quiet: int = span(0, QUIET_ROUNDS)  # rounds in a row that ended with no enemy in sight
    points: Ints = span(0, MAX_POOL, POOLS)
    pools: Ints = span(0, MAX_POOL, POOLS)  # their sizes; 0 for a pool not owned
    ranks: Ints = span(0, MAX_RANK, SKILLS)
    specialty: int = span(0, ALL_SIGNATURES)
    spoils: int = span(0, ALL_SIGNATURES)  # Signature Moves of those just killed
    cover: int = span(0, len(COVER_ROWS) - 1, names=[cover.name for cover in COVER_ROWS])
    toughness: int = span(0, MAX_ATTRIBUTE)
    shares: Ints = span(0, MAX_SHARE, LOCATIONS)  # of the extra hit points
    first_aid: bool = flag()
    phone: bool = flag()
    looted: bool = flag()
    poised: bool = flag()  # this round's Wary or Show Off has yet to be set off
    doubted: bool = flag()  # under a Reality Check this round


class World(state.World):
    gun_squares: Ints = span(0, SQUARES - 1, MAX_LOOSE_GUNS)  # where the scenario's guns were laid
    fighters: Sequence[Fighter] = many(Fighter, MAX_FIGHTERS)

    def presume(self, told: Told) -> None:
        """KS-H7: a gun on the map is a prize, and everyone knows where it lies."""
        guns = self.as_array()["squares"]["floor"][0].nonzero()[0].tolist() if told.fresh else []
        for index, square in enumerate(guns):
            if "marks.prize" not in told.keys:
                self.squares[square].contents |= PRIZE
            if "gun_squares" not in told.keys and index < MAX_LOOSE_GUNS:
                self.gun_squares[index] = square


class Game(state.Game):
    world: World = one(World)
    views: Sequence[World] = many(World, MAX_TEAMS)


class Setup(state.Setup):
    guns: Ints = span(0, ANY_RARE, MAX_LOOSE_GUNS)  # 0 for none
