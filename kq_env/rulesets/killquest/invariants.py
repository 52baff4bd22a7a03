"""KILLQUEST's own invariants: nothing appears or vanishes unless an event says so, and every kit is a legal one."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from kq_env.arena.state import Event, seats
from kq_env.native import Ints, Record, rule, scratch, span, wipe
from kq_env.rulesets.invariants import Array, Invariant, Step
from kq_env.rulesets.killquest import events, tables
from kq_env.rulesets.killquest.gear import items
from kq_env.rulesets.killquest.state import (
    BELT,
    HAND,
    HOLSTER,
    MAX_ITEMS,
    PACK,
    SLING,
    TWO_WEAPONS,
    WORN,
    Fighter,
    Game,
    Item,
)
from kq_env.rulesets.killquest.zone.whirlpools import MELTED, RESTORED

KINDS = len(tables.KINDS)
ANY = 10**9
BULK, HANDS, HOLDS, METAL = (
    np.array([getattr(kind, column) for kind in tables.KINDS], np.int64)
    for column in ("bulk", "hands", "holds", "metal")
)
# These are counted by their `amount`: rounds, loaders, uses, feet, or damage that can yet be stopped.
MEASURED = np.isin(range(KINDS), (items.ROUNDS, items.LOADER, items.FIRST_AID_KIT, items.STRING, items.SHIELD))
ADMITS = np.zeros((WORN + 1, tables.BURDEN + 1), np.bool_)  # by place, then bulk
for _place, _bulks in {
    HAND: [tables.PISTOL, tables.RIFLE, tables.GEAR, tables.BURDEN],
    HOLSTER: [tables.PISTOL],
    SLING: [tables.RIFLE],
    BELT: [tables.GEAR, tables.LOOSE],
    PACK: [tables.PISTOL, tables.GEAR],
    WORN: [tables.CLOTHING],
}.items():
    ADMITS[_place, _bulks] = True

KIT_RULES = (
    "each item is in a place made for it",
    "a fighter has two hands",
    "a pair needs Two Weapons",
    "holsters, slings and the belt take two items each",
    "the pack, if there is one, is not overfull",
    "no gun is overloaded",
    "nobody has two shields or treasures, or wears two of a kind",
)
PLACED, TWO_HANDS, PAIRED, SLOTTED, PACKED, LOADED, UNIQUE = (1 << bit for bit in range(len(KIT_RULES)))


def invariants() -> list[Invariant]:
    return [Audit()]


class Audit:
    """Check every kit, count everything in each game by kind, and compare each step's changes with its events."""

    def __init__(self) -> None:
        self._before: Array | None = None

    def __call__(self, step: Step) -> None:
        broken = np.zeros(step.fighters.shape, np.int64)
        stock, exact, fewer, more = np.zeros((4, len(step.games), KINDS), np.int64)
        step.ruleset.kernel(audit, step.compiled).run(step.games, broken, stock, exact, fewer, more)
        for bit, what in enumerate(KIT_RULES if broken.any() else ()):
            step.require(broken >> bit & 1 == 0, what)
        if self._before is not None:
            excess = stock - self._before - exact
            explained = (-fewer <= excess) & (excess <= more) | step.fresh[:, None]
            step.require(explained, "ammunition and items are conserved (the place is an index into tables.NAMES)")
        self._before = stock


def audit(games: Sequence[Game], broken: Any, stock: Any, exact: Any, fewer: Any, more: Any) -> None:
    """A kernel. By its events, a count has changed by `exact`, or by as much as `fewer` below or `more` above that."""
    for index in range(len(games)):
        game, counts = games[index], stock[index]
        for seat in range(seats(game.world)):
            fighter = game.world.fighters[seat]
            broken[index, seat] = _kit_faults(fighter)
            for slot in range(fighter.kit.count):
                _count(counts, fighter.kit.items[slot])
        for slot in range(game.loot_count):
            _count(counts, game.loot[slot].item)
        counts[items.EXPLOSIVE] += game.world.grenade_count
        for slot in range(game.event_count):
            event, following = game.events[slot], game.events[min(slot + 1, game.event_count - 1)]
            _note_exact(exact[index], event, following)
            _note_leeway(fewer[index], more[index], event, following)


class Slots(Record):
    used: Ints = span(0, MAX_ITEMS, WORN + 1)  # by place


@rule
def _kit_faults(fighter: Fighter) -> int:
    """CARRY-1 to CARRY-7: a bit for each of `KIT_RULES` that is broken."""
    slots, strength = scratch(Slots), fighter.strength
    wipe(slots)
    faults = hands = wielded = rounds = kinds = 0
    for index in range(fighter.kit.count):
        item = fighter.kit.items[index]
        kind = item.kind
        faults |= PLACED * (not ADMITS[item.place, BULK[kind]])
        faults |= LOADED * (items.is_gun(kind) and item.amount > int(HOLDS[kind]))
        faults |= UNIQUE * ((kinds & items.ONE_EACH_BITS) >> kind & 1)
        kinds |= 1 << kind
        slots.used[item.place] += int(BULK[kind]) != tables.LOOSE
        rounds += item.amount * (kind == items.ROUNDS)
        if item.place == HAND:
            light = (kind == items.UZI and strength >= 12) or (kind == items.TREASURE and strength >= 20)
            hands += int(HANDS[kind]) - light
            wielded += items.is_weapon(kind)
    packed = 20 * slots.used[PACK] + max(0, rounds - 3 * strength)
    faults |= TWO_HANDS * (hands > 2) | PAIRED * (wielded > 1 + (fighter.skills[TWO_WEAPONS] > 0))
    faults |= SLOTTED * (max(slots.used[HOLSTER], slots.used[SLING], slots.used[BELT]) > 2)
    return faults | PACKED * (packed > 10 * strength * (slots.used[SLING] == 0))


@rule
def _count(stock: Ints, item: Item) -> None:
    """With whatever is loaded in it. Rockets count as explosives, as live grenades do."""
    stock[items.EXPLOSIVE if item.kind == items.LAW else item.kind] += item.amount if MEASURED[item.kind] else 1
    if items.is_gun(item.kind):
        stock[items.ROUNDS] += item.amount
    if item.kind == items.M203 and item.model != items.NOTHING:
        stock[item.model] += 1


@rule
def _note_exact(change: Ints, event: Event, following: Event) -> None:
    kind, first = event.kind, event.values[0]
    # A launched grenade is only thrown, a fumbled one only lands, and any other does both.
    if kind == events.LANDED or (kind == events.THREW and following.kind != events.LANDED):
        change[first] -= first != items.LAW and first != items.EXPLOSIVE
    elif kind == events.EXPLODED or kind == events.SMOTHERED:
        change[items.EXPLOSIVE] -= 1
    elif kind == events.ROLLED or kind == events.WASTED or kind == events.JAMMED:  # each bullet or blow ends in one
        change[items.ROUNDS] -= 1
    elif kind == events.STRUCK:
        change[items.ROUNDS] += 1
    elif kind == events.SHIELDED:
        change[items.SHIELD] -= first
    elif kind == events.TESTED and first == events.BUILD:
        change[items.STRING] -= 10
    elif kind == events.UNLOCKED or kind == events.BROKE:  # a treasure in a shut safe is not counted
        change[items.TREASURE] += first == events.A_SAFE
    elif kind == events.RESTOCKED:
        change[items.TREASURE] += first == events.ON_THE_FLOOR
    elif kind == events.EXITED:
        change[items.TREASURE] -= 1


@rule
def _note_leeway(fewer: Ints, more: Ints, event: Event, following: Event) -> None:
    kind, first = event.kind, event.values[0]
    if kind == events.RELOADED:
        fewer[items.LOADER] += 1
    elif kind == events.HEALED:
        fewer[items.FIRST_AID_KIT] += first
    elif kind == events.EXPLODED:
        fewer[items.ROPE] += ANY
    elif kind == events.TOOK:
        more[items.KEY] += first == items.KEY  # until found, it is part of the floor
        if following.kind == events.HURT and following.values[1] == events.RIG:
            fewer[first] += ANY if MEASURED[first] else 1
            fewer[items.ROUNDS] += int(HOLDS[first]) * items.is_gun(first)
            for grenade in range(items.EXPLOSIVE, items.FLARE + 1):
                fewer[grenade] += first == items.M203 or first == items.LAW
    elif kind == events.WHIRLED:
        for each in range(KINDS):
            fewer[each] += ANY * int(METAL[each]) * (first == MELTED - 1)
            more[each] += ANY * (each < items.KEY and first == RESTORED - 1)
