"""A round, in order: how the declarations are played."""

from kq_env.arena.arrival import arrive_all
from kq_env.arena.events import tell
from kq_env.arena.state import ALIVE, seats
from kq_env.arena.turns import open_door, turn_order
from kq_env.native import rule
from kq_env.rulesets.quest.actions import (
    DEED,
    DEFENCE,
    DRINK,
    GO,
    GRAPPLE,
    JUMP,
    OPEN_DOOR,
    STAND,
    UNLATCH,
)
from kq_env.rulesets.quest.attacks import attack
from kq_env.rulesets.quest.defences import parries_each_round
from kq_env.rulesets.quest.events import OPENED, WASTED
from kq_env.rulesets.quest.feats import go, roll_initiative, wall_jump, wrestle
from kq_env.rulesets.quest.masks import can_do
from kq_env.rulesets.quest.reach import assailants, in_reach
from kq_env.rulesets.quest.state import Game, Setup
from kq_env.rulesets.quest.wounds import drink


@rule
def begin(game: Game, setup: Setup) -> None:
    """QST-H1: initiative is rolled once."""
    world = game.world
    arrive_all(game, setup)
    world.decapitate_anyone = setup.decapitate_anyone
    for team in range(world.teams):
        game.views[team].decapitate_anyone = setup.decapitate_anyone
    for seat in range(seats(world)):
        roll_initiative(game, world.fighters[seat])


@rule
def resolve(game: Game) -> None:
    """QST-7, QST-H5: every defence is up before the first turn, and lasts the round."""
    world = game.world
    turns = turn_order(game)
    for turn in range(turns):
        me = game.order[turn]
        warrior = world.fighters[me]
        warrior.defence, warrior.parries = DEFENCE[warrior.action], parries_each_round(warrior)
        warrior.diving = DEED[warrior.action] == GO and assailants(world, me) != 0
    for turn in range(turns):
        if world.fighters[game.order[turn]].status == ALIVE:
            _take_turn(game, game.order[turn])


@rule
def _take_turn(game: Game, me: int) -> None:
    """QST-H1: a deed that is no longer possible wastes the turn. QST-H11: a door takes a turn."""
    world = game.world
    warrior = world.fighters[me]
    deed, other = DEED[warrior.action], warrior.target
    if deed == STAND:
        return
    if deed == GO:
        go(game, me)
    elif deed == UNLATCH:
        open_door(game, me, warrior.action - OPEN_DOOR, OPENED)
    elif not (warrior.potion if deed == DRINK else in_reach(world, me, other) and can_do(world, me, deed, other)):
        tell(game, WASTED, me, 0, 0, 0, 0)
    elif deed == DRINK:
        drink(game, me)
    elif deed == JUMP:
        wall_jump(game, me, other)
    elif deed == GRAPPLE:
        wrestle(game, me, other)
    else:
        attack(game, me, other, deed, 0)


@rule
def close_round(game: Game) -> None:
    """QST-H3: the next round becomes this one."""
    for seat in range(seats(game.world)):
        warrior = game.world.fighters[seat]
        warrior.stunned >>= 1
        warrior.prone >>= 1
