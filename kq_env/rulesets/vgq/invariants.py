"""This ruleset's own invariants, for `kq_env.testing`."""

from kq_env.rulesets.invariants import Invariant, NeverGrows


def invariants() -> list[Invariant]:
    return [
        NeverGrows("HP, with those in medkits,", lambda each: each["hp"] + 10 * each["medkits"].astype(int)),
        NeverGrows("thrown weapons", lambda each: each["shots"][..., 2]),
    ]
