"""A round, in order: how the declarations are played."""

from kq_env.arena.actions import MOVE, WAIT
from kq_env.arena.arrival import arrive_all
from kq_env.arena.dice import die
from kq_env.arena.events import tell
from kq_env.arena.knowledge import look
from kq_env.arena.state import ALIVE, seats
from kq_env.arena.turns import open_door, turn_order, walk
from kq_env.native import rule
from kq_env.rulesets.killsplosion.actions import (
    CLAIM,
    COVER,
    DEED,
    FIRST_AID,
    GIFT,
    GIVE,
    LOOT_ACTION,
    OPEN_DOOR,
    ORDERING,
    VERB,
)
from kq_env.rulesets.killsplosion.attacks import attack, can_attack, can_ram, ram
from kq_env.rulesets.killsplosion.events import OPENED, WASTED
from kq_env.rulesets.killsplosion.signatures import claim, give, settle_disputes
from kq_env.rulesets.killsplosion.skills import declare_skill
from kq_env.rulesets.killsplosion.state import Game, Setup
from kq_env.rulesets.killsplosion.tables import RAM
from kq_env.rulesets.killsplosion.weapons import count_quiet_round, lay_out_guns, loot
from kq_env.rulesets.killsplosion.wounds import give_first_aid, roll_extra_hp


@rule
def begin(game: Game, setup: Setup) -> None:
    for seat in range(seats(game.world)):
        roll_extra_hp(game.world.fighters[seat], game.dice)
    settle_disputes(game)
    lay_out_guns(game, setup)
    arrive_all(game, setup)


@rule
def resolve(game: Game) -> None:
    if game.world.step == ORDERING:
        _follow_orders(game)
    else:
        _play_actions(game)


@rule
def _follow_orders(game: Game) -> None:
    """KS-H4, KS-11, KS-12. KS-H9: a Signature Move that is not claimed now is lost."""
    for me in range(seats(game.world)):
        killer = game.world.fighters[me]
        action = killer.action
        if VERB[action] == COVER:
            killer.cover = action - COVER
        elif VERB[action] == CLAIM:
            claim(game, me, action - CLAIM)
        killer.spoils = 0
    for me in range(seats(game.world)):  # after the claims, so that no gift is discarded as it arrives
        killer = game.world.fighters[me]
        if killer.action >= GIVE:
            give(game, me, killer.target, GIFT[killer.action])


@rule
def _play_actions(game: Game) -> None:
    """KS-H1: initiative is rolled every round."""
    world = game.world
    for me in range(seats(world)):
        killer = world.fighters[me]
        if killer.status == ALIVE:
            killer.initiative = die(game.dice, 20) + killer.reflexes
            declare_skill(game, me)
    for turn in range(turn_order(game)):
        killer = world.fighters[game.order[turn]]
        if killer.status == ALIVE and killer.action != WAIT:
            _take_turn(game, game.order[turn])


@rule
def _take_turn(game: Game, me: int) -> None:
    """KS-H1: a target that is no longer legal wastes the turn. KS-H11: a door takes a turn."""
    world = game.world
    action, other = world.fighters[me].action, world.fighters[me].target
    if VERB[action] == MOVE:
        walk(game, me, action)
    elif VERB[action] == OPEN_DOOR:
        open_door(game, me, action - OPEN_DOOR, OPENED)
    elif action == LOOT_ACTION:
        loot(game, me)
    elif action == FIRST_AID:
        give_first_aid(game, me)
    elif not (can_ram(world, me, other) if DEED[action] == RAM else can_attack(world, me, other)):
        tell(game, WASTED, me, 0, 0, 0, 0)
    elif DEED[action] == RAM:
        ram(game, me, other)
    else:
        attack(game, me, other, DEED[action])


@rule
def close_round(game: Game) -> None:
    look(game)
    for me in range(seats(game.world)):
        killer = game.world.fighters[me]
        if killer.status == ALIVE:
            killer.winded >>= 1
            killer.poised = killer.doubted = False
            count_quiet_round(game, me)
