"""Put the teams on the map."""

from kq_env.arena.board import marked, random_square
from kq_env.arena.dice import below
from kq_env.arena.grid import INSIDE, NOWHERE
from kq_env.arena.paths import Flood, flood_from
from kq_env.arena.set_pieces import is_in_set_piece, symbol_square
from kq_env.arena.sight import clear_line
from kq_env.arena.state import ALIVE, Game, Setup, seats
from kq_env.native import rule, scratch

FIRST_TEAM_LETTER = ord("1")
TRIES = 200  # to find a square out of sight; a small open map may have none


@rule
def arrive_all(game: Game, setup: Setup) -> None:
    """Bring every team in together, in random order so that no seat has first pick."""
    start = below(game.dice, game.world.teams)
    for turn in range(game.world.teams):
        arrive(game, setup, (start + turn) % game.world.teams, True)


@rule
def arrive(game: Game, setup: Setup, team: int, grouped: bool) -> None:
    """Place a team on its drawn squares, or else at random, on bare floor and out of any enemy's sight."""
    world = game.world
    for other in range(world.teams if setup.piece_width else 0):  # so that nobody arrives in sight of its guards
        _take_drawn_squares(game, setup, other)
    if _take_drawn_squares(game, setup, team):
        return
    flood = scratch(Flood)
    flood.count = taken = 0
    for seat in range(world.first[team], world.first[team + 1]):
        if world.fighters[seat].status != ALIVE:
            continue
        if flood.count == 0:
            square = _any_safe_square(game, team)
            if grouped:
                flood_from(world, flood, square, (world.first[team + 1] - world.first[team]) // 2 + 1)
        else:
            taken += 1
            while taken < flood.count and not _is_safe(game, team, flood.order[taken]):
                taken += 1
            square = flood.order[taken if taken < flood.count else 0]
        world.fighters[seat].square = square


@rule
def _take_drawn_squares(game: Game, setup: Setup, team: int) -> bool:
    """Hand out a team's numbered squares in reading order, going round again if there are too few."""
    world = game.world
    seat, end = world.first[team] + 0, world.first[team + 1]
    while seat < end:
        for index in range(setup.symbol_count):
            if seat < end and setup.symbols[index].letter == FIRST_TEAM_LETTER + team:
                present = world.fighters[seat].status == ALIVE
                world.fighters[seat].square = symbol_square(game, setup, index) if present else NOWHERE
                seat += 1
        if seat == world.first[team]:
            return False
    return True


@rule
def _any_safe_square(game: Game, team: int) -> int:
    tries = 0
    while True:
        square = random_square(game.world, game.dice)
        if marked(game.world, square, INSIDE):
            tries += 1
            bare = _is_bare(game, square)
            if _is_safe(game, team, square) or (bare and tries > TRIES) or tries > 10 * TRIES:
                return square


@rule
def _is_bare(game: Game, square: int) -> bool:
    return game.world.squares[square].floor == 0 and not is_in_set_piece(game.placement, square)


@rule
def _is_safe(game: Game, team: int, square: int) -> bool:
    world = game.world
    if not _is_bare(game, square):
        return False
    for seat in range(seats(world)):
        other = world.fighters[seat]
        if other.team != team and other.square != NOWHERE and clear_line(world, square, other.square):
            return False
    return True
