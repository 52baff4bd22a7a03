"""Every door is locked, and a hero has only so much patience with each."""

from kq_env.arena.board import blocked, inner_doors
from kq_env.arena.events import tell
from kq_env.arena.grid import EAST, NORTH, OPEN, SOUTH, WEST, beside
from kq_env.arena.knowledge import change_edge, look
from kq_env.arena.state import NOBODY, has_bit
from kq_env.native import rule
from kq_env.rulesets.sskiller.events import UNLOCKED
from kq_env.rulesets.sskiller.skills import FUMBLE, SUCCESS, skill_roll
from kq_env.rulesets.sskiller.state import Fighter, Game, World
from kq_env.rulesets.sskiller.tables import LOCKPICK, LOCKS_REMEMBERED, PICK


@rule
def _lock_at(hero: Fighter, side: int) -> tuple[int, bool]:
    """A door as `Lock` names it, which is the same from either side."""
    square = beside(hero.square, side) if side == EAST or side == SOUTH else int(hero.square)
    return square, side == EAST or side == WEST


@rule
def _tally(view: World, hero: Fighter, side: int) -> tuple[int, int]:
    """Which of a hero's `locks` counts its tries at a door, and the count. SSK-H12: NOBODY if all are taken."""
    square, west = _lock_at(hero, side)
    free = NOBODY
    for index in range(LOCKS_REMEMBERED):
        lock = hero.locks[index]
        if lock.tries == 0 or not blocked(view, lock.square, WEST if lock.west else NORTH):
            free = index
        elif lock.square == square and lock.west == west:
            return index, int(lock.tries)
    return free, 0


@rule
def can_pick(view: World, hero: Fighter, side: int) -> bool:
    """SSK-5, SSK-H8: as many tries at each lock as the hero's DEX."""
    if not has_bit(inner_doors(view, hero.square), side):
        return False
    index, tries = _tally(view, hero, side)
    return index != NOBODY and tries < hero.dex


@rule
def pick(game: Game, me: int, side: int) -> None:
    """A success leaves the door open for good. SSK-H7: a natural 18 uses up all tries."""
    hero = game.world.fighters[me]
    result = skill_roll(game, me, PICK, hero.skills[LOCKPICK])
    if result >= SUCCESS:
        change_edge(game, hero.square, side, OPEN)
        look(game)
        tell(game, UNLOCKED, me, 0, 0, 0, 0)
    else:
        index, tries = _tally(game.world, hero, side)
        lock = hero.locks[index]
        lock.square, lock.west = _lock_at(hero, side)
        lock.tries = hero.dex if result == FUMBLE else tries + 1
