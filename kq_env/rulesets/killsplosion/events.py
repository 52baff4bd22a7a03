"""What Killsplosion's fights are told in. No event gives away a pool, a standing order or an empty gun."""

from kq_env.arena.events import EventTable
from kq_env.rulesets.killsplosion.tables import (
    DEED_ROWS,
    LOCATION_NAMES,
    POOL_NAMES,
    SIGNATURE_NAMES,
    VEHICLE_NAMES,
    WEAPON_NAMES,
)

_SIGNATURES = [name.title() for name in SIGNATURE_NAMES]
_DEEDS = [deed.name.title().replace("Spends", "(spends)").replace("Saves", "(saves)") for deed in DEED_ROWS]

EVENTS = EventTable()
USED = EVENTS.add("used", "{actor} declares {skill}", "skill", skill=_DEEDS)
CANCELLED = EVENTS.add(
    "cancelled", "{actor}'s {skill} meets Common Sense, and is a plain attack", "skill", skill=_DEEDS
)
GUESSED = EVENTS.add("guessed", "{actor} guesses {result} about {target}", "result", result=("wrong", "right"))
REFILLED = EVENTS.add("refilled", "{actor} regains {pool}", "pool", pool=[name.title() for name in POOL_NAMES])
ATTACKED = EVENTS.add("attacked", "{actor} attacks {target} with the {weapon}", "weapon", weapon=WEAPON_NAMES)
ROLLED = EVENTS.add(
    "rolled",
    ": {roll}{bonus:+} against {needed}, {result}",
    "roll",
    "bonus",
    "needed",
    "result",
    result=("a miss", "a hit"),
)
SURE = EVENTS.add("sure", ": it cannot miss")
RAMMED = EVENTS.add("rammed", "{actor} rams {target} with the {vehicle}", "vehicle", vehicle=VEHICLE_NAMES)
DAMAGE = EVENTS.add("damage", "; {dice}d6{plus:+} comes to {damage}", "dice", "plus", "damage")
EXPLODED = EVENTS.add("exploded", "A blast goes off at {square}")
STOPPED = EVENTS.add("stopped", "{actor}'s Kevlar stops {damage} and has {left} left", "damage", "left")
HURT = EVENTS.add(
    "hurt",
    "{actor} takes {damage} to the {location}, leaving {hp}",
    "damage",
    "location",
    "hp",
    location=LOCATION_NAMES,
)
HEALED = EVENTS.add("healed", "{actor} uses first aid: 4d6 comes to {roll}", "roll")
BURNED = EVENTS.add("burned", "{actor} is caught in the fire")
LOOTED = EVENTS.add("looted", "{actor} loots a corpse and reloads")
ARMED = EVENTS.add("armed", "{actor} takes the {weapon}", "weapon", weapon=WEAPON_NAMES)
EMPTIED = EVENTS.add("emptied", "{actor}'s battle is over, and so is the ammunition")
CLAIMED = EVENTS.add("claimed", "{actor} claims {signature}", "signature", signature=_SIGNATURES)
GAVE = EVENTS.add("gave", "{actor} gives {signature} to {target}", "signature", signature=_SIGNATURES)
OPENED = EVENTS.add("opened", "{actor} opens a door")
WASTED = EVENTS.add("wasted", "{actor}'s chance has passed")
