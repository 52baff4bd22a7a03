"""The action table. A round is one step."""

from kq_env.arena.actions import ActionTable
from kq_env.arena.state import FOES
from kq_env.native import rule
from kq_env.rulesets.vgq.tables import SLOT_NAMES

ACTIONS = ActionTable()
ACTIONS.changed_since[1] = ()
USE_PRIMARY, USE_SECONDARY, USE_TERTIARY = (ACTIONS.at_enemy(slot) for slot in SLOT_NAMES)
RELOAD = ACTIONS.add("reload")
MEDKIT = ACTIONS.add("medkit")
CHARGE_COIL = ACTIONS.add("charge_coil")
OPEN_DOOR = ACTIONS.at_side("open")
VERB = ACTIONS.verb_array()


@rule
def is_attack(action: int) -> bool:
    return USE_PRIMARY <= action < USE_TERTIARY + FOES


@rule
def slot_used(action: int) -> int:
    return (action - USE_PRIMARY) // FOES
