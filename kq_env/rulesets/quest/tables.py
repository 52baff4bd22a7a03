"""Quest's numbers."""

from typing import NamedTuple

from kq_env.native import table

WALK = 3
BASE_ARMOR = 10
PRONE_PENALTY = BLIND_PENALTY = 5
AGILITY_PER_PARRY = 3
BREAKING_TOTAL = 20
WALL_JUMP_DAMAGE = 2
POTION_HEALTH = 4
FIRE_DIE = 4
HERO_XP = 120
XP_PER_DIFFICULTY = DIFFICULTY_PER_BONUS = 10

DEFENCE_NAMES = ("evade", "parry", "roll", "absorb")
EVADE, PARRY, ROLL, ABSORB = range(4)


class Aim(NamedTuple):
    """QST-17."""

    name: str
    penalty: int
    times: int  # the weapon's damage
    stuns: bool = False
    floors: bool = False
    blinds: bool = False


AIM_ROWS = (
    Aim("attack", 0, 1),
    Aim("elbow", 1, 1, stuns=True),
    Aim("kneecap", 2, 1, floors=True),
    Aim("head", 3, 2, stuns=True),
    Aim("potion", 3, 0),
    Aim("eye", 4, 2, stuns=True, blinds=True),
    Aim("decapitate", 5, 0),
)
AIMS = table(AIM_ROWS)
PLAIN, ELBOW, KNEECAP, HEAD, POTION, EYE, DECAPITATE = range(len(AIM_ROWS))

LIMB, SMALL, LARGE, HUGE = range(4)  # QST-H6; whatever is huge also has BASH


class Weapon(NamedTuple):
    name: str
    damage: int
    bulk: int
    blade: bool = False


WEAPON_ROWS = (
    Weapon("fists", 1, LIMB),
    Weapon("dagger", 1, SMALL, blade=True),
    Weapon("trained fists", 2, LIMB),
    Weapon("longsword", 3, LARGE, blade=True),
    Weapon("hammer", 4, LARGE),
    Weapon("mace", 4, LARGE),
    Weapon("giant's club", 6, HUGE),
)
WEAPONS = table(WEAPON_ROWS)
FISTS, DAGGER, TRAINED_FISTS, LONGSWORD, HAMMER, MACE, GIANTS_CLUB = range(len(WEAPON_ROWS))


class Feat(NamedTuple):
    """QST-1: a combat action, as our GM has set it."""

    name: str
    difficulty: int
    agile: bool  # it checks Agility, not Strength


FEAT_ROWS = (Feat("wall jump", 12, True), Feat("wrestle", 10, False), Feat("dive", 10, True))
FEATS = table(FEAT_ROWS)
WALL_JUMP, WRESTLE, DIVE = range(len(FEAT_ROWS))


class Kind(NamedTuple):
    name: str
    health: int
    strength: int
    agility: int
    weapon: int
    cuirass: int = 0
    shield: int = 0
    helmet: int = 0
    hero: bool = True
    slots: int = 1


def _monster(name: str, health: int, weapon: int, cuirass: int = 0, slots: int = 1) -> Kind:
    """QST-4: a monster's Strength is half its Health."""
    return Kind(name, health, health // 2, 0, weapon, cuirass, hero=False, slots=slots)


KIND_ROWS = (
    Kind("knight", 10, 3, 3, LONGSWORD, cuirass=3, shield=2, helmet=1),
    Kind("hammerer", 10, 4, 1, HAMMER, cuirass=3, helmet=1),
    Kind("duellist", 8, 3, 6, LONGSWORD),
    Kind("monk", 10, 2, 6, TRAINED_FISTS),
    _monster("ogre", 10, MACE, cuirass=3),
    _monster("giant", 16, GIANTS_CLUB, slots=2),
)
KINDS = table(KIND_ROWS)

MAX_HEALTH = max(kind.health for kind in KIND_ROWS)
MAX_CUIRASS = max(kind.cuirass for kind in KIND_ROWS)
MAX_DAMAGE = max(weapon.damage for weapon in WEAPON_ROWS)
MAX_BONUS = 9  # of Strength or Agility
