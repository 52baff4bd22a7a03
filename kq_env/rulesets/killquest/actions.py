"""ACT-10: the table of declarations. Actions 1 to 84 are the arena's moves, each naming a square."""

import numpy as np

from kq_env.arena.actions import ActionTable
from kq_env.arena.grid import SIDE_NAMES
from kq_env.arena.state import FOES, MOVES
from kq_env.rulesets.killquest import tables
from kq_env.rulesets.killquest.gear.items import EXPLOSIVE

ACTIONS = ActionTable()
ACTIONS.changed_since[1] = ()
MAX_SHOTS = 6
_GRENADES = ("explosive", "smoke", "cs", "flare")
_KINDS = ["_".join(name.strip(".").replace("'", "").replace("-", "").split()) for name in tables.NAMES[1:]]

# The first declaration.
RUN_STRAIGHT = ACTIONS.at_side("run")
CHARGE = ACTIONS.at_enemy("charge")
CLIMB_5 = ACTIONS.at_side("climb_5", ["out"])
CLIMB_10 = ACTIONS.at_side("climb_10", ["out"])
CLIMB_DOWN = ACTIONS.add("climb_down")
CLIMB_OVER = ACTIONS.add("climb_over")
DROP = ACTIONS.add("drop")

# The second: at an enemy,
FIRE = ACTIONS.at_enemy("fire_1")  # a block follows for each further number of shots
for _shots in range(2, MAX_SHOTS + 1):
    ACTIONS.at_enemy(f"fire_{_shots}")
AIM = ACTIONS.at_enemy("aim")
BURST = ACTIONS.at_enemy("burst")
TRICK_SHOT = ACTIONS.at_enemy("trick_shot")
SWITCH_AND_ATTACK = ACTIONS.at_enemy("switch_and_attack")
STRIKE = ACTIONS.at_enemy("strike")
AIMED_STRIKE = ACTIONS.at_enemy("aimed_strike")
PUNCH = ACTIONS.at_enemy("punch")

# at a square: an enemy's, the farthest in some direction, or one's own,
_BEARINGS = [*SIDE_NAMES, "here"]
HERE = 4  # among the bearings
MARKS = FOES + len(_BEARINGS)
THROW = ACTIONS.at_enemy("throw_explosive", _BEARINGS)  # a block follows for each further kind of grenade
for _grenade in _GRENADES[1:]:
    ACTIONS.at_enemy(f"throw_{_grenade}", _BEARINGS)
THROW_BACK = ACTIONS.at_enemy("throw_back", SIDE_NAMES)
LAUNCH = ACTIONS.at_enemy("launch", SIDE_NAMES)
SMOTHER = ACTIONS.add("smother")

# in defence,
DODGE = ACTIONS.add("dodge")
GO_FLAT = ACTIONS.add("go_flat")
DIVE = ACTIONS.at_side("dive")
RELOAD_AND_DODGE = ACTIONS.add("reload_and_dodge")
RELOAD_AND_GO_FLAT = ACTIONS.add("reload_and_go_flat")

# with one's own arms and gear,
RELOAD = ACTIONS.add("reload")
RELOAD_LAUNCHER = ACTIONS.add("reload_launcher")
CLEAR_JAM = ACTIONS.add("clear_jam")
SWITCH = ACTIONS.add("switch_weapons")
READY = ACTIONS.add("ready_weapons")
TOGGLE_MASK = ACTIONS.add("toggle_mask")
TAKE = ACTIONS.add("take", _KINDS)

# at the Kill Zone itself,
ATTACK_WALL = ACTIONS.at_side("attack_wall")  # or door
ATTACK_LOCK = ACTIONS.at_side("attack_lock")
ATTACK_FLOOR = ACTIONS.at_side("attack_floor", ["here"])  # a safe, slime or tripwire
SHOOT_SAFE_ONCE = ACTIONS.add("shoot_safe_once")
UNLOCK = ACTIONS.at_side("unlock")
UNLOCK_SAFE = ACTIONS.add("unlock_safe")
CRACK_SAFE = ACTIONS.add("crack_safe")
BUILD_TRAP = ACTIONS.add("build_trap")
DISARM_TRAP = ACTIONS.add("disarm_trap")

# for the team, and to leave.
TREAT_SELF = ACTIONS.add("treat_self")
TREAT = ACTIONS.at_ally("treat")
HAUL = ACTIONS.at_ally("haul")
EXIT = ACTIONS.add("exit")
TELEPORT_OUT = ACTIONS.add("teleport_out")

# Finer choices. They come last, as stored policies go by the numbers above, and `worth` rates none of them.
UNRATED = len(ACTIONS)
DROP_ITEM = ACTIONS.add("drop", _KINDS)  # in the first declaration
DRAW = ACTIONS.add("draw", _KINDS[: EXPLOSIVE - 1])
SHOOT_DISTANT_LOCK = ACTIONS.at_side("shoot_distant_lock")
SHOOT_DISTANT_SAFE = ACTIONS.add("shoot_distant_safe")
SHOOT_DISTANT_SAFE_ONCE = ACTIONS.add("shoot_distant_safe_once")

SQUARES_IN_BLOCK = MOVES - 1
THROW_AT = ACTIONS.at_square("throw_explosive")  # a block follows for each further kind of grenade
for _grenade in _GRENADES[1:]:
    ACTIONS.at_square(f"throw_{_grenade}")
THROW_BACK_AT = ACTIONS.at_square("throw_back")
LAUNCH_AT = ACTIONS.at_square("launch")

VERB, OFFSET = ACTIONS.verb_array(), ACTIONS.offset_array()
# Like VERB, but a throw or launch at a square counts as one at an enemy, since only the aim differs.
DEED = VERB.copy()
DEED[THROW_AT:] = np.repeat([*range(THROW, THROW_BACK + 1, MARKS), LAUNCH], SQUARES_IN_BLOCK)
