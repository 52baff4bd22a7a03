"""A round: what may be declared in each of its two steps, and how the declarations are played."""

from kq_env.arena.actions import MOVE, WAIT, allow, allow_each, foes_in_sight, offer_moves
from kq_env.arena.arrival import arrive_all
from kq_env.arena.board import inner_doors
from kq_env.arena.dice import die
from kq_env.arena.events import tell
from kq_env.arena.knowledge import look
from kq_env.arena.state import ALIVE, FOES, FRIENDS, has_bit, seats
from kq_env.arena.turns import open_door, turn_order, walk
from kq_env.native import rule
from kq_env.rulesets.killsplosion.actions import (
    CLAIM,
    COVER,
    DEED,
    FIRST_AID,
    FIRST_DEED,
    GIFT,
    GIVE,
    LOOT_ACTION,
    OPEN_DOOR,
    ORDERING,
    VERB,
)
from kq_env.rulesets.killsplosion.attacks import attack, can_attack, can_ram, ram
from kq_env.rulesets.killsplosion.body import cushion, give_first_aid, is_winded, roll_extra_hp, ruined_legs, treatable
from kq_env.rulesets.killsplosion.events import OPENED, WASTED
from kq_env.rulesets.killsplosion.signatures import can_talk, claim, claimable, give, settle_disputes
from kq_env.rulesets.killsplosion.skills import can_use, declare_skill
from kq_env.rulesets.killsplosion.state import Brawl, BrawlSetup, City, Killer
from kq_env.rulesets.killsplosion.tables import COVER_COUNT, ON_FOOT, POOLS, RAM, VEHICLES, WALK
from kq_env.rulesets.killsplosion.weapons import count_quiet_round, has_loot, lay_out_guns, loot


@rule
def begin(game: Brawl, setup: BrawlSetup) -> None:
    for seat in range(seats(game.world)):
        roll_extra_hp(game.world.fighters[seat], game.dice)
    settle_disputes(game)
    lay_out_guns(game, setup)
    arrive_all(game, setup)


@rule
def speed(killer: Killer) -> int:
    """KS-H1, KS-H8: a walk, or a vehicle's speed. KS-H5: each ruined leg slows the walk."""
    return WALK - ruined_legs(killer) if killer.vehicle == ON_FOOT else VEHICLES[killer.vehicle].speed


@rule
def offer(view: City, me: int) -> None:
    """KS-H5: a ruined groin costs the next round's action, but not its free order."""
    if view.step == ORDERING:
        _offer_orders(view, me)
    elif not is_winded(view.fighters[me]):
        _offer_actions(view, me)


@rule
def _offer_orders(view: City, me: int) -> None:
    killer, choices = view.fighters[me], view.choices[me]
    for cover in range(COVER_COUNT):
        if cover != killer.cover and (cover == 0 or cushion(killer, cover) > 0):
            allow(choices, COVER + cover)
    allow_each(choices, CLAIM, claimable(killer))
    if killer.signatures:
        listeners = 0
        for slot in range(choices.friend_count):
            listeners |= can_talk(view, me, choices.friends[slot]) << slot
        for signature in range(POOLS):
            if has_bit(killer.signatures, signature):
                allow_each(choices, GIVE + signature * FRIENDS, listeners)


@rule
def _offer_actions(view: City, me: int) -> None:
    killer, choices = view.fighters[me], view.choices[me]
    offer_moves(view, me, speed(killer))
    allow_each(choices, OPEN_DOOR, inner_doors(view, killer.square))
    if has_loot(view, killer.square):
        allow(choices, LOOT_ACTION)
    if treatable(killer) > 0:
        allow(choices, FIRST_AID)
    targets = rammable = 0
    for slot in range(foes_in_sight(view, me)):
        targets |= can_attack(view, me, choices.foes[slot]) << slot
        rammable |= can_ram(view, me, choices.foes[slot]) << slot
    allow_each(choices, FIRST_DEED + RAM * FOES, rammable)
    for deed in range(RAM if targets else 0):
        if can_use(killer, deed):
            allow_each(choices, FIRST_DEED + deed * FOES, targets)


@rule
def resolve(game: Brawl) -> None:
    if game.world.step == ORDERING:
        _follow_orders(game)
    else:
        _play_actions(game)


@rule
def _follow_orders(game: Brawl) -> None:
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
def _play_actions(game: Brawl) -> None:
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
def _take_turn(game: Brawl, me: int) -> None:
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
def close_round(game: Brawl) -> None:
    look(game)
    for me in range(seats(game.world)):
        killer = game.world.fighters[me]
        if killer.status == ALIVE:
            killer.winded >>= 1
            killer.poised = killer.doubted = False
            count_quiet_round(game, me)
