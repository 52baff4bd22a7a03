"""Count who harms whom, for rewards and statistics. Nothing here affects play.

A ruleset calls `harm` wherever life is lost, and lists `reports_harm` among its hooks. For one that does not, damage is
estimated from `vigour`, and blamed on whoever last aimed at the victim.
"""

from kq_env.arena import hooks
from kq_env.arena.state import ALIVE, DEAD, MAX_FIGHTERS, NOBODY, TALLIES, Game, seats
from kq_env.native import fill, rule

WIN, LOSS, DAMAGE_DEALT, DAMAGE_TAKEN, KILLS, DEATH, FRIENDLY_DAMAGE, FRIENDLY_KILLS = range(len(TALLIES))
FULL_LIFE = 100  # points, where damage is estimated


@rule
def reports_harm(game: Game) -> bool:
    """The hook of that name, for a ruleset that calls `harm`."""
    return True


@rule
def _count(game: Game, seat: int, tally: int, amount: int) -> None:
    game.tallies[seat].counts[tally] += amount
    game.totals[seat].counts[tally] += amount
    game.tallied = True


@rule
def _credit(game: Game, victim: int, culprit: int, hostile: int, friendly: int, amount: int) -> None:
    if culprit != NOBODY and culprit != victim:
        allied = game.world.fighters[culprit].team == game.world.fighters[victim].team
        _count(game, culprit, friendly if allied else hostile, amount)


@rule
def harm(game: Game, victim: int, culprit: int, lost: int) -> None:
    """Note that a fighter has lost some hit points, no more than it had. `culprit` is a seat, or NOBODY."""
    if lost > 0:
        _count(game, victim, DAMAGE_TAKEN, lost)
        _credit(game, victim, culprit, DAMAGE_DEALT, FRIENDLY_DAMAGE, lost)
        game.harmed_by[victim] = culprit


@rule
def tally_removal(game: Game, seat: int, status: int) -> int:
    """Count a fighter who is about to leave play, if it has fallen. Return its killer, or NOBODY."""
    fallen = status == DEAD
    if not hooks.reports_harm(game):
        fallen |= hooks.vigour(game.world, seat) <= 0
        if fallen:
            _estimate(game, seat, 0)
    if not fallen:
        return NOBODY
    killer = game.harmed_by[seat] + 0
    _count(game, seat, DEATH, 1)
    _credit(game, seat, killer, KILLS, FRIENDLY_KILLS, 1)
    return NOBODY if killer == seat else killer


@rule
def estimate_harm(game: Game) -> None:
    """Count the life lost since the last call, unless the ruleset has."""
    if not hooks.reports_harm(game):
        for seat in range(seats(game.world)):
            if game.world.fighters[seat].status == ALIVE:
                _estimate(game, seat, max(1, min(int(FULL_LIFE * hooks.vigour(game.world, seat) + 0.5), FULL_LIFE)))


@rule
def _estimate(game: Game, seat: int, life: int) -> None:
    if life < game.lives[seat]:
        harm(game, seat, _suspect(game, seat), game.lives[seat] - life)
    game.lives[seat] = life


@rule
def _suspect(game: Game, victim: int) -> int:
    """Whoever last did something to a fighter in this step, or else declared something at it. Fire is nobody's."""
    if game.closing:
        return NOBODY
    for index in range(game.event_count - 1, -1, -1):
        event = game.events[index]
        if event.target == victim and event.actor != NOBODY and game.world.fighters[event.actor].status == ALIVE:
            return event.actor
    for seat in range(seats(game.world)):
        fighter = game.world.fighters[seat]
        if fighter.target == victim and fighter.team != game.world.fighters[victim].team:
            return seat
    return NOBODY


@rule
def tally_result(game: Game) -> None:
    if game.outcome >= 0:
        for seat in range(seats(game.world)):
            _count(game, seat, WIN if game.world.fighters[seat].team == game.outcome else LOSS, 1)


@rule
def clear_step(game: Game) -> None:
    if game.tallied:
        fill(game.tallies, 0, seats(game.world), 0)
        fill(game.harmed_by, 0, MAX_FIGHTERS, NOBODY & 255)
    game.tallied = game.closing = False


@rule
def clear_game(game: Game) -> None:
    """Once the fighters are in, so that wounds that they arrive with do not count."""
    game.tallied = True
    clear_step(game)
    fill(game.totals, 0, seats(game.world), 0)
    fill(game.lives, 0, MAX_FIGHTERS, 0)
    estimate_harm(game)
