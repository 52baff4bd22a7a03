"""Everything that a handler can buy for a fighter, a step at a time. Prices and limits are the ruleset's own.

A purchase only ever adds to a fighter, so it costs exactly what it adds to the fighter's price.
"""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any

from kq_env.rulesets.killquest import tables
from kq_env.rulesets.killquest.gear import items
from kq_env.rulesets.killquest.gear.prices import fighter_price
from kq_env.rulesets.killquest.muster import fighter_faults
from kq_env.rulesets.killquest.roster import BASE_STAT, FOR_SALE, GRENADES, HAND_GRENADES, FighterEntry, Gear
from kq_env.rulesets.killquest.state import MAX_ITEMS, MAX_LEVEL, MAX_STAT, SKILL_NAMES, STAT_NAMES, TWO_WEAPONS

Purchase = Callable[[FighterEntry], FighterEntry | None]  # None if it does not apply to this fighter
Scores = tuple[tuple[str, int], ...]


def weapon_of(entry: FighterEntry) -> Gear | None:
    """The line of gear that starts in hand."""
    return next((gear for gear in entry.gear if items.is_weapon(gear.kind)), None)


def _change_stat(name: str, step: int, entry: FighterEntry) -> FighterEntry | None:
    """A stat moves only away from where it began, and down only in a new fighter (STAT-3)."""
    score = entry.stat(name)
    undoing = (score - BASE_STAT) * step < 0
    if score + step > MAX_STAT or (step < 0 if entry.veteran else undoing):
        return None
    return entry.model_copy(update={"stats": {**entry.stats, name: score + step}})


def _learn(skill: str, entry: FighterEntry) -> FighterEntry | None:
    levels = entry.skills.get(skill, 0) + 1
    return entry.model_copy(update={"skills": {**entry.skills, skill: levels}}) if levels <= MAX_LEVEL else None


def _learn_weapon(entry: FighterEntry) -> FighterEntry | None:
    weapon = weapon_of(entry)
    return _learn(weapon.item, entry) if weapon else None


def _buy_item(new: Gear, entry: FighterEntry) -> FighterEntry | None:
    """A second of a kind is like the first. A gun goes into the hand."""
    gear = list(entry.gear)
    place = next((index for index, old in enumerate(gear) if old.item == new.item and not old.left), len(gear))
    if place < len(gear):
        old = gear.pop(place)
        new = old.model_copy(update={"count": old.count + 1, "rounds": old.bullets if items.is_gun(old.kind) else None})
    gear.insert(0 if items.is_gun(new.kind) else place, new)
    return entry.model_copy(update={"gear": gear}) if new.count <= MAX_ITEMS else None


def _fit(change: Callable[[Gear], dict[str, Any] | None], entry: FighterEntry) -> FighterEntry | None:
    """Change some keys of the weapon in hand."""
    weapon = weapon_of(entry)
    if weapon is None or not (keys := change(weapon)):
        return None
    gear = list(entry.gear)
    gear[gear.index(weapon)] = weapon.model_copy(update=keys)
    return entry.model_copy(update={"gear": gear})


def _load(ammo: str, gun: Gear) -> dict[str, Any] | None:
    """AMMO-1: one more load, of the type that the gun already has if it has any."""
    fits = items.is_gun(gun.kind) and (gun.ammo == ammo or not gun.bullets)
    return {"ammo": ammo, "rounds": gun.bullets + tables.KINDS[gun.kind].holds} if fits else None


def _load_launcher(grenade: str, gun: Gear) -> dict[str, Any] | None:
    return {"grenade": grenade} if gun.kind == items.M203 and not gun.grenade else None


def _scope(gun: Gear) -> dict[str, Any] | None:
    return {"scope": gun.scope + 1} if not items.is_melee(gun.kind) and gun.scope < items.MAX_SCOPE else None


def _self_destruct(weapon: Gear) -> dict[str, Any] | None:
    return None if weapon.self_destruct else {"self_destruct": True}


def _as_sold(item: str) -> Gear:
    """AMMO-1: guns are sold empty."""
    return Gear(item=item, rounds=0 if items.is_gun(tables.NAMES.index(item)) else None)


# Whatever a purchase depends on comes before it.
CATALOGUE: dict[str, Purchase] = {
    **{f"raise {stat}": partial(_change_stat, stat, 1) for stat in STAT_NAMES},
    "lower siz": partial(_change_stat, "siz", -1),  # no other stat is any use low
    **{f"buy {item}": partial(_buy_item, _as_sold(item)) for item in FOR_SALE if item != tables.NAMES[items.ROUNDS]},
    **{f"load {ammo}": partial(_fit, partial(_load, ammo)) for ammo in items.AMMO_NAMES},
    **{f"load {grenade}": partial(_fit, partial(_load_launcher, grenade)) for grenade in GRENADES},
    "fit scope": partial(_fit, _scope),
    "fit self-destruct": partial(_fit, _self_destruct),
    "learn weapon": _learn_weapon,
    **{f"learn {skill}": partial(_learn, skill) for skill in (HAND_GRENADES, *SKILL_NAMES)},
}


def is_legal(entry: FighterEntry) -> bool:
    """Whether `fighter_faults` finds nothing. Body and kit are judged apart, as a purchase seldom changes both."""
    pair = SKILL_NAMES[TWO_WEAPONS]
    body = tuple(entry.stats.items()), tuple(entry.skills.items()), ()
    kit = (("str", entry.stat("str")),), ((pair, min(1, entry.skills.get(pair, 0))),), tuple(entry.gear)
    return _is_faultless(*body, entry.veteran) and _is_faultless(*kit, entry.veteran)


@lru_cache(maxsize=16_384)
def _is_faultless(stats: Scores, skills: Scores, gear: tuple[Gear, ...], veteran: bool) -> bool:
    part = FighterEntry.model_construct(name="?", stats=dict(stats), skills=dict(skills), gear=gear, veteran=veteran)
    return not fighter_faults(part)


def buy(entry: FighterEntry, purchase: str, limit: int) -> FighterEntry | None:
    """The fighter after a purchase; None if that is not legal, or would take its price above `limit` cents."""
    after = CATALOGUE[purchase](entry)
    return after if after and fighter_price(after) <= limit and is_legal(after) else None
