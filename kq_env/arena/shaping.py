"""Potential-based reward shaping: a step pays the change in its team's potential.

The potential is zero before a game's first step and after its last, so a whole game's shaping adds up to nothing.
"""

from kq_env.arena import hooks
from kq_env.arena.state import ABSENT, ALIVE, MAX_TEAMS, ONGOING, Game, World
from kq_env.native import Ints, Record, rule, span

MAX_WEIGHT = 1_000_000  # much more, and a float32 reward would have no room left for the win
_PRECISION = 1 << 20
_FLOAT32_WHOLE = 1 << 24  # float32 holds every whole number up to this


class Standings(Record):
    lead: Ints = span(-_PRECISION, _PRECISION, MAX_TEAMS)


@rule
def team_vigour(world: World, team: int) -> float:
    """The share of its life that a team has left."""
    total, size = 0.0, 0
    for seat in range(world.first[team], world.first[team + 1]):
        size += world.fighters[seat].status != ABSENT
        if world.fighters[seat].status == ALIVE:
            total += hooks.vigour(world, seat)
    return total / max(size, 1)


@rule
def weigh(game: Game, standings: Standings) -> None:
    """Each team's vigour less its enemies' mean; but nothing in a game that has yet to begin, or is over."""
    world, total = game.world, 0
    under_way = game.outcome == ONGOING and (world.round > 1 or world.step > 0)
    for team in range(world.teams):
        standings.lead[team] = int(team_vigour(world, team) * _PRECISION) if under_way else 0
        total += standings.lead[team]
    for team in range(world.teams):
        standings.lead[team] -= (total - standings.lead[team]) // (world.teams - 1)


@rule
def grain_of(weight: float) -> float:
    """A power of two. Potentials are multiples of it, so that float32 rounds no reward and no sum of rewards."""
    grain = 1 / _FLOAT32_WHOLE
    while grain * _FLOAT32_WHOLE < 2 * abs(weight) + 1:
        grain *= 2
    return grain


@rule
def potential(standings: Standings, team: int, weight: float, grain: float) -> float:
    return int(weight * standings.lead[team] / (_PRECISION * grain)) * grain
