"""The kinds of item by name, and which class of thing each is."""

from kq_env.native import rule
from kq_env.rulesets.killquest.tables import NAMES

NOTHING = 0
UZI, M203, LAW, TASER = (NAMES.index(name) for name in ("uzi", "m203", "law", "taser"))
EXPLOSIVE, SMOKE, CS, FLARE = range(NAMES.index("explosive grenade"), NAMES.index("body armour"))
ARMOUR, SHIELD, LOCKPICKS, FLASHLIGHT, FIRST_AID_KIT, GAS_MASK, HELMET = range(FLARE + 1, NAMES.index("tool kit"))
TOOL_KIT, ROPE, STRING, TAPE, LOADER, ROUNDS, KEY, TREASURE = range(HELMET + 1, len(NAMES))
GRENADE_BITS = 0b1111 << EXPLOSIVE
ONE_EACH_BITS = 1 << SHIELD | 1 << ARMOUR | 1 << GAS_MASK | 1 << HELMET | 1 << TREASURE  # GEAR-3: nobody has two

ONE_HANDED_UZI_STRENGTH = 12  # GUN-8
ONE_HANDED_TREASURE_STRENGTH = 20  # CARRY-7
LAUNCHER_RANGE = 12  # GREN-14
MAX_SCOPE = 5  # GEAR-4, and GEAR-10's bonus too

PLAIN, DUM_DUM, GLASER, TEFLON = range(4)
AMMO_NAMES = ("plain", "dum-dum", "glaser", "teflon")


@rule
def is_gun(kind: int) -> bool:
    """Whether it fires bullets, which the LAW does not."""
    return NOTHING < kind < LAW


@rule
def is_melee(kind: int) -> bool:
    return LAW < kind < EXPLOSIVE


@rule
def is_weapon(kind: int) -> bool:
    """Whether it is wielded. Grenades are thrown straight from the belt."""
    return NOTHING < kind < EXPLOSIVE


@rule
def is_grenade(kind: int) -> bool:
    return EXPLOSIVE <= kind <= FLARE
