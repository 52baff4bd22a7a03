"""Each ruleset's own invariants, for `invariants.Patrol`."""

from invariants import Law


def laws_of(ruleset: str) -> list[Law]:
    """New ones for each patrol, as a law may remember the last step."""
    return []
