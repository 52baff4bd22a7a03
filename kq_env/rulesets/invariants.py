"""What a ruleset's own `invariants.py` is written with. Only `kq_env.testing` runs or imports such a file."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Protocol

from numpy.typing import NDArray

if TYPE_CHECKING:
    from kq_env.rulesets.base import AnyRuleset

Array = NDArray[Any]


class Step(Protocol):
    """A batch of games, just after a step."""

    ruleset: "AnyRuleset"
    compiled: bool
    games: Array  # [games] of the ruleset's `Game`
    fighters: Array  # [games, seats]: a copy of the true fighters, which is safe to keep
    fresh: Array  # [games]: those that have only just begun, and so have no earlier step to compare with

    def require(self, holds: Array, what: str) -> None:
        """Fail, naming `what` and the game's seed, unless all of `holds` is true. Its first axis is the games."""


Invariant = Callable[[Step], None]


class NeverGrows:
    """The invariant of something that each fighter can only use up. `measure` takes the fighters, [games, seats]."""

    def __init__(self, what: str, measure: Callable[[Array], Array]) -> None:
        self._what, self._measure = what, measure
        self._before: Array | None = None

    def __call__(self, step: Step) -> None:
        now = self._measure(step.fighters)
        if self._before is not None:
            step.require(step.fresh[:, None] | (now <= self._before), f"{self._what} never grow")
        self._before = now
