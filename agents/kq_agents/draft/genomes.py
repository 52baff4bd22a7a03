"""A fighter as a basket of purchases from the catalogue, and the ways in which a search varies one."""

import random
from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

from kq_env.handler.catalogue import CATALOGUE, buy, is_legal, weapon_of
from kq_env.rulesets.killquest import tables
from kq_env.rulesets.killquest.gear import items
from kq_env.rulesets.killquest.gear.prices import fighter_price
from kq_env.rulesets.killquest.roster import BASE_STAT, LOWEST_STAT, NEW_STAT_CAP, FighterEntry

Basket = Counter[str]  # how many times each purchase is made

WEAPONS = {f"buy {tables.NAMES[kind]}": tables.KINDS[kind] for kind in range(1, items.EXPLOSIVE)}
LOADS = [f"load {ammo}" for ammo in items.AMMO_NAMES]
STAPLES = ["raise dex", "raise iq", "raise con", "raise str", "raise luck", "learn weapon", "learn dodge", "fit scope"]
EXTRAS = [name for name in CATALOGUE if name not in WEAPONS and name not in LOADS]
PAIRING = "learn two weapons"
ESSENTIALS = {*WEAPONS, *LOADS, PAIRING, "lower siz"}  # dropping these would save little or waste much
SHRINKINGS = (0, 1, BASE_STAT - LOWEST_STAT, BASE_STAT - LOWEST_STAT)  # small is hard to hit, but may be slow
FIRST_ROUNDS = 30


class Outfit(NamedTuple):
    base: FighterEntry  # a bare recruit, or a survivor with what it has
    allowance: int  # cents
    basket: Basket
    entry: FighterEntry  # the legal fighter that they make


def first_outfit(base: FighterEntry, allowance: int, rng: random.Random) -> Outfit:
    basket = Basket({"lower siz": rng.choice(SHRINKINGS)})
    basket["raise dex"] = max(0, NEW_STAT_CAP - base.stat("dex") - rng.randrange(4))
    weapon = weapon_of(base)
    if weapon and rng.random() < 0.7:
        basket[f"load {weapon.ammo}"] = max(0, FIRST_ROUNDS - weapon.bullets) // 6
    else:
        _rearm(basket, allowance, rng)
    return _afford(base, allowance, basket, rng)


def vary(outfit: Outfit, rng: random.Random) -> Outfit:
    """Change one thing, and then trim or pad the rest to suit the allowance."""
    basket, roll = outfit.basket.copy(), rng.random()
    if roll < 0.12:
        _rearm(basket, outfit.allowance, rng)
    elif roll < 0.18:
        name = max(WEAPONS, key=basket.__getitem__)
        basket[PAIRING] = int(basket[name] == 1)
        basket[name] += 1 if basket[PAIRING] else -1
    elif roll < 0.24:
        basket["lower siz"], basket["raise siz"] = rng.choice(SHRINKINGS), 0
    elif roll < 0.3:
        loads = sum(basket.pop(name, 0) for name in LOADS)
        basket[rng.choice(LOADS)] = max(1, loads + rng.randint(-2, 2))
    elif roll < 0.5 and basket:
        name = rng.choice(sorted(basket))
        basket[name] -= rng.randint(1, basket[name]) * (name not in WEAPONS)
    else:
        name = rng.choice(STAPLES if roll < 0.85 else EXTRAS)
        basket[name] += rng.randint(1, 6 if name in STAPLES else 2)
    changed = [name for name in basket if basket[name] != outfit.basket[name]]
    return _afford(outfit.base, outfit.allowance, basket, rng, settled=changed)


def blend(one: Outfit, other: Outfit, rng: random.Random) -> Outfit:
    """Halfway between two outfits of one fighter, if they are armed alike. Averaging cancels the luck in each."""
    if any(one.basket[name] != other.basket[name] for name in WEAPONS):
        return one
    both = one.basket + other.basket
    halves = {name: (both[name] + rng.randrange(2)) // 2 for name in sorted(both)}
    basket = Basket({**halves, **{name: one.basket[name] for name in LOADS}})
    return _afford(one.base, one.allowance, basket, rng)


def reallot(outfit: Outfit, allowance: int, basket: Basket, rng: random.Random) -> Outfit:
    """The same fighter with other money, starting from the given purchases."""
    return _afford(outfit.base, allowance, basket.copy(), rng)


def _rearm(basket: Basket, allowance: int, rng: random.Random) -> None:
    for name in (*WEAPONS, *LOADS, PAIRING, "raise str"):
        basket.pop(name, None)
    name = rng.choice([name for name, kind in WEAPONS.items() if kind.price <= allowance] or list(WEAPONS))
    kind = WEAPONS[name]
    pair = kind.hands == 1 and 3 * kind.price < allowance and rng.random() < 0.3
    basket.update({name: 1 + pair, PAIRING: int(pair)})
    if kind.holds:
        basket[rng.choice(LOADS)] = -(-FIRST_ROUNDS * (1 + pair) // kind.holds)
    else:
        basket["raise str"] = rng.randint(0, NEW_STAT_CAP - BASE_STAT)


def _assemble(base: FighterEntry, basket: Basket) -> FighterEntry:
    """Make the purchases, with the STR that a new weapon needs. Those that do not apply leave the basket."""
    needs = max((kind.strength for name, kind in WEAPONS.items() if basket[name] > 0), default=0)
    basket["raise str"] = max(basket["raise str"], needs - base.stat("str"))
    entry = base
    for name, purchase in CATALOGUE.items():
        for _ in range(basket.pop(name, 0)):
            if after := purchase(entry):
                entry = after
                basket[name] += 1
    return entry


def _afford(
    base: FighterEntry, allowance: int, basket: Basket, rng: random.Random, settled: Collection[str] = ()
) -> Outfit:
    """Drop purchases until the fighter is legal and paid for, then spend what is left. `settled` ones change last."""
    limit = fighter_price(base) + allowance
    entry, needed, victim = _assemble(base, basket), set[str](), ""
    while fighter_price(entry) > limit or not is_legal(entry):
        if fighter_price(entry) <= limit:
            victim = _culprit(base, basket, rng) or victim
        if victim in needed or not basket[victim]:
            victim = min(basket, key=lambda name: (name in needed, name in ESSENTIALS, name in settled, rng.random()))
        had = basket[victim]
        basket[victim] -= 1
        entry = _assemble(base, basket)
        if basket[victim] == had:  # STR that the weapon needs
            needed.add(victim)
    for name in rng.sample(STAPLES, len(STAPLES)):
        while name not in settled and (after := buy(entry, name, limit)):
            entry = after
            basket[name] += 1
    return Outfit(base, allowance, basket, entry)


def _culprit(base: FighterEntry, basket: Basket, rng: random.Random) -> str | None:
    """A purchase that the fighter would be legal with one less of."""
    suspects = sorted(basket, key=lambda name: (name in WEAPONS, rng.random()))
    return next((name for name in suspects if is_legal(_assemble(base, basket - Basket([name])))), None)
