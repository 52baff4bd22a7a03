"""A hero's record, what it may declare, and what can happen to it."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from kq_env.arena.actions import ActionTable
from kq_env.arena.events import EventTable
from kq_env.arena.grid import SQUARES
from kq_env.arena.state import MAX_FIGHTERS, MAX_TEAMS, Fighter, Game, Setup, World
from kq_env.native import Ints, Record, flag, many, one, span
from kq_env.rulesets.sskiller.tables import (
    ATTACK_NAMES,
    ATTACK_ROWS,
    BEST_ROLL,
    DEADLY_WOUNDS,
    LOCKPICK,
    LOCKS_REMEMBERED,
    MAGIC,
    MAX_ARMOUR,
    MAX_ATTRIBUTE,
    MAX_CHARGES,
    MAX_SKILL,
    MAX_XP,
    NO_DEED,
    SKILL_NAMES,
    STUN_ROUNDS,
    WORST_ROLL,
)


class Lock(Record):
    """A door that a hero has failed to pick."""

    square: int = span(0, SQUARES - 1)  # the one south or east of the door
    west: bool = flag()  # the door is on that square's west side, not its north
    tries: int = span(0, MAX_ATTRIBUTE)


class Hero(Fighter):
    """SSK-H13: skills are rolled in the open, and the ring shows its charges. Saved XP and castings are secret."""

    initiative: int = span(0, MAX_FIGHTERS, public=True)  # its place at the table
    wounds: int = span(0, DEADLY_WOUNDS, public=True)
    charges: int = span(0, MAX_CHARGES, public=True)
    starting_charges: int = span(0, MAX_CHARGES, public=True)
    armour: int = span(0, MAX_ARMOUR, public=True)
    stunned: int = span(0, STUN_ROUNDS, public=True)  # rounds left, this one included
    skills: Ints = span(0, MAX_SKILL, len(SKILL_NAMES), public=True)
    xp: int = span(0, MAX_XP)
    dex: int = span(0, MAX_ATTRIBUTE)
    power: int = span(0, MAX_ATTRIBUTE)
    castings: int = span(0, MAX_ATTRIBUTE)  # left in this life
    laughed: bool = flag()  # it has had its XP for a natural 18
    returning: bool = flag()  # it died this round, and its ring will remake it
    locks: Sequence[Lock] = many(Lock, LOCKS_REMEMBERED)


class Dungeon(World):
    fighters: Sequence[Hero] = many(Hero, MAX_FIGHTERS)


class Brawl(Game):
    world: Dungeon = one(Dungeon)
    views: Sequence[Dungeon] = many(Dungeon, MAX_TEAMS)


class Terms(Setup):
    short: bool = flag()


def _add_deeds(prefix: str) -> list[int]:
    """A verb for each deed, in the order of `tables`."""
    attacks = [ACTIONS.at_enemy(prefix + name) for name in ATTACK_NAMES]
    cures = [ACTIONS.add(f"{prefix}cure_self"), ACTIONS.at_ally(f"{prefix}cure")]
    return [*attacks, *cures, ACTIONS.at_side(f"{prefix}pick")]


# The free order to train is a second copy of each deed, so that a round is one step.
ACTIONS = ActionTable()
DODGE = ACTIONS.add("dodge")
_PLAIN, _TRAINED = _add_deeds(""), _add_deeds("train_")
FIRST_TRAINED = _TRAINED[0]
TRAINING = FIRST_TRAINED - _PLAIN[0]  # added to a deed's action, gives the one that trains first
VERB = ACTIONS.verb_array()
VERB_OF_DEED = np.array(_PLAIN)
_DEEDS = {verb: deed for verbs in (_PLAIN, _TRAINED) for deed, verb in enumerate(verbs)}
DEED = np.array([_DEEDS.get(verb, NO_DEED) for verb in ACTIONS.verbs])
SKILL_OF_DEED = np.array([*(row.skill for row in ATTACK_ROWS), MAGIC, MAGIC, LOCKPICK])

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
