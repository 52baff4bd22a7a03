"""The action mask: what a fighter may declare, judged by its team's knowledge alone."""

from kq_env.arena.actions import allow, allow_each, foes_in_sight, offer_moves
from kq_env.arena.board import inner_doors
from kq_env.native import rule
from kq_env.rulesets.sskiller.actions import DODGE, SKILL_OF_DEED, TRAINING, VERB_OF_DEED
from kq_env.rulesets.sskiller.attacks import can_attack, can_cure
from kq_env.rulesets.sskiller.locks import can_pick
from kq_env.rulesets.sskiller.skills import can_train
from kq_env.rulesets.sskiller.state import World
from kq_env.rulesets.sskiller.tables import CURE_ALLY, CURE_SELF, PACE, PICK, STUN


@rule
def is_possible(world: World, me: int, deed: int, whom: int) -> bool:
    """The one test of a deed, when it is offered and again when its turn comes. `whom` is a seat, or a door's side."""
    if deed <= STUN:
        return can_attack(world, me, deed, whom)
    return can_pick(world, world.fighters[me], whom) if deed == PICK else can_cure(world, me, whom)


@rule
def _offer_deed(view: World, me: int, deed: int, objects: int) -> None:
    if objects != 0:
        verb = int(VERB_OF_DEED[deed])
        allow_each(view.choices[me], verb, objects)
        if can_train(view.fighters[me], int(SKILL_OF_DEED[deed])):
            allow_each(view.choices[me], verb + TRAINING, objects)


@rule
def offer(view: World, me: int) -> None:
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
