"""What it costs to turn the team that a handler has into the team that it wants."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from kq_env.errors import unknown
from kq_env.rulesets.killquest import tables
from kq_env.rulesets.killquest.gear import items, prices
from kq_env.rulesets.killquest.roster import FighterEntry, Gear
from kq_env.rulesets.killquest.state import STAT_NAMES

Goods = Counter[str]  # cents' worth, at the price when new, of each thing that can pass from hand to hand


class Bill(NamedTuple):
    cents: int
    store: dict[str, int]  # the goods that nobody now carries


def goods_of(lines: Iterable[Gear], siz: int) -> Goods:
    """Gear taken apart, so that a scope or some rounds can be added to a gun without paying for the gun again."""
    goods = Goods()
    for gear in lines:
        bare = Gear(item=gear.item if gear.kind != items.ROUNDS else gear.gun)
        if gear.bullets:
            goods[f"{gear.ammo} rounds for the {bare.item}"] += gear.bullets * prices.round_price(bare.item, gear.ammo)
        if gear.kind == items.ROUNDS:
            continue
        bare = bare.model_copy(update={"count": gear.count, "bonus": gear.bonus, "feet": gear.feet, "rounds": 0})
        price = prices.gear_price(bare, siz)
        used = gear.left and gear.left < tables.KINDS[gear.kind].holds
        goods[f"{gear.item} with {gear.left} left" if used else gear.item] += price
        for key in ("scope", "self_destruct", "rig", "grenade"):
            if fitting := getattr(gear, key):
                name = fitting if key == "grenade" else f"{key.replace('_', '-')} for the {gear.item}"
                goods[name] += prices.gear_price(bare.model_copy(update={key: fitting}), siz) - price
    return goods


def _carried(fighters: Iterable[FighterEntry]) -> Goods:
    return sum((goods_of(entry.gear, entry.stat("siz")) for entry in fighters), Goods())


def _body_price(entry: FighterEntry) -> int:
    return prices.fighter_price(entry.model_copy(update={"gear": ()}))


def bill(team: Sequence[FighterEntry], store: Mapping[str, int], wanted: Sequence[FighterEntry]) -> Bill:
    """WIN-9: gains are paid for, and recruits in full. WIN-6: gear changes hands freely, but is never sold.

    A recruit who has yet to fight is refunded, so a handler who changes its mind does not pay twice.
    """
    kept = {entry.name for entry in wanted if entry.veteran}
    paid = sum(_body_price(entry) for entry in team if entry.name in kept or not entry.veteran)
    owned, needed = _carried(team) + Goods(store), _carried(wanted)
    cents = sum(map(_body_price, wanted)) - paid + (needed - owned).total()
    return Bill(cents, dict(sorted((owned - needed).items())))


def succession_faults(survivors: Sequence[FighterEntry], wanted: Sequence[FighterEntry]) -> list[str]:
    """Why `wanted` cannot follow from `survivors`. A fighter is known by its name, and unlearns nothing."""
    known, names, faults = {entry.name: entry for entry in survivors}, [entry.name for entry in wanted], []
    for number, entry in enumerate(wanted, 1):
        causes = ["an earlier fighter has this name"] if entry.name in names[: number - 1] else []
        if entry.name not in known:
            hint = unknown("survivor", entry.name, known) if known else "the team has no survivors"
            causes += [f"only a survivor is a veteran: {hint}"] * entry.veteran
        else:
            was = known[entry.name]
            scores = [(stat.upper(), was.stat(stat), entry.stat(stat)) for stat in STAT_NAMES]
            scores += [(skill, levels, entry.skills.get(skill, 0)) for skill, levels in was.skills.items()]
            causes += [f"{what} cannot fall from {old} to {new}" for what, old, new in scores if new < old]
        faults += [f"fighters[{number}] ({entry.name}): {cause}" for cause in causes]
    return faults
