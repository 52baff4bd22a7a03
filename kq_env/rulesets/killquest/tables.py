"""KILLQUEST's numbers: a row for everything that can be carried. Prices are in cents."""

from typing import NamedTuple

from kq_env.native import table

# CARRY-1 to CARRY-7: the room that an item needs.
PISTOL, RIFLE, GEAR, CLOTHING, LOOSE, BURDEN = range(6)


class Kind(NamedTuple):
    name: str
    rule: str = ""
    price: int = 0
    bulk: int = GEAR
    metal: bool = False  # MAP-8
    hands: int = 1
    # CORE-7: damage is (dice d sides + plus) x (times_dice d times_sides + times_plus); a blow adds only the first.
    dice: int = 0
    sides: int = 6
    plus: int = 0
    times_dice: int = 0
    times_sides: int = 6
    times_plus: int = 0
    holds: int = 0
    range: int = 0
    strength: int = 0
    jam: int = 0  # doubles of this or less jam it
    shots: int = 0  # single shots in a round
    bursts: bool = False


def _gun(name: str, rule: str, dollars: int, bulk: int, hands: int, damage: str, *figures: int) -> Kind:
    """`figures`: rounds held, range, STR, jam, single shots, bursts."""
    first, second = (_dice(factor) for factor in damage.split(" x "))
    holds, reach, strength, jam, shots, bursts = figures
    return Kind(
        name, rule, dollars * 100, bulk, True, hands, *first, *second, holds, reach, strength, jam, shots, bool(bursts)
    )


def _dice(written: str) -> tuple[int, int, int]:
    count, _, rest = written.partition("d")
    sides, _, plus = rest.partition("+")
    return int(count or 1), int(sides), int(plus or 0)


# GUN-9: the plasma rifle has no figures, so it is not here.
KINDS = (
    Kind("nothing", hands=0),
    _gun(".45 auto", "GUN-10", 500, PISTOL, 1, "d6 x d6", 6, 4, 9, 2, 6, 0),
    _gun(".38 revolver", "GUN-11", 400, PISTOL, 1, "d6 x d4", 6, 4, 9, 0, 4, 0),
    _gun(".45 revolver", "GUN-12", 500, PISTOL, 1, "d6 x d6", 6, 4, 10, 0, 4, 0),
    _gun(".357 magnum", "GUN-13", 600, PISTOL, 2, "d6 x d6+1", 6, 5, 13, 0, 4, 0),
    _gun(".44 magnum", "GUN-14", 700, PISTOL, 2, "d6+1 x d6+1", 6, 6, 13, 0, 4, 0),
    _gun(".22 pistol", "GUN-15", 300, PISTOL, 1, "d6 x d3", 6, 6, 6, 0, 4, 0),
    _gun("tommy gun", "GUN-16", 400, RIFLE, 2, "d6 x d6", 15, 5, 13, 3, 0, 1),
    _gun("m-16", "GUN-17", 600, RIFLE, 2, "d6 x d3", 30, 9, 10, 2, 6, 1),
    _gun("m-1", "GUN-18", 300, RIFLE, 2, "d6 x d3", 30, 9, 10, 1, 6, 0),
    _gun("ak-47", "GUN-19", 700, RIFLE, 2, "d6 x d3", 25, 8, 10, 1, 0, 1),
    _gun("uzi", "GUN-20", 800, RIFLE, 2, "d6 x d4", 15, 6, 9, 1, 0, 1),
    _gun("pump shotgun", "GUN-21", 500, RIFLE, 2, "2d6 x d3", 12, 3, 13, 2, 3, 0),
    _gun("auto shotgun", "GUN-22", 800, RIFLE, 2, "2d6 x d3", 12, 3, 15, 3, 6, 0),
    _gun("m203", "GUN-23", 1000, RIFLE, 2, "d6 x d3", 30, 9, 15, 2, 0, 1),
    _gun("law", "GREN-13", 1500, RIFLE, 2, "2d6 x 2d6", 1, 10, 10, 0, 0, 0),
    Kind("taser", "MELEE-1", 7000, metal=True, dice=1, times_dice=1),
    Kind("knife", "MELEE-2", 5000, metal=True, dice=2),
    Kind("brass knuckles", "MELEE-3", 1000, metal=True, dice=1),
    Kind("nightstick", "MELEE-4", 2000, dice=1, plus=2),
    Kind("explosive grenade", "GREN-9", 3000, metal=True, dice=2, times_dice=1, times_sides=4),
    Kind("smoke grenade", "GREN-10", 500, metal=True),
    Kind("cs grenade", "GREN-11", 1000, metal=True),
    Kind("flare", "GREN-12", 2000, metal=True),
    Kind("body armour", "GEAR-2", 20000, CLOTHING),
    Kind("riot shield", "GEAR-3", 20000, holds=30),
    Kind("lockpicks", "GEAR-5", 20000, metal=True),
    Kind("flashlight", "GEAR-6", 5000, metal=True),
    Kind("first aid kit", "GEAR-7", 40000, holds=10),
    Kind("gas mask", "GEAR-8", 5000, CLOTHING),
    Kind("miner's helmet", "GEAR-9", 8000, CLOTHING, metal=True),
    Kind("tool kit", "GEAR-10", 2000, metal=True),  # for each +1
    Kind("rope", "GEAR-11", 100),  # a foot
    Kind("string", "GEAR-12", 10),  # a foot
    Kind("tape", "GEAR-13", 1000),
    Kind("speed loader", "AMMO-5", 200, LOOSE),
    Kind("rounds", "AMMO-1", 0, LOOSE, metal=True),
    Kind("master key", "MAP-13", metal=True),
    Kind("treasure", "CARRY-7", 0, BURDEN, hands=2, strength=10),
)
ITEMS = table(KINDS)
NAMES = tuple(kind.name for kind in KINDS)
