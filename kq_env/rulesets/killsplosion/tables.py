"""The numbers that Killsplosion is fought with. Those that build a character are in `packages`."""

from typing import NamedTuple

import numpy as np

from kq_env.native import table

MAX_ATTRIBUTE = 5
WALK = 3
BASE_DEFENCE = 8
ARM_PENALTY = 2
HP_PER_TOUGHNESS = 3  # and a d6
KEVLAR = 10
FIRST_AID_DICE = FIRE_DICE = 4
QUIET_ROUNDS = 3  # end a battle
BLAST_RADIUS = 1
RAM_RUN_UP = RAM_OVERRUN = 2
MAX_LOOSE_GUNS = 4

# KS-14
LOCATION_NAMES = ("head", "chest", "groin", "left arm", "right arm", "left leg", "right leg")
HEAD, CHEST, GROIN, LEFT_ARM, RIGHT_ARM, LEFT_LEG, RIGHT_LEG = range(7)
LOCATIONS = len(LOCATION_NAMES)
BASE_HP = np.array([10, 40, 10, 10, 10, 10, 10])
MAX_HP = int(BASE_HP.max()) + MAX_ATTRIBUTE * (6 + HP_PER_TOUGHNESS)


class Cover(NamedTuple):
    """KS-H4: a standing order for where damage lands."""

    name: str
    one: int
    other: int


COVER_ROWS = (
    Cover("chest", CHEST, CHEST),
    Cover("arms", LEFT_ARM, RIGHT_ARM),
    Cover("legs", LEFT_LEG, RIGHT_LEG),
    Cover("groin", GROIN, GROIN),
)
COVERS = table(COVER_ROWS)
COVER_COUNT = len(COVER_ROWS)


class Weapon(NamedTuple):
    """KS-18, KS-22, KS-H3, KS-H7."""

    name: str
    dice: int
    reach: int
    plus: int = 0
    to_hit: int = 0
    gun: bool = True
    rare: bool = False
    explodes: bool = False


_RARE_GUNS = ("submachine gun", "assault rifle", "hand cannon", "sniper rifle", "heavy machine gun", "minigun")
_EXPLOSIVES = ("rocket launcher", "grenade launcher", "flamethrower", "C4")
# The guns follow the club, so that a gun's number can also be the `floor` of the square that it lies on.
WEAPON_ROWS = (
    Weapon("club", 2, 1, gun=False),
    Weapon("automatic pistol", 4, 6),
    Weapon("revolver", 4, 4, plus=2),
    Weapon("shotgun", 5, 3),
    *(Weapon(name, 6, 12, rare=True) for name in _RARE_GUNS),
    *(Weapon(name, 5, 6, rare=True, explodes=True) for name in _EXPLOSIVES),
    Weapon("knife", 2, 1, to_hit=2, gun=False),
    Weapon("big club", 3, 1, gun=False),
    Weapon("sledgehammer", 4, 1, to_hit=-2, gun=False),
)
WEAPONS = table(WEAPON_ROWS)
WEAPON_NAMES = [weapon.name for weapon in WEAPON_ROWS]
GUN_NAMES = [weapon.name for weapon in WEAPON_ROWS if weapon.gun]
NO_WEAPON, CLUB, PISTOL = -1, 0, 1
ALL_WEAPONS = (1 << len(WEAPON_ROWS)) - 1
GUNS = sum(weapon.gun << index for index, weapon in enumerate(WEAPON_ROWS))
RARE = np.flatnonzero([weapon.rare for weapon in WEAPON_ROWS])
LONGEST_REACH = max(weapon.reach for weapon in WEAPON_ROWS)
# By distance, a bit for each weapon that can be used. Nobody sets off an explosive from inside its blast.
REACHING = np.array(
    [
        sum((row.explodes * (BLAST_RADIUS + 1) <= apart <= row.reach) << index for index, row in enumerate(WEAPON_ROWS))
        for apart in range(LONGEST_REACH + 2)
    ]
)


class Vehicle(NamedTuple):
    """KS-19, KS-H8."""

    name: str
    speed: int
    dice: int


VEHICLE_ROWS = (
    Vehicle("on foot", WALK, 0),
    Vehicle("motorcycle", 7, 1),
    Vehicle("compact car", 6, 1),
    Vehicle("sedan", 5, 2),
    Vehicle("truck", 4, 3),
)
VEHICLES = table(VEHICLE_ROWS)
VEHICLE_NAMES = [vehicle.name for vehicle in VEHICLE_ROWS]
ON_FOOT = 0

# KS-3. Signature Move n draws on pool n.
POOL_NAMES = ("cool", "cunning", "common sense")
SIGNATURE_NAMES = ("guns blazing", "headshot", "reality check")
COOL, CUNNING, COMMON_SENSE = range(3)
POOLS = len(POOL_NAMES)
ALL_SIGNATURES = (1 << POOLS) - 1
MAX_POOL = 20

# KS-H10: the common skills, which elite picks add ranks to.
SKILL_NAMES = ("stunt", "show off", "outguess", "wary")
STUNT_RANK, SHOW_OFF_RANK, OUTGUESS_RANK, WARY_RANK = range(4)
SKILLS = len(SKILL_NAMES)
SKILL_POOL = (COOL, COOL, CUNNING, COMMON_SENSE)
CONSOLATION = np.array([SKILL_POOL.index(pool) for pool in range(POOLS)])  # for the loser of a Signature Move
MAX_RANK = 3
STUNT_DICE = 2
REFILL = 2
WARY_PER_RANK = 3
HEADSHOT_PENALTY = 4
SPECIALIST_BONUS = 2
NO_POOL = -1


class Deed(NamedTuple):
    """Something done to an enemy."""

    name: str
    pool: int = NO_POOL
    cost: int = 0
    signature: bool = False


DEED_ROWS = (
    Deed("attack"),
    Deed("stunt", COOL, 2),
    Deed("show off", COOL, 0),
    Deed("outguess spends", CUNNING, 2),
    Deed("outguess saves", CUNNING, 2),
    Deed("wary", COMMON_SENSE, 2),
    *(Deed(name, pool, 4, signature=True) for pool, name in enumerate(SIGNATURE_NAMES)),
    Deed("ram"),
)
DEEDS = table(DEED_ROWS)
PLAIN, STUNT, SHOW_OFF, GUESS_SPENDS, GUESS_SAVES, WARY, GUNS_BLAZING, HEADSHOT, REALITY_CHECK, RAM = range(10)
