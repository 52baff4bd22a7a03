"""Random legal teams. Each fighter gets a weapon and the DEX to use it; the rest of its share goes on a varied mix."""

import random
from typing import Any

from kq_env.rulesets.killquest import tables
from kq_env.rulesets.killquest.gear import items, prices
from kq_env.rulesets.killquest.muster import enlist, skill_slots
from kq_env.rulesets.killquest.roster import BASE_STAT, NEW_STAT_CAP, FighterEntry, Gear, Roster, ScenarioFile

# WIN-12: well-known people, here from books old enough to belong to everyone.
NAMES = (
    *("Holmes", "Watson", "Irene Adler", "Moriarty", "Moran", "Lestrade", "Quatermain", "Nemo", "Ned Land", "Fogg"),
    *("Passepartout", "Aouda", "Mina Harker", "Van Helsing", "Quincey", "Lupin", "Raffles", "Hannay", "Challenger"),
    *("Roxton", "Ahab", "Ishmael", "Queequeg", "Huck Finn", "Tom Sawyer", "Jo March", "Jekyll", "Javert", "Valjean"),
    *("Dantes", "Strogoff", "Rassendyll", "Marian", "Bathsheba", "Father Brown", "Dupin"),
)
GUN_ODDS = {
    ".22 pistol": 5,
    ".38 revolver": 4,
    ".45 revolver": 3,
    ".45 auto": 4,
    ".357 magnum": 1,
    ".44 magnum": 1,
    "m-1": 4,
    "tommy gun": 3,
    "m-16": 2,
    "ak-47": 1,
    "uzi": 1,
    "pump shotgun": 1,
    "auto shotgun": 1,
    "m203": 2,
}
AMMO_ODDS = {"dum-dum": 6, "teflon": 2, "glaser": 2, "plain": 1}
MELEE_WEAPONS = ("knife", "knife", "nightstick", "taser", "brass knuckles")
USEFUL_DEX = 16
BRAWLERS = 0.06

# The chance of each extra, with the feature that makes it worth having, if it needs one.
EXTRAS: tuple[tuple[float, str, tuple[dict[str, Any], ...], tuple[str, ...]], ...] = (
    (0.35, "", ({"item": "explosive grenade"},), ()),
    (0.10, "", ({"item": "smoke grenade"},), ()),
    (0.08, "", ({"item": "cs grenade"},), ()),
    (0.12, "", ({"item": "body armour"},), ()),
    (0.06, "", ({"item": "riot shield"},), ()),
    (0.04, "", ({"item": "first aid kit"},), ("first aid",)),
    (0.03, "", ({"item": "gas mask"},), ()),
    (0.08, "", (), ("acrobat",)),
    (0.06, "", (), ("trick shooting",)),
    (0.06, "", (), ("first aid",)),
    (0.08, "safes", ({"item": "lockpicks"},), ("lock picking",)),
    (0.15, "dark_areas", ({"item": "miner's helmet"},), ()),
    (0.10, "dark_areas", ({"item": "flashlight"},), ()),
    (0.10, "dark_areas", ({"item": "flare"},), ()),
    (0.10, "pits", ({"item": "rope"},), ("climbing",)),
    (0.08, "pits", (), ("attentiveness",)),
    (0.05, "pits", ({"item": "tape"}, {"item": "string", "feet": 30}, {"item": "tool kit"}), ("gadgeteer",)),
)


class Shopper:
    """One fighter's purchases. Each is made only if there is the money for it, and room."""

    def __init__(self, cents: int) -> None:
        self.cents = cents
        self.stats: dict[str, int] = {}
        self.skills: dict[str, int] = {}
        self.gear: list[Gear] = []

    def stat(self, name: str) -> int:
        return self.stats.get(name, BASE_STAT)

    def entry(self, name: str) -> FighterEntry:
        return FighterEntry.model_construct(name=name, stats=self.stats, skills=self.skills, gear=self.gear)

    def raise_stat(self, name: str, goal: int) -> None:
        points = min(min(goal, NEW_STAT_CAP) - self.stat(name), self.cents // prices.STAT_PRICES[name])
        if points > 0:
            self.stats[name] = self.stat(name) + points
            self.cents -= points * prices.STAT_PRICES[name]

    def learn(self, skill: str) -> None:
        if sum(self.skills.values()) < skill_slots(self.stat("iq")) and prices.skill_price(skill) <= self.cents:
            self.skills[skill] = self.skills.get(skill, 0) + 1
            self.cents -= prices.skill_price(skill)

    def buy(self, *wanted: Gear) -> bool:
        price = sum(prices.gear_price(gear, self.stat("siz")) for gear in wanted)
        owned = sum({1 << gear.kind for gear in self.gear}) & items.ONE_EACH_BITS
        if price > self.cents or any(owned >> gear.kind & 1 for gear in wanted):
            return False
        had, self.gear = self.gear, [*self.gear, *wanted]
        if len(self.gear) > 2 and enlist(self.entry("?"))[1]:
            self.gear = had
            return False
        self.cents -= price
        return True


def _entry_price(gun: str) -> int:
    """What it takes to use a gun well: itself, the STR for it, enough DEX, and a little for rounds."""
    kind = tables.KINDS[tables.NAMES.index(gun)]
    return kind.price + prices.stat_price("str", kind.strength) + prices.stat_price("dex", USEFUL_DEX) + 6000


def _arm_with_gun(shopper: Shopper, rng: random.Random, guns: list[str]) -> str:
    gun = rng.choices(guns, [GUN_ODDS[each] for each in guns])[0]
    kind = tables.KINDS[tables.NAMES.index(gun)]
    shopper.raise_stat("str", kind.strength)
    pair = kind.hands == 1 and shopper.cents >= _entry_price(gun) + kind.price + 16000 and rng.random() < 0.4
    line: dict[str, Any] = {"item": gun, "ammo": rng.choices(list(AMMO_ODDS), list(AMMO_ODDS.values()))[0]}
    line |= {"count": 1 + pair, "rounds": (1 + pair) * kind.holds + 24}
    shopper.buy(Gear(**line, grenade="explosive grenade") if gun == "m203" else Gear(**line))
    if pair:
        shopper.learn("two weapons")
    if rng.random() < 0.7:
        shopper.buy(Gear(item="speed loader", count=4 if kind.bulk == tables.PISTOL else 1))
    shopper.raise_stat("dex", rng.randint(USEFUL_DEX + 1, NEW_STAT_CAP + 2))
    return gun


def _arm_for_brawling(shopper: Shopper, rng: random.Random) -> str:
    weapon = rng.choice(MELEE_WEAPONS)
    armed = shopper.buy(Gear(item=weapon))
    shopper.raise_stat("str", rng.randint(18, NEW_STAT_CAP))
    shopper.raise_stat("dex", rng.randint(12, 16))
    shopper.buy(Gear(item="riot shield"))
    return weapon if armed else "martial arts"


def random_fighter(rng: random.Random, scenario: ScenarioFile, name: str, cents: int) -> FighterEntry:
    shopper = Shopper(cents)
    shopper.stats["siz"] = rng.choice((6, 7, 8, 9, 9, 9))
    guns = [gun for gun in GUN_ODDS if _entry_price(gun) <= cents]
    favourite = (
        _arm_with_gun(shopper, rng, guns) if guns and rng.random() > BRAWLERS else _arm_for_brawling(shopper, rng)
    )
    if rng.random() < 0.3 and shopper.cents > _entry_price("law"):
        shopper.raise_stat("str", tables.KINDS[items.LAW].strength)
        shopper.buy(Gear(item="law"))
    for chance, feature, gear, skills in EXTRAS:
        wanted = rng.random() < chance and (not feature or scenario.features.get(feature))
        if wanted and shopper.buy(*(Gear(**line) for line in gear)):
            for skill in skills:
                shopper.learn(skill)
    if rng.random() < 0.15:
        shopper.buy(Gear(item=rng.choice(MELEE_WEAPONS)))
    for _ in range(24):  # whatever is left goes on quickness, skill and health
        if rng.random() < 0.3:
            shopper.learn(rng.choice((favourite, favourite, "dodge")))
        else:
            stat = rng.choice(("iq", "iq", "iq", "con", "con", "dex", "dex", "luck"))
            shopper.raise_stat(stat, shopper.stat(stat) + 1 + shopper.cents // 40000)
    return shopper.entry(name)


def random_roster(rng: random.Random, scenario: ScenarioFile, size: int) -> Roster:
    """The funds are shared unevenly, so that some can afford the dear guns."""
    cents, fighters = scenario.funds * 100, []
    for index, name in enumerate(rng.sample(NAMES, size)):
        share = cents / (size - index) * (1.45 if rng.random() < 0.1 else rng.uniform(0.85, 1.1))
        fighters.append(random_fighter(rng, scenario, name, cents if index == size - 1 else int(share)))
        cents -= prices.fighter_price(fighters[-1])
    return Roster.model_construct(name="Abductees", fighters=fighters)
