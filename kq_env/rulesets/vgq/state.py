"""A fighter's record, what it may declare, and what can happen to it."""

from collections.abc import Mapping, Sequence
from typing import Any

from kq_env.arena.actions import ActionTable
from kq_env.arena.events import EventTable
from kq_env.arena.state import MAX_FIGHTERS, MAX_TEAMS, Fighter, Game, Told, World
from kq_env.native import Ints, flag, many, one, span
from kq_env.rulesets.vgq.tables import (
    ABILITY_PRICES,
    ARMOUR_NAMES,
    MAX_ATTRIBUTE,
    MAX_HP,
    MAX_MEDKITS,
    MAX_SCORE,
    MAX_SHOTS,
    SLOT_NAMES,
    SQUARE_FEET,
    WEAPON_NAMES,
)


class Character(Fighter):
    """VGQ-H10: dice are rolled in the open, so all that goes into a roll is public. Supplies are not."""

    initiative: int = span(0, MAX_ATTRIBUTE + MAX_SCORE, public=True)
    hp: int = span(0, MAX_HP, public=True)
    max_hp: int = span(0, MAX_HP, public=True)
    atk: int = span(0, MAX_SCORE, public=True)
    dfn: int = span(0, MAX_SCORE, public=True)
    rfx: int = span(0, MAX_SCORE, public=True)
    strength: int = span(0, MAX_ATTRIBUTE, public=True)
    agility: int = span(0, MAX_ATTRIBUTE, public=True)
    abilities: int = span(0, (1 << len(ABILITY_PRICES)) - 1, public=True)
    armour: int = span(0, len(ARMOUR_NAMES) - 1, public=True, names=ARMOUR_NAMES)
    weapons: Ints = span(0, len(WEAPON_NAMES) - 1, len(SLOT_NAMES), public=True, names=WEAPON_NAMES)
    charged: bool = flag(public=True)  # its coil gun
    surprised: bool = flag(public=True)
    fighting: bool = flag(public=True)  # combat has started, for everyone at once
    familiar: bool = flag(public=True)  # of the fighter in the seat before
    relays: bool = flag(public=True)
    unaware: bool = flag()  # it sits out this surprise round
    shots: Ints = span(0, MAX_SHOTS, len(SLOT_NAMES))  # left in each weapon that can run out
    medkits: int = span(0, MAX_MEDKITS)
    spare_feet: int = span(0, SQUARE_FEET // 2)  # left over from its last move


class Level(World):
    fighters: Sequence[Character] = many(Character, MAX_FIGHTERS)

    def presume(self, told: Told) -> None:
        """VGQ-H3: combat has started once an enemy has been seen."""
        for seat in told.fresh:
            self.fighters[seat].fighting = any(self.last_seen)


class Battle(Game):
    world: Level = one(Level)
    views: Sequence[Level] = many(Level, MAX_TEAMS)


ACTIONS = ActionTable()
USE_PRIMARY, USE_SECONDARY, USE_TERTIARY = (ACTIONS.at_enemy(slot) for slot in SLOT_NAMES)
RELOAD = ACTIONS.add("reload")
MEDKIT = ACTIONS.add("medkit")
CHARGE_COIL = ACTIONS.add("charge_coil")
OPEN_DOOR = ACTIONS.at_side("open")
VERB = ACTIONS.verb_array()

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
