"""Each ruleset's own invariants, for `invariants.Patrol`."""

from collections.abc import Callable

import numpy as np

from invariants import Array, Law, Patrol
from ledger import Ledger, kits_are_legal


class NeverGrows:
    """Something that each fighter can only use up."""

    def __init__(self, what: str, measure: Callable[[Array], Array]) -> None:
        self._what, self._measure = what, measure
        self._before: Array | None = None

    def __call__(self, patrol: Patrol) -> None:
        now = self._measure(patrol.fighters)
        if self._before is not None:
            patrol.require(patrol.fresh[:, None] | (now <= self._before), f"{self._what} never grow")
        self._before = now


def signatures_are_unique(patrol: Patrol) -> None:
    holders = (patrol.fighters["signatures"][..., None] >> np.arange(3) & 1).sum(1)
    patrol.require(holders <= 1, "a Signature Move has one owner at most")


def laws_of(ruleset: str) -> list[Law]:
    """New ones for each patrol, as a law may remember the last step."""
    laws: dict[str, list[Law]] = {
        "killquest": [kits_are_legal, Ledger()],
        "vgq": [
            NeverGrows("HP, with those in medkits,", lambda each: each["hp"] + 10 * each["medkits"].astype(int)),
            NeverGrows("thrown weapons", lambda each: each["shots"][..., 2]),
        ],
        "sskiller": [NeverGrows("a ring's charges", lambda each: each["charges"])],
        "killsplosion": [
            signatures_are_unique,
            NeverGrows("Common Sense points", lambda each: each["points"][..., 2]),
            NeverGrows("limbs and Kevlar", lambda each: each["hp"][..., 2:].sum(-1) + each["kevlar"]),
        ],
        "quest": [
            NeverGrows("Health, with that in a potion,", lambda each: each["health"] + 4 * each["potion"]),
            NeverGrows("cuirasses", lambda each: each["cuirass"]),
        ],
    }
    return laws.get(ruleset, [])
