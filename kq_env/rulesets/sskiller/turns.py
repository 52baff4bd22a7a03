"""What a hero may declare, and the round in which it is played."""

from kq_env.arena.actions import MOVE, allow, allow_each, foes_in_sight, offer_moves
from kq_env.arena.arrival import arrive_all
from kq_env.arena.board import inner_doors
from kq_env.arena.events import tell
from kq_env.arena.state import ALIVE, seats
from kq_env.arena.turns import order_by_initiative, turn_order, walk
from kq_env.native import rule
from kq_env.rulesets.sskiller.combat import attack, can_attack, can_cure, cure
from kq_env.rulesets.sskiller.locks import can_pick, pick
from kq_env.rulesets.sskiller.ring import remake
from kq_env.rulesets.sskiller.skills import can_train, train
from kq_env.rulesets.sskiller.state import (
    DEED,
    DODGE,
    DODGED,
    FIRST_TRAINED,
    SKILL_OF_DEED,
    TRAINING,
    VERB,
    VERB_OF_DEED,
    WASTED,
    Brawl,
    Dungeon,
    Terms,
)
from kq_env.rulesets.sskiller.tables import CURE_ALLY, CURE_SELF, NO_DEED, PACE, PICK, SHORT_CHARGES, STUN


@rule
def begin(game: Brawl, setup: Terms) -> None:
    """SSK-14, SSK-H1: the places at the table are shuffled once. SSK-H11: the short game starts with 1 charge."""
    arrive_all(game, setup)
    count = turn_order(game)
    for turn in range(count):
        hero = game.world.fighters[game.order[turn]]
        hero.initiative = count - turn
        if setup.short:
            hero.charges = hero.starting_charges = SHORT_CHARGES


@rule
def _is_possible(world: Dungeon, me: int, deed: int, whom: int) -> bool:
    """The one test of a deed, when it is offered and again when its turn comes. `whom` is a seat, or a door's side."""
    if deed <= STUN:
        return can_attack(world, me, deed, whom)
    return can_pick(world, world.fighters[me], whom) if deed == PICK else can_cure(world, me, whom)


@rule
def _offer_deed(view: Dungeon, me: int, deed: int, objects: int) -> None:
    if objects != 0:
        verb = int(VERB_OF_DEED[deed])
        allow_each(view.choices[me], verb, objects)
        if can_train(view.fighters[me], int(SKILL_OF_DEED[deed])):
            allow_each(view.choices[me], verb + TRAINING, objects)


@rule
def offer(view: Dungeon, me: int) -> None:
    """SSK-H3: move or act. SSK-H6: the stunned do neither."""
    hero, choices = view.fighters[me], view.choices[me]
    if hero.stunned > 0:
        return
    offer_moves(view, me, PACE)
    allow(choices, DODGE)
    for deed in range(STUN + 1):
        foes = 0
        for slot in range(foes_in_sight(view, me)):
            foes |= can_attack(view, me, deed, choices.foes[slot]) << slot
        _offer_deed(view, me, deed, foes)
    _offer_deed(view, me, CURE_SELF, int(can_cure(view, me, me)))
    friends = sides = 0
    for slot in range(choices.friend_count):
        friends |= can_cure(view, me, choices.friends[slot]) << slot
    _offer_deed(view, me, CURE_ALLY, friends)
    if inner_doors(view, hero.square) != 0:
        for side in range(4):
            sides |= can_pick(view, hero, side) << side
        _offer_deed(view, me, PICK, sides)


@rule
def breach(view: Dungeon, me: int, side: int) -> int:
    return int(VERB_OF_DEED[PICK]) + side


@rule
def resolve(game: Brawl) -> None:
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
def _do_deed(game: Brawl, me: int, deed: int) -> None:
    """SSK-H1: a target who is no longer legal wastes the turn, though not the XP for training."""
    hero = game.world.fighters[me]
    whom = hero.action - int(VERB[hero.action]) if deed == PICK else me if deed == CURE_SELF else hero.target
    if not _is_possible(game.world, me, deed, whom):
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
def close_round(game: Brawl) -> None:
    """SSK-H6: stuns wear off. SSK-H9: rings remake their wearers, round the table."""
    world, fallen = game.world, 0
    for seat in range(seats(world)):
        hero = world.fighters[seat]
        hero.stunned = max(0, hero.stunned - 1)
        fallen |= hero.returning << seat
    for turn in range(order_by_initiative(game, fallen)):
        remake(game, game.order[turn])
