"""The numbers of Video Game Quest. Distances are in feet, as the book gives them."""

from typing import NamedTuple

from kq_env.native import table

SQUARE_FEET = 10
MOVE_FEET = 30  # VGQ-8

# VGQ-1 and VGQ-2
BUDGET = 25
BASE_SCORE, SCORE_PRICE = 4, 5
BASE_ATTRIBUTE = 5
BASE_HP = 100
COINS_PER_UP = 5

# VGQ-H8, each as (least, most)
SCORE_LIMITS = (1, 8)
ATTRIBUTE_LIMITS = (1, 12)
HP_LIMITS = (50, 110)

# What a fighter's record can hold: the drone's RFX, and the most that VGQ-H8 allows.
MAX_SCORE, MAX_ATTRIBUTE, MAX_HP = 12, 12, 110

# VGQ-3 to VGQ-5, in UP. A fighter's `abilities` has a bit for each, in this order.
ABILITY_PRICES = {
    "accurate aim": 2,
    "aid": 4,
    "block": 6,
    "uncanny dodge": 6,
    "ninja": 10,
    "animal empathy": 2,
}
ACCURATE_AIM, AID, BLOCK, UNCANNY_DODGE, NINJA = (1 << bit for bit in range(5))
AIM_BONUS = 3
NINJA_HP = 5  # for each point of RFX bonus
FAMILIAR_PRICE = 10
FAMILIARS = ("cat", "dog")

# VGQ-6 and VGQ-H7
ITEM_SLOTS = 30
MEDKIT_PRICE, MEDKIT_HP, MAX_MEDKITS = 5, 10, 3
ROPE_PRICE, ROPE_SLOTS = 2, 2
THROWN = 10  # VGQ-14

FIRE_DICE = 6  # VGQ-H9

SLOT_NAMES = ("primary", "secondary", "tertiary")
PRIMARY, SECONDARY, TERTIARY = range(3)


class Armour(NamedTuple):
    name: str
    price: int
    dfn_bonus: int
    slowing: int = 0
    rfx_penalty: int = 0
    no_rfx: bool = False


ARMOUR_ROWS = (  # VGQ-7
    Armour("none", 0, 0),
    Armour("undercover vest", 15, 2),
    Armour("tactical vest", 20, 4),
    Armour("chainmail", 20, 8, slowing=5),
    Armour("half plate", 23, 10, slowing=10, rfx_penalty=3),
    Armour("full plate", 25, 12, slowing=15, no_rfx=True),
)
ARMOURS = table(ARMOUR_ROWS)
ARMOUR_NAMES = tuple(row.name for row in ARMOUR_ROWS)


class Weapon(NamedTuple):
    name: str
    price: int
    bonus: int
    feet: int
    dice: int  # of damage
    fixed: int = 0  # damage that is not rolled
    shots: int = 0  # 0: it never runs out
    melee: bool = False
    doubling: bool = False
    radius: int = 0
    only: str = ""  # the one slot that takes it; without one, primary or secondary


WEAPON_ROWS = (  # VGQ-13
    Weapon("none", 0, 0, 0, 0),
    Weapon("pistol", 30, 1, 120, 3, shots=20),
    Weapon("shotgun", 40, 1, 50, 5, shots=8),
    Weapon("SMG", 40, 2, 90, 4, shots=45),
    Weapon("sniper rifle", 40, 6, 650, 4, shots=10),
    Weapon("broadsword", 30, 1, SQUARE_FEET, 3, melee=True),
    Weapon("katana", 30, 3, SQUARE_FEET, 2, melee=True),
    Weapon("falchion", 30, 1, SQUARE_FEET, 2, melee=True, doubling=True),
    Weapon("chainsaw", 60, 1, SQUARE_FEET, 4, melee=True, doubling=True, only="primary"),
    Weapon("coil gun", 60, 3, 500, 4, only="primary"),
    Weapon("flamethrower", 60, 1, 35, 5, only="primary"),
    Weapon("knife", 5, 0, SQUARE_FEET, 0, fixed=3, melee=True, only="tertiary"),
    Weapon("grenade", 15, 0, 50, 0, fixed=5, shots=THROWN, radius=20, only="tertiary"),
    Weapon("frag grenade", 20, 0, 50, 0, fixed=8, shots=THROWN, radius=30, only="tertiary"),
    Weapon("shuriken", 5, 0, 40, 0, fixed=2, shots=THROWN, only="tertiary"),
    Weapon("kunai", 5, 0, 30, 0, fixed=4, shots=THROWN, melee=True, only="tertiary"),
)
WEAPONS = table(WEAPON_ROWS)
WEAPON_NAMES = tuple(row.name for row in WEAPON_ROWS)
EMPTY, COIL_GUN, FLAMETHROWER, GRENADE = map(WEAPON_NAMES.index, ("none", "coil gun", "flamethrower", "grenade"))
MAX_SHOTS = max(row.shots for row in WEAPON_ROWS)


class Creature(NamedTuple):
    hp: int
    strength: int
    agility: int
    atk: int
    dfn: int
    rfx: int
    abilities: tuple[str, ...] = ()
    weapon: str = "none"
    armour: str = "none"
    relays: bool = False  # what it sees to its whole team


BESTIARY = {  # VGQ-15
    "civilian": Creature(70, 3, 3, 1, 1, 1),
    "modbot": Creature(110, 6, 9, 6, 2, 8, ("block", "accurate aim"), "sniper rifle", relays=True),
    "drone": Creature(20, 1, 12, 0, 2, 12, relays=True),
    "hakdroid": Creature(100, 9, 6, 7, 2, 7, ("block",), "pistol", "tactical vest"),
    "cat": Creature(50, 2, 9, 3, 1, 6, ("uncanny dodge", "ninja"), "knife"),
    "dog": Creature(70, 7, 3, 5, 4, 3, ("block",), "knife"),
    "wildcat": Creature(80, 7, 8, 8, 5, 5, ("block", "uncanny dodge", "ninja"), "falchion"),
    "wolf": Creature(80, 9, 7, 8, 7, 3, ("block", "uncanny dodge", "aid"), "broadsword"),
}
