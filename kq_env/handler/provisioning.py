"""WIN-9, the quick way: restock the survivors, replace the dead, and spend what is left on the veterans."""

import random
from collections.abc import Sequence

from kq_env.handler.catalogue import buy, is_legal, weapon_of
from kq_env.rulesets.killquest import tables
from kq_env.rulesets.killquest.gear import items
from kq_env.rulesets.killquest.gear.prices import fighter_price
from kq_env.rulesets.killquest.random_teams import random_fighter
from kq_env.rulesets.killquest.roster import NEW_STAT_CAP, FighterEntry, Gear, ScenarioFile

SIDEARM = "buy .22 pistol"  # anyone is strong enough for it
SPARE_ROUNDS = 24
RESTOCKING = 1000  # cents set aside for each survivor, however poor the team
UPGRADES = ("raise iq", "learn weapon", "raise con", "learn dodge", "raise dex")
LUXURIES = ("buy body armour", "fit scope", "raise luck")
RICH = 60_000  # cents still to spend, above which a fighter buys luxuries too


def allowances(fighters: Sequence[FighterEntry], cents: int) -> list[int]:
    """Share money out so that it brings the cheapest fighters up to one level."""
    floor = min(RESTOCKING, cents // len(fighters))
    prices = [fighter_price(entry) + floor for entry in fighters]
    rest, cheapest = cents - floor * len(fighters), sorted(prices)
    level = min((rest + sum(cheapest[:count])) // count for count in range(1, len(prices) + 1))
    return [floor + max(0, level - price) for price in prices]


def provision(
    fighters: Sequence[FighterEntry], cents: int, scenario: ScenarioFile, rng: random.Random
) -> list[FighterEntry]:
    """The team after spending at most `cents`. Recruits take the survivors' spare guns, or are outfitted at random."""
    team = _hand_down(fighters)
    return [
        _improve(entry, allowance)
        if entry.veteran or entry.gear
        else random_fighter(rng, scenario, entry.name, allowance)
        for entry, allowance in zip(team, allowances(team, cents), strict=True)
    ]


def _can_fire(entry: FighterEntry, gear: Gear | None) -> bool:
    return gear is not None and items.is_gun(gear.kind) and tables.KINDS[gear.kind].strength <= entry.stat("str")


def _hand_down(fighters: Sequence[FighterEntry]) -> list[FighterEntry]:
    """Give each recruit a salvaged gun that it is strong enough for, while there are any."""
    team = list(fighters)
    for seat, recruit in enumerate(fighters):
        spares = (
            (owner, index)
            for owner, entry in enumerate(team)
            for index, gear in enumerate(entry.gear)
            if gear is not weapon_of(entry) and gear.count == 1 and _can_fire(recruit, gear)
        )
        if not recruit.veteran and (found := next(spares, None)):
            owner, index = found
            kept = list(team[owner].gear)
            taker = recruit.model_copy(update={"gear": [kept.pop(index)]})
            if is_legal(taker):
                team[seat], team[owner] = taker, team[owner].model_copy(update={"gear": kept})
    return team


def _improve(entry: FighterEntry, allowance: int) -> FighterEntry:
    limit = fighter_price(entry) + allowance
    if not _can_fire(entry, weapon := weapon_of(entry)) and not (weapon and weapon.item in entry.skills):
        entry = buy(entry, SIDEARM, limit - RESTOCKING) or entry
    while (gun := weapon_of(entry)) and gun.bullets < gun.count * tables.KINDS[gun.kind].holds + SPARE_ROUNDS:
        if not (after := buy(entry, f"load {gun.ammo if gun.bullets else 'dum-dum'}", limit)):
            break
        entry = after
    while entry.stat("dex") < NEW_STAT_CAP and (after := buy(entry, "raise dex", limit)):
        entry = after
    while True:
        before = entry
        for purchase in (*UPGRADES, *LUXURIES) if limit - fighter_price(entry) > RICH else UPGRADES:
            entry = buy(entry, purchase, limit) or entry
        if entry is before:
            return entry
