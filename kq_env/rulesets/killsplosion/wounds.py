"""Hit locations: their points, where damage lands, and what a ruined one costs."""

from kq_env.arena.dice import Dice, roll
from kq_env.arena.events import tell
from kq_env.arena.grid import LOOT
from kq_env.arena.knowledge import announce, remove
from kq_env.arena.state import DEAD, NOBODY
from kq_env.arena.tallies import harm
from kq_env.native import Ints, rule
from kq_env.rulesets.killsplosion.events import BURNED, HEALED, HURT, STOPPED
from kq_env.rulesets.killsplosion.state import NEXT_ROUND, THIS_ROUND, Fighter, Game, World
from kq_env.rulesets.killsplosion.tables import (
    ARM_PENALTY,
    BASE_DEFENCE,
    BASE_HP,
    CHEST,
    COVERS,
    FIRE_DICE,
    FIRST_AID_DICE,
    GROIN,
    HEAD,
    HP_PER_TOUGHNESS,
    LEFT_ARM,
    LEFT_LEG,
    LOCATIONS,
    RIGHT_ARM,
    RIGHT_LEG,
)


@rule
def place_extra_hp(killer: Fighter, extra: int) -> None:
    """KS-14, KS-15: share the extra points among the locations, rounding down. KS-H5: the chest gets what is left."""
    shares, left = 0, extra
    for location in range(LOCATIONS):
        shares += killer.shares[location]
    for location in range(LOCATIONS):
        placed = extra * killer.shares[location] // max(1, shares)
        killer.hp[location] = killer.full_hp[location] = BASE_HP[location] + placed
        left -= placed
    killer.hp[CHEST] = killer.full_hp[CHEST] = killer.hp[CHEST] + left


@rule
def roll_extra_hp(killer: Fighter, dice: Dice) -> None:
    """KS-15."""
    place_extra_hp(killer, roll(dice, killer.toughness, 6) + HP_PER_TOUGHNESS * killer.toughness)


@rule
def ruined_legs(killer: Fighter) -> int:
    return int(killer.hp[LEFT_LEG] == 0) + int(killer.hp[RIGHT_LEG] == 0)


@rule
def arm_penalty(killer: Fighter) -> int:
    """KS-H5."""
    return ARM_PENALTY * (int(killer.hp[LEFT_ARM] == 0) + int(killer.hp[RIGHT_ARM] == 0))


@rule
def defence(killer: Fighter) -> int:
    """KS-H2: what an attack must meet. KS-H5: each ruined leg lowers it."""
    return BASE_DEFENCE + killer.reflexes - ruined_legs(killer)


@rule
def is_winded(killer: Fighter) -> bool:
    return killer.winded & THIS_ROUND != 0


@rule
def spare_hp(hp: Ints) -> int:
    """The points in the five locations that a fighter can live without."""
    return hp[GROIN] + hp[LEFT_ARM] + hp[RIGHT_ARM] + hp[LEFT_LEG] + hp[RIGHT_LEG]


@rule
def landing(killer: Fighter, cover: int) -> int:
    """KS-16, KS-H4: where a standing order puts a hit: on the weaker whole limb of a pair, or else on the chest."""
    one, other = COVERS[cover].one, COVERS[cover].other
    if killer.hp[other] > 0 and not 0 < killer.hp[one] <= killer.hp[other]:
        return other
    return one if killer.hp[one] > 0 else CHEST


@rule
def cushion(killer: Fighter, cover: int) -> int:
    """How much of the next hit a standing order would keep off the chest."""
    location = landing(killer, cover)
    return 0 if location == CHEST else killer.hp[location]


@rule
def _lose(game: Game, me: int, location: int, damage: int, culprit: int) -> int:
    """Take points off one location, and return the damage that is left over."""
    killer = game.world.fighters[me]
    lost = min(damage, killer.hp[location] + 0)
    if lost > 0:
        killer.hp[location] -= lost
        harm(game, me, culprit, lost)
        tell(game, HURT, me, lost, location, killer.hp[location], 0)
        if location == GROIN and killer.hp[GROIN] == 0:
            killer.winded |= NEXT_ROUND  # KS-H5
    return damage - lost


@rule
def wound(game: Game, me: int, location: int, damage: int, culprit: int) -> None:
    """KS-H4: what a limb cannot take goes on to the chest. KS-21: Kevlar stops chest damage until it is used up."""
    killer = game.world.fighters[me]
    if location != CHEST:
        damage = _lose(game, me, location, damage, culprit)
    if location != HEAD:
        stopped = min(damage, killer.kevlar + 0)
        if stopped > 0:
            killer.kevlar -= stopped
            tell(game, STOPPED, me, stopped, killer.kevlar, 0, 0)
        _lose(game, me, CHEST, damage - stopped, culprit)
    _die_if_done_for(game, me, culprit)


@rule
def _die_if_done_for(game: Game, me: int, culprit: int) -> None:
    """KS-H5: a ruined head or chest kills. KS-12, KS-24: the dead leave their Signature Moves, and loot."""
    victim = game.world.fighters[me]
    if victim.hp[HEAD] == 0 or victim.hp[CHEST] == 0:
        if culprit != NOBODY:
            game.world.fighters[culprit].spoils |= victim.signatures
        victim.signatures = 0
        game.world.squares[victim.square].contents |= LOOT
        announce(game, victim.square)
        remove(game, me, DEAD)


@rule
def scorch(game: Game, me: int) -> None:
    """KS-H1: the closing fire burns the chest, Kevlar or no."""
    tell(game, BURNED, me, 0, 0, 0, 0)
    _lose(game, me, CHEST, roll(game.dice, FIRE_DICE, 6), NOBODY)
    _die_if_done_for(game, me, NOBODY)


@rule
def treatable(killer: Fighter) -> int:
    """The damage that first aid could heal; 0 without a kit."""
    missing = killer.full_hp[CHEST] - killer.hp[CHEST] + killer.full_hp[HEAD] - killer.hp[HEAD]
    return missing if killer.first_aid else 0


@rule
def give_first_aid(game: Game, me: int) -> None:
    """KS-20: the kit works once. KS-H5: on the chest, then the head."""
    killer, healing = game.world.fighters[me], roll(game.dice, FIRST_AID_DICE, 6)
    killer.first_aid = False
    tell(game, HEALED, me, healing, 0, 0, 0)
    for location in (CHEST, HEAD):
        healed = min(healing, killer.full_hp[location] - killer.hp[location])
        killer.hp[location] += healed
        healing -= healed


@rule
def vigour(world: World, me: int) -> float:
    """There are two ways to die, so the share of the body that is left is scaled by that of the head."""
    hp, full = world.fighters[me].hp, world.fighters[me].full_hp
    body = (2 * hp[CHEST] + spare_hp(hp)) / max(1, 2 * full[CHEST] + spare_hp(full))
    return min(1.0, body * hp[HEAD] / max(1, full[HEAD] + 0))
