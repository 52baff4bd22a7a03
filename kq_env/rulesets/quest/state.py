"""Quest's records: its fighter, world and game."""

from collections.abc import Sequence

from kq_env.arena import state
from kq_env.arena.state import MAX_FIGHTERS, MAX_TEAMS
from kq_env.native import flag, many, one, span
from kq_env.rulesets.quest.tables import (
    ABSORB,
    AGILITY_PER_PARRY,
    DEFENCE_NAMES,
    FEAT_ROWS,
    KIND_ROWS,
    MAX_BONUS,
    MAX_CUIRASS,
    MAX_HEALTH,
    WEAPON_ROWS,
)

THIS_ROUND, NEXT_ROUND = 1, 2  # bits of `stunned` and `prone`


class Fighter(state.Fighter):
    """QST-H12: an enemy sees the public fields."""

    kind: int = span(0, len(KIND_ROWS) - 1, public=True, names=[kind.name for kind in KIND_ROWS])
    health: int = span(0, MAX_HEALTH, public=True)
    strength: int = span(0, MAX_BONUS, public=True)
    agility: int = span(0, MAX_BONUS, public=True)
    initiative: int = span(0, 20 + MAX_BONUS, public=True)
    weapon: int = span(0, len(WEAPON_ROWS) - 1, public=True, names=[weapon.name for weapon in WEAPON_ROWS])
    cuirass: int = span(0, MAX_CUIRASS, public=True)  # its bonus now
    potion: bool = flag(public=True)
    blind: bool = flag(public=True)
    stunned: int = span(0, THIS_ROUND | NEXT_ROUND, public=True)
    prone: int = span(0, THIS_ROUND | NEXT_ROUND, public=True)
    defence: int = span(0, ABSORB, public=True, names=DEFENCE_NAMES)  # in the round last played
    dents: int = span(0, MAX_CUIRASS)  # light blows absorbed since the cuirass last wore
    parries: int = span(0, MAX_BONUS // AGILITY_PER_PARRY)  # left this round
    learned: int = span(0, (1 << len(FEAT_ROWS)) - 1)  # a bit for each combat action
    diving: bool = flag()  # this round's move was declared with an able enemy in reach


class World(state.World):
    decapitate_anyone: bool = flag()
    fighters: Sequence[Fighter] = many(Fighter, MAX_FIGHTERS)


class Game(state.Game):
    world: World = one(World)
    views: Sequence[World] = many(World, MAX_TEAMS)


class Setup(state.Setup):
    decapitate_anyone: bool = flag()
