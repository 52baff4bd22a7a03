"""The action mask: what a fighter may declare, judged by its team's knowledge alone."""

from kq_env.arena.actions import allow, allow_each, foes_in_sight, offer_moves
from kq_env.arena.board import inner_doors
from kq_env.arena.state import FOES
from kq_env.native import rule
from kq_env.rulesets.vgq.actions import CHARGE_COIL, MEDKIT, OPEN_DOOR, RELOAD, USE_PRIMARY
from kq_env.rulesets.vgq.attacks import can_attack
from kq_env.rulesets.vgq.state import Fighter, World
from kq_env.rulesets.vgq.tables import ARMOURS, COIL_GUN, MOVE_FEET, PRIMARY, SECONDARY, SQUARE_FEET, TERTIARY, WEAPONS


@rule
def feet_to_move(fighter: Fighter) -> int:
    """VGQ-8, VGQ-7, VGQ-H1: 30 feet, less armour, plus any 5 left from the last move."""
    return MOVE_FEET - int(ARMOURS[fighter.armour].slowing) + fighter.spare_feet


@rule
def offer(view: World, me: int) -> None:
    """VGQ-8, VGQ-H7: one thing a turn. VGQ-9: nothing in a surprise round, for the unaware."""
    fighter, choices = view.fighters[me], view.choices[me]
    if fighter.unaware:
        return
    offer_moves(view, me, feet_to_move(fighter) // SQUARE_FEET)
    attacks = 0
    for foe in range(foes_in_sight(view, me)):
        for slot in range(TERTIARY + 1):
            attacks |= can_attack(view, me, slot, choices.foes[foe]) << slot * FOES + foe
    allow_each(choices, USE_PRIMARY, attacks)
    for slot in (PRIMARY, SECONDARY):
        if fighter.shots[slot] < WEAPONS[fighter.weapons[slot]].shots:
            allow(choices, RELOAD)
    if fighter.medkits > 0 and fighter.hp < fighter.max_hp:
        allow(choices, MEDKIT)
    if fighter.weapons[PRIMARY] == COIL_GUN and not fighter.charged:  # VGQ-H5
        allow(choices, CHARGE_COIL)
    allow_each(choices, OPEN_DOOR, inner_doors(view, fighter.square))
