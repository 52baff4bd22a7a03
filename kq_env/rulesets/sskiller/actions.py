"""The action table. A round is one step."""

import numpy as np

from kq_env.arena.actions import ActionTable
from kq_env.rulesets.sskiller.tables import ATTACK_NAMES, ATTACK_ROWS, LOCKPICK, MAGIC, NO_DEED


def _add_deeds(prefix: str) -> list[int]:
    """A verb for each deed, in the order of `tables`."""
    attacks = [ACTIONS.at_enemy(prefix + name) for name in ATTACK_NAMES]
    cures = [ACTIONS.add(f"{prefix}cure_self"), ACTIONS.at_ally(f"{prefix}cure")]
    return [*attacks, *cures, ACTIONS.at_side(f"{prefix}pick")]


# The free order to train is a second copy of each deed, so that a round is one step.
ACTIONS = ActionTable()
ACTIONS.changed_since[1] = ()
DODGE = ACTIONS.add("dodge")
_PLAIN, _TRAINED = _add_deeds(""), _add_deeds("train_")
FIRST_TRAINED = _TRAINED[0]
TRAINING = FIRST_TRAINED - _PLAIN[0]  # added to a deed's action, gives the one that trains first
VERB = ACTIONS.verb_array()
VERB_OF_DEED = np.array(_PLAIN)
_DEEDS = {verb: deed for verbs in (_PLAIN, _TRAINED) for deed, verb in enumerate(verbs)}
DEED = np.array([_DEEDS.get(verb, NO_DEED) for verb in ACTIONS.verbs])
SKILL_OF_DEED = np.array([*(row.skill for row in ATTACK_ROWS), MAGIC, MAGIC, LOCKPICK])
