"""A round, in order: how the declarations are played."""

from kq_env.arena.actions import MOVE
from kq_env.arena.events import tell
from kq_env.arena.paths import route_length
from kq_env.arena.state import ALIVE
from kq_env.arena.turns import open_door, turn_order, walk
from kq_env.native import rule
from kq_env.rulesets.vgq.actions import CHARGE_COIL, MEDKIT, OPEN_DOOR, RELOAD, VERB, is_attack, slot_used
from kq_env.rulesets.vgq.attacks import attack
from kq_env.rulesets.vgq.events import CHARGED, OPENED, RELOADED
from kq_env.rulesets.vgq.masks import feet_to_move
from kq_env.rulesets.vgq.state import Fighter, Game
from kq_env.rulesets.vgq.tables import (
    SECONDARY,
    SQUARE_FEET,
    WEAPONS,
)
from kq_env.rulesets.vgq.wounds import use_medkit


@rule
def resolve(game: Game) -> None:
    """VGQ-8, VGQ-H2: highest AGI + RFX first. VGQ-10: in combat, the start of a fighter's turn ends its surprise."""
    for turn in range(turn_order(game)):
        me = game.order[turn]
        fighter = game.world.fighters[me]
        if fighter.status == ALIVE and not fighter.unaware:
            if fighter.fighting:
                fighter.surprised = False
            _take_turn(game, me)


@rule
def _take_turn(game: Game, me: int) -> None:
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
def load(fighter: Fighter, last_slot: int) -> None:
    """VGQ-H7: fill each weapon up to `last_slot`. A reload fills both guns, but brings back nothing thrown."""
    for slot in range(last_slot + 1):
        fighter.shots[slot] = int(WEAPONS[fighter.weapons[slot]].shots)
