"""The action table: every deed with every defence, so that a round is one step.

Only a fighter with an able enemy in reach can be attacked, so a plain move needs no defence. Whoever dives, or
opens a door, evades.
"""

import numpy as np

from kq_env.arena.actions import MOVE, WAIT, ActionTable
from kq_env.arena.state import MOVES
from kq_env.rulesets.quest.tables import AIM_ROWS, DEFENCE_NAMES, EVADE

TARGETS = 4  # the nearest enemy slots; those in reach always come first

# A deed is an aim, or one of these.
JUMP, GRAPPLE, DRINK, STAND, GO, UNLATCH = range(len(AIM_ROWS), len(AIM_ROWS) + 6)
_AT_ENEMY = (*(aim.name for aim in AIM_ROWS), "wall_jump", "wrestle")

_DEED_HINTS = (
    "A plain blow.",
    "At -1: a hit also stuns, which costs the target its next round.",
    "At -2: a hit also knocks the target prone, which costs it a round at -5 ARMOR.",
    "At -3: a hit does double damage and stuns.",
    "At -3: a hit destroys the target's potion, but does no damage.",
    "At -4: a hit does double damage, stuns, and blinds for -5 ARMOR.",
    "At -5: a hit kills.",
    "Roll Agility against 12 for a blow of +2 damage. Unless you have learned it, failure costs a round.",
    "Opposed Strength: the loser is knocked prone.",
    "Drink your potion for 4 Health.",
    "Stand your ground.",
    "Walk up to 3 squares. With an able enemy in reach this is a dive: roll Agility against 10, or fall prone.",
    "Open the door beside you.",
)
_DEFENCE_HINTS = (
    "",
    " Parry: attacks must beat your d20 + Agility instead of your ARMOR.",
    " Roll: a giant's attack must beat your d20 + Agility.",
    " Absorb: attacks always hit and wear your cuirass, but it stops some damage and every aimed effect.",
)

ACTIONS = ActionTable()
ACTIONS.changed_since[1] = ()
_meanings = {WAIT: (STAND, EVADE), MOVE: (GO, EVADE)}  # by verb
for _defence, _name in enumerate(DEFENCE_NAMES):
    _prefix = "" if _defence == EVADE else f"{_name}_and_"
    for _deed, _deed_name in enumerate(_AT_ENEMY):
        _verb = ACTIONS.add(_prefix + _deed_name, [f"enemy_{slot}" for slot in range(TARGETS)], range(TARGETS))
        _meanings[_verb] = _deed, _defence
    _meanings[ACTIONS.add(f"{_prefix}drink")] = DRINK, _defence
    if _defence != EVADE:
        _meanings[ACTIONS.add(_name)] = STAND, _defence
OPEN_DOOR = ACTIONS.at_side("open")
_meanings[OPEN_DOOR] = UNLATCH, EVADE

DEED, DEFENCE = np.array([_meanings[verb] for verb in ACTIONS.verbs]).T.copy()
SLOT = np.array(ACTIONS.slots)
HINTS = {name: _DEED_HINTS[DEED[verb]] + _DEFENCE_HINTS[DEFENCE[verb]] for verb, name in ACTIONS.verb_names.items()}

# Where each defence's block of actions starts, and where the deeds without a target lie within a block.
BLOCK = MOVES + np.flatnonzero(DEED[MOVES:] == 0)[::TARGETS]
DRINK_AT = DRINK * TARGETS
STAND_AT = DRINK_AT + 1
