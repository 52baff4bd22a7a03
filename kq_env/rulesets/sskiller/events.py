"""What can happen, and how it is told."""

from collections.abc import Mapping
from typing import Any

from kq_env.arena.events import EventTable
from kq_env.rulesets.sskiller.tables import (
    BEST_ROLL,
    SKILL_NAMES,
    WORST_ROLL,
)

_DOINGS = {
    "sword": "swings at {target}",
    "charge": "charges {target}",
    "bow": "shoots at {target}",
    "stun": "casts Stun Bolt at {target}",
    "cure_self": "casts Cure Wound",
    "cure": "casts Cure Wound on {target}",
    "pick": "tries a lock",
}
_EXCEPTIONAL = {BEST_ROLL: "an exceptional", WORST_ROLL: "an exceptional"}


def _tell_roll(event: Mapping[str, Any]) -> str:
    result = f"{_EXCEPTIONAL.get(event['roll'], 'a')} {'success' if event['success'] else 'failure'}"
    doing = _DOINGS[event["deed"]].format_map(event)
    return f"{event['actor']} {doing}: 3D = {event['roll']} against {event['needed']}, {result}"


def _tell_wounds(event: Mapping[str, Any]) -> str:
    wounds = ("no wound", "1 wound", "2 wounds", "3 wounds")[event["wounds"]]
    return f"{event['actor']} takes {wounds}: 3D = {event['roll']} on row {event['row']}, armour {event['armour']}"


EVENTS = EventTable()
ROLLED = EVENTS.add("rolled", _tell_roll, "deed", "needed", "roll", "success", deed=tuple(_DOINGS))
WOUNDED = EVENTS.add("wounded", _tell_wounds, "roll", "row", "armour", "wounds")
DODGED = EVENTS.add("dodged", "{actor} dodges")
STUNNED = EVENTS.add("stunned", "{actor} is stunned")
CURED = EVENTS.add("cured", "{actor} is cured of a wound")
UNLOCKED = EVENTS.add("unlocked", "{actor} opens the door")
TRAINED = EVENTS.add("trained", "{actor} spends XP, and raises {skill} to {level}", "skill", "level", skill=SKILL_NAMES)
WASTED = EVENTS.add("wasted", "{actor} has lost the target, and the turn")
BURNT = EVENTS.add("burnt", "{actor} takes 1 wound from the fire")
RING_LEFT = EVENTS.add("ring_left", "The ring leaps away with {actor}; charges left: {charges}", "charges")
REMADE = EVENTS.add("remade", "Whiing! {actor} is remade at {square}")
