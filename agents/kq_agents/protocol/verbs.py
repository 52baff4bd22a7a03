"""What a host with other rules needs to know of a ruleset's actions: which are attacks, and which move the fighter."""

import functools

import numpy as np
from numpy.typing import NDArray

from kq_env.arena.state import FOES, World
from kq_env.rulesets.base import AnyRuleset

ATTACK = "attack"

Legal = NDArray[np.bool_]  # [actions]


class Verbs:
    """`names` has each action's verb. `rushes` are the actions that move a fighter, but name no square."""

    def __init__(self, ruleset: AnyRuleset) -> None:
        table, self._ruleset = ruleset.actions, ruleset
        self.names = [table.verb_names[verb] for verb in table.verbs]
        self.rushes = np.isin(self.names, ruleset.rushes)
        self.slots = np.array(table.slots)
        self.at_enemy = (self.slots >= 0) & (self.slots < FOES)
        self._has_chance: dict[int, bool] = {}  # `chance` can be asked only of a legal action, so this fills with use

    def attacks(self, view: World, me: int, legal: Legal) -> Legal:
        """Those of a fighter's legal actions that strike at an enemy from where it stands, with a chance to hit."""
        found: Legal = legal & self.at_enemy & ~self.rushes
        for action in np.flatnonzero(found).tolist():
            if action not in self._has_chance:
                self._has_chance[action] = self._ruleset.chance(view, me, action) is not None
            found[action] = self._has_chance[action]
        return found


verbs_of = functools.cache(Verbs)


def legal_sets(ruleset: AnyRuleset, records: NDArray[np.void]) -> Legal:
    """[seats, actions], for a batch of one view."""
    words = np.ascontiguousarray(records["choices"]["legal"][0])
    return np.unpackbits(words.view(np.uint8), axis=1, count=len(ruleset.actions), bitorder="little").view(np.bool_)


def set_legal(records: NDArray[np.void], me: int, legal: Legal) -> None:
    packed = np.packbits(legal, bitorder="little")
    records["choices"]["legal"][0, me].view(np.uint8)[: len(packed)] = packed
