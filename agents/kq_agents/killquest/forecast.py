"""Which enemies matter this round, and the futures that are drawn for them."""

from kq_agents.killquest import weights
from kq_agents.killquest.futures import FUTURES, HORIZON, MAX_FOES, MEMORY, Forecast, Lookout, chance
from kq_agents.killquest.hidden import foresee_hidden
from kq_agents.killquest.seen import foresee_seen
from kq_agents.scripted.base import seed_bot_dice
from kq_env.arena.grid import RADIUS, SQUARES, distance
from kq_env.arena.paths import add_source, drain, spread
from kq_env.arena.state import ALIVE, DEAD, NOBODY, UNSEEN, has_bit, seats, team_bits, with_status
from kq_env.native import count_bits, fill, lowest_bit, rule, scratch
from kq_env.rulesets.killquest.state import COMBAT_STEP, World

MAX_LURKERS = 2


@rule
def camping_odds(view: World) -> float:
    """The chance that the enemy stays put, by how it was moving when it was last seen or killed."""
    still = moving = 0
    for seat in range(seats(view)):
        other = view.fighters[seat]
        telling = view.step == COMBAT_STEP or not has_bit(view.visible, seat)  # as a round opens, nobody has moved
        if other.team != view.team and (other.status == DEAD or (other.status == ALIVE and telling)):
            still, moving = still + (other.moved == 0), moving + (other.moved > 0)
    evidence = weights.STILL_SIGHTING * still
    return (weights.CAMPING + evidence) / (1 + evidence + weights.MOVING_SIGHTING * moving)


@rule
def enemies_about(view: World, team: int, camping: float) -> int:
    """A bit for each known enemy who may be near enough to the team to fight this round."""
    about, enemies = 0, with_status(view, ALIVE) & ~team_bits(view, view.team)
    while enemies:
        seat = lowest_bit(enemies)
        enemies &= enemies - 1
        enemy, ours = view.fighters[seat], team + 0
        placed = view.round - view.last_seen[seat] <= MEMORY or (enemy.moved == 0 and camping > 0.5)
        while ours and placed:
            about |= (distance(view.fighters[lowest_bit(ours)].square, enemy.square) <= HORIZON) << seat
            ours &= ours - 1
    return about


@rule
def _look_out(view: World, lookout: Lookout, team: int) -> None:
    lookout.team, offset = team, chance(lookout.dice)
    for future in range(FUTURES):
        lookout.lot[future] = (future + offset) / FUTURES
    fill(lookout.watched, 0, SQUARES, 2)
    drain(view, lookout.near)
    while team:
        fighter = view.fighters[lowest_bit(team)]
        team &= team - 1
        if fighter.sees or view.visible == 0:
            add_source(lookout.near, fighter.square)
    spread(view, lookout.near, HORIZON, False)


@rule
def _most_pressing(view: World, lookout: Lookout, enemies: int) -> int:
    best, least = NOBODY, 1 << 30
    while enemies:
        seat = lowest_bit(enemies)
        enemies &= enemies - 1
        remoteness = lookout.near.steps[view.fighters[seat].square] + RADIUS * (not has_bit(view.visible, seat))
        best, least = (seat, remoteness) if remoteness < least else (best, least)
    return best


@rule
def foresee(view: World, forecast: Forecast, team: int, camping: float) -> None:
    """Draw the futures. Enemies who have never been seen are likely to be following those who have."""
    lookout = scratch(Lookout)
    about, forecast.count = enemies_about(view, team, camping), 0
    if about == 0:
        return
    seed_bot_dice(lookout.dice, view)
    _look_out(view, lookout, team)
    lurkers = min(MAX_LURKERS, count_bits(with_status(view, UNSEEN)))
    while about and forecast.count < MAX_FOES:
        foe = forecast.foes[forecast.count]
        foe.seat = _most_pressing(view, lookout, about)
        about &= ~(1 << foe.seat)
        forecast.count += 1
        if has_bit(view.visible, foe.seat):
            foresee_seen(view, lookout, foe, camping)
        else:
            foresee_hidden(view, lookout, foe, camping, False)
    known = forecast.count + 0
    for lurker in range(min(lurkers, MAX_FOES - known)):
        foe = forecast.foes[known + lurker]
        foe.seat = forecast.foes[lurker % known].seat
        forecast.count += 1
        foresee_hidden(view, lookout, foe, camping, True)
