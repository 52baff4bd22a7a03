"""This ruleset's own invariants, for `kq_env.testing`."""

import numpy as np

from kq_env.rulesets.invariants import Invariant, NeverGrows, Step


def invariants() -> list[Invariant]:
    return [
        signatures_are_unique,
        NeverGrows("Common Sense points", lambda each: each["points"][..., 2]),
        NeverGrows("limbs and Kevlar", lambda each: each["hp"][..., 2:].sum(-1) + each["kevlar"]),
    ]


def signatures_are_unique(step: Step) -> None:
    holders = (step.fighters["signatures"][..., None] >> np.arange(3) & 1).sum(1)
    step.require(holders <= 1, "a Signature Move has one owner at most")
