"""The action table. A round is two steps: the free order, then the action."""

import numpy as np

from kq_env.arena.actions import ActionTable
from kq_env.rulesets.killsplosion.tables import COVER_ROWS, DEED_ROWS, SIGNATURE_NAMES

STEPS = ("free order", "action")
ORDERING = 0
NO_DEED = -1

_SIGNATURES = [name.replace(" ", "_") for name in SIGNATURE_NAMES]

ACTIONS = ActionTable()
ACTIONS.changed_since[1] = ()
LOOT_ACTION = ACTIONS.add("loot")
FIRST_AID = ACTIONS.add("first_aid")
OPEN_DOOR = ACTIONS.at_side("open")
_deed_verbs = [ACTIONS.at_enemy(deed.name.replace(" ", "_")) for deed in DEED_ROWS]
COVER = ACTIONS.add("take_hits_on", [cover.name for cover in COVER_ROWS])
CLAIM = ACTIONS.add("claim", _SIGNATURES)
_give_verbs = [ACTIONS.at_ally(f"give_{name}") for name in _SIGNATURES]

FIRST_DEED, GIVE = _deed_verbs[0], _give_verbs[0]
VERB = ACTIONS.verb_array()
DEED = np.array([_deed_verbs.index(verb) if verb in _deed_verbs else NO_DEED for verb in ACTIONS.verbs])
GIFT = np.array([_give_verbs.index(verb) if verb in _give_verbs else NO_DEED for verb in ACTIONS.verbs])

HINTS = {
    "free order": "Choose where hits will land on you, or pass on a Signature Move. Waiting changes nothing.",
    "action": "Move or act. Everyone declares at once, and then acts in order of d20 + Reflexes.",
    "wait": "Stay as you are.",
    "move": "Walk up to 3 squares, or drive farther.",
    "loot": "Pick up the gun that lies here, or search a corpse for ammunition and a better gun.",
    "first_aid": "Use up your kit to heal 4d6, chest first and then head.",
    "open": "Open the door beside you.",
    "attack": "Attack with your best weapon that reaches.",
    "stunt": "2 Cool: attack with 2d6 more damage.",
    "show_off": "Attack and drop your guard. Attacks on you this round cannot miss, but the first gives you 2 Cool.",
    "outguess_spends": "2 Cunning: if the target pays for a skill this round, you hit and get the points back.",
    "outguess_saves": "2 Cunning: if the target pays for no skill this round, you hit and get the points back.",
    "wary": "2 Common Sense: attack, and make the first Cool or Cunning attack on you this round a plain one.",
    "guns_blazing": "4 Cool: attack twice.",
    "headshot": "4 Cunning: attack at -4. A hit lands on the head.",
    "reality_check": "4 Common Sense: attack, and cancel the Cool and Cunning of every enemy you see this round.",
    "ram": "Drive through an enemy in a straight line. It cannot miss.",
    "take_hits_on": "A limb spares your chest, but once it is ruined you fight worse.",
    "claim": "Take the Signature Move of someone you have just killed, in place of a skill of your own.",
    **{f"give_{name}": "Hand this Signature Move to a teammate in sight or on the phone." for name in _SIGNATURES},
}
