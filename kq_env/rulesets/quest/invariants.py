"""This ruleset's own invariants, for `kq_env.testing`."""

from kq_env.rulesets.invariants import Invariant, NeverGrows


def invariants() -> list[Invariant]:
    return [
        NeverGrows("Health, with that in a potion,", lambda each: each["health"] + 4 * each["potion"]),
        NeverGrows("cuirasses", lambda each: each["cuirass"]),
    ]
