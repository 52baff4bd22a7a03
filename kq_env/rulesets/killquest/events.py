"""What can happen, and how it is told."""

from collections.abc import Mapping
from typing import Any

from kq_env.arena.events import EventTable
from kq_env.arena.grid import SIDE_NAMES
from kq_env.rulesets.killquest import tables
from kq_env.rulesets.killquest.state import FLOOR_NAMES

EVENTS = EventTable()
MISS = -1  # in place of damage

CAUSES = (
    "a ricochet",
    "the blast",
    "the crash",
    "the fall",
    "a booby trap",
    "tacks",
    "the fire wall",
    "the closing fire",
    "exploding ammunition",
    "a self-destruct rig",
)
RICOCHET, BLAST, CRASH, FALL, BOOBY_TRAP, TACKS, FIRE_WALL, CLOSING_FIRE, COOK_OFF, RIG = range(10)

FEATS = (
    "skirt the whirlpool",
    "pass the pit",
    "get out of the slime",
    "climb",
    "keep to the ledge",
    "land lightly",
    "spring back up",
    "bank the shot",
    "grab the grenade",
    "pick the lock",
    "crack the safe",
    "build a trap",
    "disarm the trap",
    "keep the ammunition from exploding",
)
SKIRT, PASS_PIT, ESCAPE, CLIMB, BALANCE, LAND, RECOVER, BANK, GRAB, PICK, CRACK, BUILD, DISARM, SAVE_AMMO = range(14)

THINGS = ("wall", "door", "lock", "safe", "slime", "tripwire", "treasure")
A_WALL, A_DOOR, A_LOCK, A_SAFE, SOME_SLIME, A_TRIPWIRE, THE_TREASURE = range(7)

WHIRLS = (
    "is swept to another pool",
    "is battered",
    "loses all metal",
    "is healed",
    "has lost gear restored",
    "may step anywhere near",
)


def _fired(event: Mapping[str, Any]) -> str:
    times = {1: "once", 2: "twice"}.get(event["shots"], f"{event['shots']} times")
    how = {"shots": times, "burst": f"a burst of {event['shots']}", "aimed": "an aimed shot"}[event["mode"]]
    return f"{event['actor']} fires {how} at {event['target']} with the {event['gun']}"


def _rolled(event: Mapping[str, Any]) -> str:
    result = "miss" if event["damage"] == MISS else f"hit for {event['damage']}"
    return f"; {event['attack']} + {event['roll']} against {event['defence']}, {result}"


def _wasted(event: Mapping[str, Any]) -> str:
    return f"; {event['target']} is already down" if event["fallen"] else "; nobody there to hit"


def _exploded(event: Mapping[str, Any]) -> str:
    return f"An explosion at {event['square']}, for up to {event['dice'] * event['multiplier']} damage"


def _tested(event: Mapping[str, Any]) -> str:
    result = "success" if event["score"] + event["roll"] > event["need"] else "failure"
    return "{actor} tries to {feat}: {score} + {roll} against {need}, ".format_map(event) + result


def _threw(event: Mapping[str, Any]) -> str:
    return (
        f"{event['actor']} sends the {event['item']} {event['squares']} squares, on {event['attack']} + {event['roll']}"
    )


SINGLY, IN_A_BURST, AIMED = range(3)
FIRED = EVENTS.add("fired", _fired, "gun", "shots", "mode", gun=tables.NAMES, mode=("shots", "burst", "aimed"))
STRUCK = EVENTS.add(
    "struck", "{actor} strikes {target} with {weapon}", "weapon", weapon=("bare hands", *tables.NAMES[1:])
)
ROLLED = EVENTS.add("rolled", _rolled, "attack", "roll", "defence", "damage")
WASTED = EVENTS.add("wasted", _wasted)
JAMMED = EVENTS.add("jammed", "; the {gun} jams", "gun", gun=tables.NAMES)
SHIELDED = EVENTS.add("shielded", ", but the shield stops {damage}", "damage")
SHIELD_BROKE = EVENTS.add("shield_broke", ", and breaks, letting {damage} through", "damage")
HURT = EVENTS.add("hurt", "{actor} takes {damage} from {cause}", "damage", "cause", cause=CAUSES)
STUNNED = EVENTS.add(
    "stunned", "{actor} takes {stun} stun, and {result}", "stun", "result", result=("shakes it off", "reels")
)
DEFENDED = EVENTS.add("defended", "{actor} {how}", "how", how=("stands", "dodges", "goes flat", "dives for cover"))
TESTED = EVENTS.add("tested", _tested, "feat", "score", "roll", "need", feat=FEATS)
FUMBLED = EVENTS.add("fumbled", "{actor} fumbles: {dice}d6 is not under LUCK {luck}", "dice", "luck")
RELOADED = EVENTS.add("reloaded", "{actor} reloads the {gun}", "gun", gun=tables.NAMES)
CLEARED = EVENTS.add("cleared", "{actor} clears the jam")
READIED = EVENTS.add("readied", "{actor} readies the {weapon}", "weapon", weapon=tables.NAMES)
MASKED = EVENTS.add("masked", "{actor} {how} the gas mask", "how", how=("takes off", "puts on"))
TOOK = EVENTS.add("took", "{actor} takes the {item}", "item", item=tables.NAMES)
DROPPED = EVENTS.add("dropped", "{actor} drops the {item}", "item", item=tables.NAMES)
THREW = EVENTS.add("threw", _threw, "item", "attack", "roll", "squares", item=tables.NAMES)
LANDED = EVENTS.add("landed", "The {item} lands at {square}", "item", item=tables.NAMES)
EXPLODED = EVENTS.add("exploded", _exploded, "dice", "multiplier")
SMOTHERED = EVENTS.add("smothered", "{actor} leaps on the grenade")
BATTERED = EVENTS.add("battered", "{actor} attacks the {thing}", "thing", "shots", thing=THINGS)
DENTED = EVENTS.add("dented", "; a blow for {damage}", "damage")
BROKE = EVENTS.add("broke", "The {thing} at {square} is destroyed", "thing", thing=THINGS)
UNLOCKED = EVENTS.add("unlocked", "{actor} opens the {thing}", "thing", thing=THINGS)
SLIME_SPREAD = EVENTS.add("slime_spread", "The slime at {square} spreads")
NOTICED = EVENTS.add("noticed", "{actor} notices the {floor} at {square}", "floor", floor=FLOOR_NAMES)
DISBELIEVED = EVENTS.add("disbelieved", "The wall {side} of {square} is an illusion", "side", side=SIDE_NAMES)
MIRED = EVENTS.add("mired", "{actor} is caught in slime")
WHIRLED = EVENTS.add("whirled", "{actor} falls into the whirlpool, and {result}", "result", result=WHIRLS)
CLIMBED = EVENTS.add("climbed", "{actor} is now at a height of {feet} feet", "feet")
HEALED = EVENTS.add("healed", "{actor} treats {target}, who regains {hp}", "hp")
EXITED = EVENTS.add("exited", "{actor} leaves with treasure worth ${dollars}", "dollars")
TELEPORTED = EVENTS.add("teleported", "{actor} is teleported out")
VICTORY = EVENTS.add("victory", "The battle is won, and the winners have {rounds} rounds to salvage", "rounds")
IN_THE_SAFE, ON_THE_FLOOR = range(2)
RESTOCKED = EVENTS.add(
    "restocked", "A new treasure appears {where} at {square}", "where", where=("in the safe", "on the floor")
)
