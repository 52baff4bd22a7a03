"""This ruleset's own invariants, for `kq_env.testing`."""

from kq_env.rulesets.invariants import Invariant, NeverGrows


def invariants() -> list[Invariant]:
    return [NeverGrows("a ring's charges", lambda each: each["charges"])]
