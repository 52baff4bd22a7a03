"""The action mask: what a fighter may declare, judged by its team's knowledge alone."""

from kq_env.arena.actions import allow, allow_each, foes_in_sight, offer_moves
from kq_env.arena.board import inner_doors
from kq_env.arena.state import FOES, FRIENDS, has_bit
from kq_env.native import rule
from kq_env.rulesets.killsplosion.actions import (
    CLAIM,
    COVER,
    FIRST_AID,
    FIRST_DEED,
    GIVE,
    LOOT_ACTION,
    OPEN_DOOR,
    ORDERING,
)
from kq_env.rulesets.killsplosion.attacks import can_attack, can_ram
from kq_env.rulesets.killsplosion.signatures import can_talk, claimable
from kq_env.rulesets.killsplosion.skills import can_use
from kq_env.rulesets.killsplosion.state import Fighter, World
from kq_env.rulesets.killsplosion.tables import COVER_COUNT, ON_FOOT, POOLS, RAM, VEHICLES, WALK
from kq_env.rulesets.killsplosion.weapons import has_loot
from kq_env.rulesets.killsplosion.wounds import cushion, is_winded, ruined_legs, treatable


@rule
def speed(killer: Fighter) -> int:
    """KS-H1, KS-H8: a walk, or a vehicle's speed. KS-H5: each ruined leg slows the walk."""
    return WALK - ruined_legs(killer) if killer.vehicle == ON_FOOT else VEHICLES[killer.vehicle].speed


@rule
def offer(view: World, me: int) -> None:
    """KS-H5: a ruined groin costs the next round's action, but not its free order."""
    if view.step == ORDERING:
        _offer_orders(view, me)
    elif not is_winded(view.fighters[me]):
        _offer_actions(view, me)


@rule
def _offer_orders(view: World, me: int) -> None:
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
def _offer_actions(view: World, me: int) -> None:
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
