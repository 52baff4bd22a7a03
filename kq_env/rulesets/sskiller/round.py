"""A round, in order: how the declarations are played."""

from kq_env.arena.actions import MOVE
from kq_env.arena.arrival import arrive_all
from kq_env.arena.events import tell
from kq_env.arena.state import ALIVE, seats
from kq_env.arena.turns import order_by_initiative, turn_order, walk
from kq_env.native import rule
from kq_env.rulesets.sskiller.actions import DEED, DODGE, FIRST_TRAINED, SKILL_OF_DEED, VERB
from kq_env.rulesets.sskiller.attacks import attack, cure
from kq_env.rulesets.sskiller.events import DODGED, WASTED
from kq_env.rulesets.sskiller.locks import pick
from kq_env.rulesets.sskiller.masks import is_possible
from kq_env.rulesets.sskiller.ring import remake
from kq_env.rulesets.sskiller.skills import train
from kq_env.rulesets.sskiller.state import Game, Setup
from kq_env.rulesets.sskiller.tables import CURE_SELF, NO_DEED, PICK, SHORT_CHARGES, STUN


@rule
def begin(game: Game, setup: Setup) -> None:
    """SSK-14, SSK-H1: the places at the table are shuffled once. SSK-H11: the short game starts with 1 charge."""
    arrive_all(game, setup)
    count = turn_order(game)
    for turn in range(count):
        hero = game.world.fighters[game.order[turn]]
        hero.initiative = count - turn
        if setup.short:
            hero.charges = hero.starting_charges = SHORT_CHARGES


@rule
def resolve(game: Game) -> None:
    """SSK-14: play goes round the table. SSK-H6: a dodge counts from the start of the round."""
    world = game.world
    for seat in range(seats(world)):
        if world.fighters[seat].action == DODGE:
            tell(game, DODGED, seat, 0, 0, 0, 0)
    for turn in range(turn_order(game)):
        me = game.order[turn]
        hero = world.fighters[me]
        if hero.status == ALIVE and VERB[hero.action] == MOVE:
            walk(game, me, hero.action)
        elif hero.status == ALIVE and DEED[hero.action] != NO_DEED:
            _do_deed(game, me, int(DEED[hero.action]))


@rule
def _do_deed(game: Game, me: int, deed: int) -> None:
    """SSK-H1: a target who is no longer legal wastes the turn, though not the XP for training."""
    hero = game.world.fighters[me]
    whom = hero.action - int(VERB[hero.action]) if deed == PICK else me if deed == CURE_SELF else hero.target
    if not is_possible(game.world, me, deed, whom):
        tell(game, WASTED, me, 0, 0, 0, 0)
        return
    if hero.action >= FIRST_TRAINED:
        train(game, me, int(SKILL_OF_DEED[deed]))
    if deed <= STUN:
        attack(game, me, deed, whom)
    elif deed == PICK:
        pick(game, me, whom)
    else:
        cure(game, me, deed, whom)


@rule
def close_round(game: Game) -> None:
    """SSK-H6: stuns wear off. SSK-H9: rings remake their wearers, round the table."""
    world, fallen = game.world, 0
    for seat in range(seats(world)):
        hero = world.fighters[seat]
        hero.stunned = max(0, hero.stunned - 1)
        fallen |= hero.returning << seat
    for turn in range(order_by_initiative(game, fallen)):
        remake(game, game.order[turn])
