"""The start of combat, and the surprise round."""

from kq_env.arena.arrival import arrive_all
from kq_env.arena.events import record, tell
from kq_env.arena.grid import NOWHERE
from kq_env.arena.knowledge import look
from kq_env.arena.state import ALIVE, NOBODY, Setup, seats
from kq_env.native import rule
from kq_env.rulesets.vgq.events import CAUGHT, COMBAT
from kq_env.rulesets.vgq.state import Game, World


@rule
def begin(game: Game, setup: Setup) -> None:
    arrive_all(game, setup)
    game.stirred = True
    _watch_for_combat(game)


@rule
def close_round(game: Game) -> None:
    world = game.world
    fighting = False
    for seat in range(seats(world)):
        world.fighters[seat].unaware = False
        fighting |= world.fighters[seat].fighting
    if not fighting:
        _watch_for_combat(game)


@rule
def _watch_for_combat(game: Game) -> None:
    """VGQ-H3, VGQ-9: combat starts with the first round that opens with an enemy in sight. The unaware sit it out."""
    world = game.world
    look(game)
    sighted = 0
    for team in range(world.teams):
        sighted |= game.views[team].visible
    if sighted == 0:
        return
    record(game, COMBAT, NOBODY, NOBODY, NOWHERE, 0, 0, 0, 0)
    for seat in range(seats(world)):
        fighter = world.fighters[seat]
        if fighter.status == ALIVE:
            fighter.fighting, fighter.unaware = True, not _is_aware(world, seat)
            if fighter.unaware:
                tell(game, CAUGHT, seat, 0, 0, 0, 0)


@rule
def _is_aware(world: World, me: int) -> bool:
    """VGQ-H3: it sees an enemy, or its familiar or a friendly drone or modbot does."""
    team = world.fighters[me].team
    for seat in range(world.first[team], world.first[team + 1]):
        other = world.fighters[seat]
        if other.sees != 0 and (seat == me or other.relays or (other.familiar and seat == me + 1)):
            return True
    return False
