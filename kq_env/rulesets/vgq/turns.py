"""What a fighter may declare, and the round in which it is played."""

from kq_env.arena.actions import MOVE, allow, allow_each, foes_in_sight, offer_moves
from kq_env.arena.board import inner_doors
from kq_env.arena.events import tell
from kq_env.arena.paths import route_length
from kq_env.arena.state import ALIVE, FOES
from kq_env.arena.turns import open_door, turn_order, walk
from kq_env.native import rule
from kq_env.rulesets.vgq.attacks import attack, can_attack
from kq_env.rulesets.vgq.health import use_medkit
from kq_env.rulesets.vgq.state import (
    CHARGE_COIL,
    CHARGED,
    MEDKIT,
    OPEN_DOOR,
    OPENED,
    RELOAD,
    RELOADED,
    USE_PRIMARY,
    USE_TERTIARY,
    VERB,
    Battle,
    Character,
    Level,
)
from kq_env.rulesets.vgq.tables import (
    ARMOURS,
    COIL_GUN,
    MOVE_FEET,
    PRIMARY,
    SECONDARY,
    SQUARE_FEET,
    TERTIARY,
    WEAPONS,
)


@rule
def is_attack(action: int) -> bool:
    return USE_PRIMARY <= action < USE_TERTIARY + FOES


@rule
def slot_used(action: int) -> int:
    return (action - USE_PRIMARY) // FOES


@rule
def feet_to_move(fighter: Character) -> int:
    """VGQ-8, VGQ-7, VGQ-H1: 30 feet, less armour, plus any 5 left from the last move."""
    return MOVE_FEET - int(ARMOURS[fighter.armour].slowing) + fighter.spare_feet


@rule
def offer(view: Level, me: int) -> None:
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


@rule
def breach(view: Level, me: int, side: int) -> int:
    return OPEN_DOOR + side


@rule
def resolve(game: Battle) -> None:
    """VGQ-8, VGQ-H2: highest AGI + RFX first. VGQ-10: in combat, the start of a fighter's turn ends its surprise."""
    for turn in range(turn_order(game)):
        me = game.order[turn]
        fighter = game.world.fighters[me]
        if fighter.status == ALIVE and not fighter.unaware:
            if fighter.fighting:
                fighter.surprised = False
            _take_turn(game, me)


@rule
def _take_turn(game: Battle, me: int) -> None:
    fighter = game.world.fighters[me]
    action, verb = fighter.action, VERB[fighter.action]
    if verb == MOVE:
        unspent = feet_to_move(fighter) - SQUARE_FEET * route_length(game.views[fighter.team].choices[me], action)
        fighter.spare_feet = min(unspent, SQUARE_FEET // 2)
        walk(game, me, action)
    elif is_attack(action):
        attack(game, me, slot_used(action), fighter.target)
    elif verb == RELOAD:
        load(fighter, SECONDARY)
        tell(game, RELOADED, me, 0, 0, 0, 0)
    elif verb == MEDKIT:
        use_medkit(game, me)
    elif verb == CHARGE_COIL:
        fighter.charged = True
        tell(game, CHARGED, me, 0, 0, 0, 0)
    elif verb == OPEN_DOOR:
        open_door(game, me, action - OPEN_DOOR, OPENED)  # VGQ-H11


@rule
def load(fighter: Character, last_slot: int) -> None:
    """VGQ-H7: fill each weapon up to `last_slot`. A reload fills both guns, but brings back nothing thrown."""
    for slot in range(last_slot + 1):
        fighter.shots[slot] = int(WEAPONS[fighter.weapons[slot]].shots)
