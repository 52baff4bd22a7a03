"""The numbers of SSKiller. Distances are in squares."""

from typing import NamedTuple

from kq_env.native import table

BEST_ROLL, WORST_ROLL = 3, 18  # SSK-3 and SSK-4

# SSK-6 and SSK-16
STARTING_CHARGES, MAX_CHARGES, CHARGE_PRICE = 6, 9, 1000
SHORT_CHARGES = 1  # SSK-H11

# SSK-H2
ATTRIBUTE_VALUES = (6, 5, 4)
MAX_ATTRIBUTE = max(ATTRIBUTE_VALUES)
SKILL_BASES = {"swords": "str", "bow": "dex", "lockpick": "dex", "magic": "pow"}
SKILL_NAMES = tuple(SKILL_BASES)
SWORDS, BOW, LOCKPICK, MAGIC = range(len(SKILL_NAMES))
STARTING_XP, STARTING_GOLD = 60, 3000
MAX_ARMOUR, ARMOUR_PRICE = 3, 1000

KILL_XP, LAUGH_XP = 4, 1  # SSK-H10
# More than killing every life of 23 enemies could earn, or buy.
MAX_XP, MAX_SKILL = 1000, 50

PACE = 3  # SSK-H3
SHORT_BOW_RANGE = 4  # SSK-H5
WOUND_FLOOR, WOUND_STEP, DEADLY_WOUNDS = 14, 3, 3  # SSK-H4
STUN_ROUNDS = 2  # SSK-H6: the round of the bolt, and the next
LOCKS_REMEMBERED = 8  # SSK-H12


class Attack(NamedTuple):
    name: str
    skill: int
    reach: int
    row: int  # of the damage table


ATTACK_ROWS = (  # SSK-H3
    Attack("sword", SWORDS, 1, 12),
    Attack("charge", SWORDS, PACE + 1, 12),
    Attack("bow", BOW, 8, 10),
    Attack("stun", MAGIC, 4, 0),
)
ATTACKS = table(ATTACK_ROWS)
ATTACK_NAMES = tuple(row.name for row in ATTACK_ROWS)

# What a fighter can do with a skill: the attacks above, and then these.
SWORD, CHARGE, SHOOT, STUN, CURE_SELF, CURE_ALLY, PICK = range(len(ATTACK_ROWS) + 3)
NO_DEED = -1
