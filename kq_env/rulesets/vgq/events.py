"""What can happen, and how it is told."""

from collections.abc import Mapping
from typing import Any

from kq_env.arena.events import EventTable
from kq_env.rulesets.vgq.tables import (
    WEAPON_NAMES,
)

DEFENCE_NAMES = ("DFN", "RFX", "Block")
BY_DFN, BY_RFX, BY_BLOCK = range(3)


def _tell_damage(event: Mapping[str, Any]) -> str:
    dice = f"{event['dice']}d6{', doubled' if event['doubled'] else ''} = " if event["dice"] else ""
    return f"{event['actor']} takes {dice}{event['damage']} damage and has {event['hp']} HP"


_POOL = ("dice", "bonus", "total")
_ROLL = "{dice}d6{bonus:+} = {total}"

EVENTS = EventTable()
COMBAT = EVENTS.add("combat", "Combat starts")
CAUGHT = EVENTS.add("caught", "{actor} is unaware, and sits out the surprise round")
ATTACKED = EVENTS.add(
    "attacked", "{actor} attacks {target} with the {weapon}: " + _ROLL, "weapon", *_POOL, weapon=WEAPON_NAMES
)
DEFENDED = EVENTS.add("defended", "{actor} defends with {defence}: " + _ROLL, "defence", *_POOL, defence=DEFENCE_NAMES)
TIED = EVENTS.add("tied", ", a tie")
SURPRISED = EVENTS.add("surprised", "{actor} misses, and is surprised")
HURT = EVENTS.add("hurt", _tell_damage, "dice", "doubled", "damage", "hp")
THREW = EVENTS.add("threw", "{actor} throws a {weapon} at {target}", "weapon", weapon=WEAPON_NAMES)
BURST = EVENTS.add("burst", "The grenade bursts at {square}")
FRAG_BURST = EVENTS.add("frag_burst", "The frag grenade bursts at {square}")
WASTED = EVENTS.add("wasted", "{actor} has lost the target, and the turn")
RELOADED = EVENTS.add("reloaded", "{actor} reloads")
HEALED = EVENTS.add("healed", "{actor} uses a medkit and has {hp} HP", "hp")
CHARGED = EVENTS.add("charged", "{actor} charges the coil gun")
OPENED = EVENTS.add("opened", "{actor} opens a door")
LEFT = EVENTS.add("left", "{actor} has no one to follow, and leaves")
BURNT = EVENTS.add("burnt", "{actor} is caught in the fire")
