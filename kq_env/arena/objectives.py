"""Our house rules for winning by other means than killing: a side that defends, and a task for the rest."""

from kq_env.arena import hooks
from kq_env.arena.board import marked, random_square
from kq_env.arena.events import HELD, record
from kq_env.arena.grid import INSIDE, NOWHERE, distance, square_at
from kq_env.arena.set_pieces import symbol_square
from kq_env.arena.state import (
    ALIVE,
    CARRY,
    HOLD,
    NO_TASK,
    NOBODY,
    ONGOING,
    REACH,
    UNDECIDED,
    Game,
    Setup,
    World,
    has_bit,
    seats,
)
from kq_env.native import copy_record, count_bits, lowest_bit, rule

GOAL_LETTER = ord("!")
_CANDIDATES = 24  # squares from which a goal that is not drawn is chosen
_FAR = 1 << 10


@rule
def set_goal(game: Game, setup: Setup) -> None:
    """Once the teams are in, show them all the square to reach or hold."""
    objective = game.world.objective
    if objective.task != REACH and objective.task != HOLD:
        return
    for index in range(setup.symbol_count):
        if setup.symbols[index].letter == GOAL_LETTER:
            objective.square = symbol_square(game, setup, index)
    if objective.square == NOWHERE:
        objective.square = _choose_goal(game)
    _tell_everyone(game)


@rule
def _choose_goal(game: Game) -> int:
    """Bare floor far from the attackers, or if nobody defends, near the middle."""
    world = game.world
    best, highest, tried = NOWHERE, -2 * _FAR, 0
    while tried < _CANDIDATES:
        square = random_square(world, game.dice)
        if marked(world, square, INSIDE):
            tried += 1
            merit = _remoteness(world, square) - _FAR * (world.squares[square].floor != 0)
            if merit > highest:
                best, highest = square, merit
    return best


@rule
def _remoteness(world: World, square: int) -> int:
    if world.objective.defender == NOBODY:
        return -distance(square, square_at(world.width >> 1, world.height >> 1))
    nearest = _FAR
    for seat in range(seats(world)):
        fighter = world.fighters[seat]
        if fighter.status == ALIVE and fighter.team != world.objective.defender:
            nearest = min(nearest, distance(square, fighter.square))
    return nearest


@rule
def _tell_everyone(game: Game) -> None:
    for team in range(game.world.teams):
        copy_record(game.views[team].objective, game.world.objective)


@rule
def _teams_on_goal(world: World) -> int:
    teams = 0
    for seat in range(seats(world)):
        fighter = world.fighters[seat]
        teams |= (fighter.status == ALIVE and fighter.square == world.objective.square) << fighter.team
    return teams


@rule
def _count_hold(game: Game) -> int:
    """HOUSE-5: a round counts if one team alone ends it on the square. Everyone is told the count."""
    objective, teams = game.world.objective, _teams_on_goal(game.world)
    holder = lowest_bit(teams) if count_bits(teams) == 1 and not _defends(game.world, lowest_bit(teams)) else NOBODY
    objective.held = 0 if holder == NOBODY else objective.held + 1 if holder == objective.holder else 1
    objective.holder = holder
    _tell_everyone(game)
    if holder != NOBODY:
        record(game, HELD, NOBODY, NOBODY, NOWHERE, holder, objective.held, objective.rounds, 0)
    return 1 << holder if objective.held >= objective.rounds else 0


@rule
def _defends(world: World, team: int) -> bool:
    return team == world.objective.defender


@rule
def _achiever(game: Game) -> int:
    """HOUSE-4, HOUSE-5, HOUSE-6: the team that has done the task. If several have at once, none has."""
    objective = game.world.objective
    if objective.task == HOLD:
        teams = _count_hold(game)
    else:
        teams = hooks.carried_out(game) if objective.task == CARRY else _teams_on_goal(game.world)
    if objective.defender != NOBODY and has_bit(teams, objective.defender):
        teams ^= 1 << objective.defender
    return lowest_bit(teams) if count_bits(teams) == 1 else NOBODY


@rule
def judge_round(game: Game) -> int:
    """The outcome as a round ends. HOUSE-3: killing the defenders does not do the task, and time is on their side."""
    world = game.world
    outcome, defender = hooks.judge(game), world.objective.defender + 0
    if world.objective.task != NO_TASK:
        achiever = _achiever(game)
        if achiever != NOBODY:
            return achiever
        if defender != NOBODY and outcome >= 0 and outcome != defender:
            outcome = ONGOING
    if outcome == ONGOING and world.round >= world.last_round:
        return UNDECIDED if defender == NOBODY else defender  # WIN-13
    return outcome
