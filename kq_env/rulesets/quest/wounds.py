"""Health, and the conditions that a blow leaves."""

from kq_env.arena.dice import die
from kq_env.arena.events import tell
from kq_env.arena.knowledge import remove
from kq_env.arena.state import DEAD, NOBODY
from kq_env.arena.tallies import harm
from kq_env.native import rule
from kq_env.rulesets.quest.events import BURNED, DRANK, FLOORED, HURT, STUNNED
from kq_env.rulesets.quest.state import NEXT_ROUND, THIS_ROUND, Fighter, Game, World
from kq_env.rulesets.quest.tables import FIRE_DIE, KINDS, POTION_HEALTH


@rule
def hurt(game: Game, me: int, damage: int, culprit: int) -> None:
    """QST-H1: a fighter dies at 0 Health."""
    if damage > 0:
        warrior = game.world.fighters[me]
        harm(game, me, culprit, min(damage, warrior.health))
        warrior.health = max(0, warrior.health - damage)
        tell(game, HURT, me, damage, warrior.health, 0, 0)
        if warrior.health == 0:
            remove(game, me, DEAD)


@rule
def stun(game: Game, me: int) -> None:
    """QST-16, QST-H3: the next round is lost, however often this happens in one round."""
    game.world.fighters[me].stunned |= NEXT_ROUND
    tell(game, STUNNED, me, 0, 0, 0, 0)


@rule
def knock_prone(game: Game, me: int) -> None:
    """QST-16, QST-H3: the next round is lost, and spent at a lower ARMOR."""
    game.world.fighters[me].prone |= NEXT_ROUND
    tell(game, FLOORED, me, 0, 0, 0, 0)


@rule
def is_down(warrior: Fighter) -> bool:
    """Whether this is a lost round."""
    return (warrior.stunned | warrior.prone) & THIS_ROUND != 0


@rule
def healing(warrior: Fighter) -> int:
    """The Health that drinking would restore."""
    return max(0, min(POTION_HEALTH, KINDS[warrior.kind].health - warrior.health)) if warrior.potion else 0


@rule
def drink(game: Game, me: int) -> None:
    """QST-H10."""
    warrior = game.world.fighters[me]
    warrior.health += healing(warrior)
    warrior.potion = False
    tell(game, DRANK, me, warrior.health, 0, 0, 0)


@rule
def scorch(game: Game, me: int) -> None:
    """QST-H1: the closing fire."""
    tell(game, BURNED, me, 0, 0, 0, 0)
    hurt(game, me, die(game.dice, FIRE_DIE), NOBODY)


@rule
def vigour(world: World, me: int) -> float:
    warrior = world.fighters[me]
    return min(1.0, warrior.health / KINDS[warrior.kind].health)
