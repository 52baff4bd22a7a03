"""Where a team that is out to kill should head, and how boldly."""

from kq_agents.killquest import weights
from kq_agents.killquest.forecast import camping_odds
from kq_agents.killquest.march import CAMPING, CAUTION, COHESION, WARINESS, Goal, is_stuck
from kq_agents.killquest.search import SOON, add_unseen
from kq_agents.scripted.navigation import add_middle, add_trails, is_doomed
from kq_env.arena.board import blocked, marked, random_square
from kq_env.arena.dice import Dice, seed_dice
from kq_env.arena.fire import rounds_until_fire
from kq_env.arena.grid import HAZARD, INSIDE, VISITED, beside, distance
from kq_env.arena.paths import add_source
from kq_env.arena.state import ALIVE, DEAD, seats
from kq_env.native import count_bits, lowest_bit, rule, scratch
from kq_env.rulesets.killquest.state import World

ASSAULT_CYCLE, ASSAULT_ROUNDS = 12, 4  # in a stand-off, the team attacks for the second many rounds out of the first


@rule
def _lull(view: World, status: int) -> int:
    """Rounds since the team saw a fighter die, if `status` is DEAD; or a living enemy, if it is ALIVE."""
    latest = 0
    for seat in range(seats(view)):
        if view.fighters[seat].status == status:
            latest = max(latest, view.last_seen[seat])
    return view.round - latest


@rule
def _trodden(view: World, square: int) -> float:
    """The share of the squares next to one, and open to it, that the team has stood on."""
    ways = trodden = 0
    for side in range(4):
        if not blocked(view, square, side):
            ways, trodden = ways + 1, trodden + marked(view, beside(square, side), VISITED)
    return trodden / max(1, ways)


@rule
def _impatience(view: World, team: int) -> float:
    """It grows while nobody dies, and as time runs out. In a stand-off it flares up every so often."""
    lull = _lull(view, DEAD)
    boredom = lull / (weights.PATIENCE + weights.PATIENCE_BY_SIZE * (view.width + view.height))
    due = lull > weights.STAND_OFF and (view.round + view.luck) % ASSAULT_CYCLE < ASSAULT_ROUNDS
    assault = weights.ASSAULT * _trodden(view, view.fighters[lowest_bit(team)].square) ** 2 if due else 0.0
    lateness = view.round / view.last_round
    return boredom * boredom + assault + weights.DEADLINE * lateness * lateness * lateness * lateness


@rule
def set_temper(view: World, goal: Goal, team: int) -> None:
    """An impatient team takes risks, and stops expecting the enemy to come to it. A lost one fans out, and runs."""
    ours, theirs = count_bits(team), max(1, view.choices[lowest_bit(team)].enemies_left)
    impatience = _impatience(view, team)
    goal.temper[CAUTION] = (theirs / ours) ** weights.ODDS / (1 + impatience)
    goal.temper[CAMPING] = 1 - (1 - camping_odds(view)) / (1 + weights.SUSPICION * impatience)
    lost = _lull(view, ALIVE) * ours / theirs > weights.FANNING_OUT and view.fire_round == 0
    goal.temper[COHESION] = -weights.SPREAD if lost else weights.COHESION
    goal.temper[WARINESS] = 0.0 if lost else 1.0


@rule
def add_muster(view: World, goal: Goal, team: int) -> None:
    """Early on, a scattered team gathers round whoever is most in its midst."""
    best, least, widest, members = 0, 1 << 30, 0, team + 0
    while members and view.round <= weights.MUSTERING * (view.width + view.height):
        centre, total, farthest, others = view.fighters[lowest_bit(members)].square, 0, 0, team + 0
        members &= members - 1
        while others:
            other = view.fighters[lowest_bit(others)]
            others &= others - 1
            squares = distance(centre, other.square) * (not is_stuck(other))
            total, farthest = total + squares, max(farthest, squares)
        best, least, widest = (centre + 0, total, farthest) if total < least else (best, least, widest)
    if widest > weights.SCATTERED and not is_doomed(view, best):
        add_source(goal, best)


@rule
def _is_fit_to_visit(view: World, square: int) -> bool:
    return marked(view, square, INSIDE) and not marked(view, square, HAZARD) and rounds_until_fire(view, square) > SOON


@rule
def _add_cold_trails(view: World, goal: Goal, even_if_visited: bool) -> None:
    for seat in range(seats(view)):
        other = view.fighters[seat]
        if other.team != view.team and other.status == ALIVE and _is_fit_to_visit(view, other.square):
            still = other.moved == 0 and view.round - view.last_seen[seat] <= weights.VIGIL
            if even_if_visited or still or not marked(view, other.square, VISITED):
                add_source(goal, other.square)


@rule
def _add_patrol(view: World, goal: Goal) -> None:
    """With nowhere new to look, cross the map to and fro, and call again where the enemy was last seen."""
    dice, leg = scratch(Dice), view.round // (2 + (view.width + view.height) // 6)
    seed_dice(dice, view.luck, -1 - leg)
    if leg % 3 == 0:
        _add_cold_trails(view, goal, True)
    for tries in range(0 if goal.count else 40):
        square = random_square(view, dice)
        new = tries > 8 or not marked(view, square, VISITED)
        if new and _is_fit_to_visit(view, square):
            add_source(goal, square)
            return


@rule
def add_quarry(view: World, goal: Goal, team: int) -> None:
    """Head for a fresh trail; failing that for one another, an old trail, or somewhere unseen."""
    add_trails(view, goal)
    if goal.count == 0:
        add_muster(view, goal, team)
    if goal.count == 0:
        _add_cold_trails(view, goal, False)
    if goal.count == 0 and view.round > weights.OPENING:
        add_unseen(view, goal)
    if goal.count == 0:
        _add_patrol(view, goal)
    if goal.count == 0:
        add_middle(view, goal)
