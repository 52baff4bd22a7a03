"""Turn tallies into rewards, by a table of weights."""

from collections.abc import Sequence
from typing import Any

from kq_env.arena.state import TALLIES, Game, Tally, World
from kq_env.arena.tallies import LOSS, WIN
from kq_env.native import rule

KINDS = len(TALLIES)
# An episode's terms are one array of floats: a weight for each tally, and then these.
SHARING, DENSE, SHAPING, STEP_LIMIT = range(KINDS, KINDS + 4)  # DENSE: more than the result has a weight
# Its totals are likewise the tallies, and then these.
RETURN, LENGTH = range(KINDS, KINDS + 2)


@rule
def earned(tallies: Sequence[Tally], world: World, seat: int, terms: Any) -> float:
    """A fighter's reward: its own tallies blended with the sum of its team's. The result counts once."""
    team, own, shared = world.fighters[seat].team, 0.0, 0.0
    if terms[DENSE] != 0:
        for member in range(world.first[team], world.first[team + 1]):
            worth = 0.0
            for kind in range(LOSS + 1, KINDS):
                worth += terms[kind] * tallies[member].counts[kind]
            shared += worth
            own += worth * (member == seat)
    result = terms[WIN] * tallies[seat].counts[WIN] + terms[LOSS] * tallies[seat].counts[LOSS]
    return float(result + (1 - terms[SHARING]) * own + terms[SHARING] * shared)


@rule
def steps_played(world: World) -> int:
    """In a game that goes on."""
    return (world.round - 1) * world.steps + world.step


@rule
def write_totals(game: Game, seat: int, length: int, terms: Any, out: Any) -> None:
    """Sum up a fighter's episode. Shaping has cancelled, so its return is what its totals earn."""
    for kind in range(KINDS):
        out[kind] = game.totals[seat].counts[kind]
    out[RETURN], out[LENGTH] = earned(game.totals, game.world, seat, terms), length
