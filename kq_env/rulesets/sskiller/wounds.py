"""Wounds and death. `ring` brings the dead back."""

from kq_env.arena.board import marked
from kq_env.arena.events import tell
from kq_env.arena.grid import BURNING
from kq_env.arena.knowledge import remove
from kq_env.arena.state import DEAD, NOBODY
from kq_env.arena.tallies import harm
from kq_env.native import rule
from kq_env.rulesets.sskiller.events import BURNT
from kq_env.rulesets.sskiller.state import Game, World
from kq_env.rulesets.sskiller.tables import DEADLY_WOUNDS


@rule
def wound(game: Game, me: int, wounds: int, culprit: int) -> bool:
    """SSK-H4: three wounds in all kill; returns whether these did.

    SSK-16, SSK-H11: death is final only if the ring is empty, or in the fire.
    """
    hero = game.world.fighters[me]
    harm(game, me, culprit, min(wounds, DEADLY_WOUNDS - hero.wounds))
    hero.wounds = min(hero.wounds + wounds, DEADLY_WOUNDS)
    if hero.wounds < DEADLY_WOUNDS:
        return False
    hero.returning = hero.charges > 0 and not marked(game.world, hero.square, BURNING)
    remove(game, me, DEAD)
    return True


@rule
def scorch(game: Game, me: int) -> None:
    """SSK-H11: the closing fire does one wound."""
    tell(game, BURNT, me, 0, 0, 0, 0)
    wound(game, me, 1, NOBODY)


@rule
def vigour(world: World, me: int) -> float:
    """The wounds that it would still take to kill a hero for good, as a share of those at the start."""
    hero = world.fighters[me]
    lives = max(hero.charges, hero.starting_charges) + 1
    return (DEADLY_WOUNDS * (hero.charges + 1) - hero.wounds) / (DEADLY_WOUNDS * lives)
