"""Damage, healing, death and victory."""

from kq_env.arena.dice import die, roll
from kq_env.arena.events import tell
from kq_env.arena.knowledge import remove
from kq_env.arena.state import ALIVE, DEAD, DRAW, GONE, NOBODY, ONGOING, seats
from kq_env.arena.tallies import harm
from kq_env.native import rule
from kq_env.rulesets.vgq.events import BURNT, HEALED, HURT, LEFT
from kq_env.rulesets.vgq.state import Fighter, Game, World
from kq_env.rulesets.vgq.tables import EMPTY, FIRE_DICE, MEDKIT_HP, PRIMARY, SECONDARY, TERTIARY, WEAPONS

DOUBLING_FACE = 5


@rule
def wound(game: Game, victim: int, kind: int, extra_dice: int, culprit: int) -> None:
    """VGQ-12, VGQ-H5: deal a weapon's damage. A falchion or chainsaw doubles it if a damage die shows 5 or 6."""
    weapon = WEAPONS[kind]
    dice, damage, doubled = int(weapon.dice) + extra_dice, int(weapon.fixed), False
    for _ in range(dice):
        face = die(game.dice, 6)
        damage += face
        doubled |= bool(weapon.doubling) and face >= DOUBLING_FACE
    _hurt(game, victim, dice, doubled, damage * (1 + doubled), culprit)


@rule
def _hurt(game: Game, victim: int, dice: int, doubled: bool, damage: int, culprit: int) -> None:
    """VGQ-H9: 0 HP kills, and the dead fighter's familiar leaves."""
    world = game.world
    fighter = world.fighters[victim]
    harm(game, victim, culprit, min(damage, fighter.hp))
    fighter.hp = max(0, fighter.hp - damage)
    tell(game, HURT, victim, dice, doubled, damage, fighter.hp)
    if fighter.hp == 0:
        remove(game, victim, DEAD)
        follower = victim + 1
        if follower < seats(world) and world.fighters[follower].familiar and world.fighters[follower].status == ALIVE:
            tell(game, LEFT, follower, 0, 0, 0, 0)
            remove(game, follower, GONE)


@rule
def use_medkit(game: Game, me: int) -> None:
    """VGQ-6: 10 HP, up to the maximum."""
    fighter = game.world.fighters[me]
    fighter.medkits -= 1
    fighter.hp = min(fighter.max_hp, fighter.hp + MEDKIT_HP)
    tell(game, HEALED, me, fighter.hp, 0, 0, 0)


@rule
def scorch(game: Game, me: int) -> None:
    """VGQ-H9: the closing fire does 6d6."""
    tell(game, BURNT, me, 0, 0, 0, 0)
    _hurt(game, me, FIRE_DICE, False, roll(game.dice, FIRE_DICE, 6), NOBODY)


@rule
def is_usable(fighter: Fighter, slot: int) -> bool:
    """VGQ-H5: whether a slot holds a weapon that has not run out."""
    kind = fighter.weapons[slot]
    return (kind != EMPTY) & ((fighter.shots[slot] > 0) | bool(WEAPONS[kind].shots == 0))


@rule
def is_armed(fighter: Fighter) -> bool:
    """An empty gun counts, as it can be reloaded."""
    return fighter.weapons[PRIMARY] != EMPTY or fighter.weapons[SECONDARY] != EMPTY or is_usable(fighter, TERTIARY)


@rule
def judge(game: Game) -> int:
    """VGQ-H9: the last team with an armed fighter wins."""
    standing = DRAW
    for seat in range(seats(game.world)):
        fighter = game.world.fighters[seat]
        if fighter.status == ALIVE and fighter.team != standing and is_armed(fighter):
            if standing != DRAW:
                return ONGOING
            standing = fighter.team
    return standing


@rule
def vigour(world: World, me: int) -> float:
    fighter = world.fighters[me]
    return fighter.hp / max(fighter.hp, fighter.max_hp, 1)
