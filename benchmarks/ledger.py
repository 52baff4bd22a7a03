"""KILLQUEST's own invariants: nothing appears or vanishes unless an event says so, and every kit is a legal one."""

import numpy as np

from invariants import Array, Patrol
from kq_env.rulesets.killquest import events, tables
from kq_env.rulesets.killquest.gear import items
from kq_env.rulesets.killquest.state import BELT, HAND, HOLSTER, PACK, SLING, TWO_WEAPONS, WORN
from kq_env.rulesets.killquest.zone.whirlpools import MELTED, RESTORED

KINDS = len(tables.KINDS)
ANY = 10**9
BULK, HANDS, HOLDS, METAL = (
    np.array([getattr(kind, column) for kind in tables.KINDS]) for column in ("bulk", "hands", "holds", "metal")
)
IS_GUN, IS_WEAPON = (np.array([test(kind) for kind in range(KINDS)]) for test in (items.is_gun, items.is_weapon))
ONE_EACH = np.array([items.ONE_EACH_BITS >> kind & 1 for kind in range(KINDS)], np.bool_)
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


def _in_use(records: Array, counts: Array) -> tuple[tuple[Array, ...], Array]:
    """The first `counts` records along the last axis: where they are, and the records."""
    records = records[..., : counts.max()]
    where = np.nonzero(np.arange(records.shape[-1]) < counts[..., None])
    return where, records[..., None].view(np.uint8)[where].view(records.dtype)[:, 0]


def _totals(shape: tuple[int, ...], index: tuple[Array, ...], weights: Array) -> Array:
    return np.bincount(np.ravel_multi_index(index, shape), weights, np.prod(shape)).astype(np.int64).reshape(shape)


def kits_are_legal(patrol: Patrol) -> None:
    """CARRY-1 to CARRY-7."""
    fighters = patrol.fighters
    (game, seat, _), held = _in_use(fighters["kit"]["items"], fighters["kit"]["count"])
    kind, place, strength = held["kind"], held["place"], fighters["strength"].astype(np.int64)

    def each(values: Array) -> Array:
        return _totals(fighters.shape, (game, seat), values)

    light = (kind == items.UZI) & (strength[game, seat] >= 12) | (kind == items.TREASURE) & (strength[game, seat] >= 20)
    slots = _totals((*fighters.shape, WORN + 1), (game, seat, place), BULK[kind] != tables.LOOSE)
    packed = 20 * slots[..., PACK] + np.maximum(0, each(held["amount"] * (kind == items.ROUNDS)) - 3 * strength)
    wielded = each((place == HAND) & IS_WEAPON[kind])
    patrol.require(each(~ADMITS[place, BULK[kind]]) == 0, "each item is in a place made for it")
    patrol.require(each((place == HAND) * (HANDS[kind] - light)) <= 2, "a fighter has two hands")
    patrol.require(wielded <= 1 + (fighters["skills"][..., TWO_WEAPONS] > 0), "a pair needs Two Weapons")
    patrol.require(slots[..., [HOLSTER, SLING, BELT]] <= 2, "holsters, slings and the belt take two items each")
    patrol.require(packed <= 10 * strength * (slots[..., SLING] == 0), "the pack, if there is one, is not overfull")
    patrol.require(each(IS_GUN[kind] & (held["amount"] > HOLDS[kind])) == 0, "no gun is overloaded")
    copies = _totals((*fighters.shape, KINDS), (game, seat, kind), ONE_EACH[kind])
    patrol.require(copies <= 1, "nobody has two shields or treasures, or wears two of a kind")


class Ledger:
    """Count everything in each game, by kind, and compare each step's changes with its events."""

    def __init__(self) -> None:
        self._before: Array | None = None

    def __call__(self, patrol: Patrol) -> None:
        stock = _stock(patrol)
        if self._before is not None:
            least, most = _allowed_changes(patrol.engine.games)
            change = stock - self._before
            explained = (least <= change) & (change <= most) | patrol.fresh[:, None]
            patrol.require(explained, "ammunition and items are conserved (the place is an index into tables.NAMES)")
        self._before = stock


def _stock(patrol: Patrol) -> Array:
    """[games, kinds]: what is carried, lying about or loaded. Rockets and live grenades count as explosives."""
    games, kits = patrol.engine.games, patrol.fighters["kit"]
    (carrier, *_), carried = _in_use(kits["items"], kits["count"])
    (floor, _), lying = _in_use(games["loot"], games["loot_count"])
    stock, shape = 0, (len(games), KINDS)
    for game, found in ((carrier, carried), (floor, lying["item"])):
        kind, amount = found["kind"], found["amount"]
        counted = np.where(kind == items.LAW, items.EXPLOSIVE, kind)
        stock += _totals(shape, (game, counted), np.where(MEASURED[kind], amount, 1))
        stock += _totals(shape, (game, np.full_like(kind, items.ROUNDS)), amount * IS_GUN[kind])
        stock += _totals(shape, (game, found["model"]), (kind == items.M203) & (found["model"] != items.NOTHING))
    stock[:, items.EXPLOSIVE] += patrol.world["grenade_count"]
    return stock


def _allowed_changes(games: Array) -> tuple[Array, Array]:
    """The least and the most that each count can have risen in the last step."""
    (game, _), told = _in_use(games["events"], games["event_count"])
    kind, first, second = told["kind"], told["values"][:, 0], told["values"][:, 1]
    shape = (len(games), KINDS)

    def each(values: Array) -> Array:
        return _totals(games.shape, (game,), values)

    def by_item(chosen: Array) -> Array:
        return _totals(shape, (game[chosen], first[chosen]), np.ones(np.count_nonzero(chosen)))

    # A launched grenade is only thrown, a fumbled one only lands, and any other does both.
    exact = -by_item((kind == events.LANDED) | (kind == events.THREW) & (np.roll(kind, -1) != events.LANDED))
    exact[:, items.LAW] = 0
    exact[:, items.EXPLOSIVE] = -each((kind == events.EXPLODED) | (kind == events.SMOTHERED))
    # Each bullet and each blow ends in one of these three.
    attacks = each(np.isin(kind, (events.ROLLED, events.WASTED, events.JAMMED)))
    exact[:, items.ROUNDS] = each(kind == events.STRUCK) - attacks
    exact[:, items.SHIELD] = -each(first * (kind == events.SHIELDED))
    exact[:, items.STRING] = -10 * each((kind == events.TESTED) & (first == events.BUILD))
    opened = each(((kind == events.UNLOCKED) | (kind == events.BROKE)) & (first == events.A_SAFE))
    exact[:, items.TREASURE] = opened - each(kind == events.EXITED)
    least, most = exact.copy(), exact
    least[:, items.LOADER] -= each(kind == events.RELOADED)
    least[:, items.FIRST_AID_KIT] -= each(first * (kind == events.HEALED))
    least[:, items.ROPE] -= ANY * each(kind == events.EXPLODED)
    most[:, items.KEY] += each((kind == events.TOOK) & (first == items.KEY))  # until found, it is part of the floor
    blown = by_item((kind == events.TOOK) & np.roll((kind == events.HURT) & (second == events.RIG), -1))
    least -= blown * np.where(MEASURED, ANY, 1)
    least[:, items.ROUNDS] -= blown @ (HOLDS * IS_GUN)
    least[:, items.EXPLOSIVE : items.FLARE + 1] -= blown[:, [items.M203]] + blown[:, [items.LAW]]
    least -= ANY * np.outer(each((kind == events.WHIRLED) & (first == MELTED - 1)), METAL)
    most += ANY * np.outer(each((kind == events.WHIRLED) & (first == RESTORED - 1)), np.arange(KINDS) < items.KEY)
    return least, most
