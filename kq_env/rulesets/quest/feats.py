"""Combat actions: Wall Jump, Wrestle and Dive. QST-15: failing one that has been learned costs nothing more."""

from kq_env.arena.dice import die
from kq_env.arena.events import tell, tell_of
from kq_env.arena.grid import ALL_SIDES
from kq_env.arena.state import has_bit
from kq_env.arena.turns import walk
from kq_env.native import rule
from kq_env.rulesets.quest.attacks import attack
from kq_env.rulesets.quest.events import HALTED, TRIED, WRESTLED
from kq_env.rulesets.quest.reach import assailants
from kq_env.rulesets.quest.state import Fighter, Game, World
from kq_env.rulesets.quest.tables import DIVE, FEATS, PLAIN, WALL_JUMP, WALL_JUMP_DAMAGE, WRESTLE
from kq_env.rulesets.quest.wounds import knock_prone, stun


@rule
def roll_initiative(game: Game, warrior: Fighter) -> None:
    """QST-H1."""
    warrior.initiative = die(game.dice, 20) + warrior.agility


@rule
def _passes(game: Game, me: int, feat: int) -> bool:
    """QST-3: an unopposed check must meet the Difficulty. Both of ours use Agility."""
    total, difficulty = die(game.dice, 20) + game.world.fighters[me].agility, FEATS[feat].difficulty
    tell(game, TRIED, me, feat, total, difficulty, total >= difficulty)
    return total >= difficulty


@rule
def is_beside_wall(world: World, me: int) -> bool:
    return world.squares[world.fighters[me].square].edges & ALL_SIDES != 0


@rule
def wall_jump(game: Game, me: int, other: int) -> None:
    """QST-5, QST-H8: a harder blow and a new initiative, or else no blow and a lost round."""
    warrior = game.world.fighters[me]
    if _passes(game, me, WALL_JUMP):
        roll_initiative(game, warrior)
        attack(game, me, other, PLAIN, WALL_JUMP_DAMAGE)
    elif has_bit(warrior.learned, WALL_JUMP):
        attack(game, me, other, PLAIN, 0)
    else:
        stun(game, me)


@rule
def wrestle(game: Game, me: int, other: int) -> None:
    """QST-3, QST-H9: opposed Strength, and the lower is knocked prone."""
    warrior = game.world.fighters[me]
    total = die(game.dice, 20) + warrior.strength
    against = die(game.dice, 20) + game.world.fighters[other].strength
    tell_of(game, WRESTLED, me, other, total, against, 0, 0)
    if total > against:
        knock_prone(game, other)
    elif total < against and not has_bit(warrior.learned, WRESTLE):
        knock_prone(game, me)


@rule
def go(game: Game, me: int) -> None:
    """QST-H9: only a dive gets away from an able enemy in reach. A plain move is halted by one who has just come."""
    warrior = game.world.fighters[me]
    if assailants(game.world, me) == 0:
        walk(game, me, warrior.action)
    elif not warrior.diving:
        tell(game, HALTED, me, 0, 0, 0, 0)
    elif _passes(game, me, DIVE):
        walk(game, me, warrior.action)
    elif not has_bit(warrior.learned, DIVE):
        knock_prone(game, me)
