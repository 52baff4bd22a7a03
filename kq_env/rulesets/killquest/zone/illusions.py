"""MAP-12: walls that are not there. Every floor plan shows them; a team is free of one once any member is."""

from kq_env.arena.dice import die
from kq_env.arena.events import tell_only, witnesses
from kq_env.arena.grid import beside, x_of, y_of
from kq_env.arena.knowledge import is_veiled, veil, veiled_teams
from kq_env.arena.sight import in_view, unveiled
from kq_env.arena.state import ALIVE, NOBODY, has_bit, seats, with_status
from kq_env.native import lowest_bit, rule
from kq_env.rulesets.killquest import events
from kq_env.rulesets.killquest.state import Game


@rule
def conjure(game: Game, square: int, side: int) -> None:
    """Make every team take an open edge for a wall."""
    illusion = game.illusions[game.illusion_count]
    game.illusion_count += 1
    illusion.square, illusion.side, illusion.tested = square, side, 0
    for team in range(game.world.teams):
        veil(game, team, square, side, True)


@rule
def dispel(game: Game, teams: int, square: int, side: int) -> None:
    """Free some teams (a bit for each) of an illusion, if there is one on this edge."""
    for team in range(game.world.teams):
        if has_bit(teams, team) and is_veiled(game, team, square, side):
            veil(game, team, square, side, False)
            tell_only(game, 1 << team, events.DISBELIEVED, NOBODY, square, side, 0)


@rule
def come_through(game: Game, me: int, square: int, side: int) -> None:
    """A fighter has crossed an edge. Its own team, and any that sees it on either side, know that it is open."""
    fooled = veiled_teams(game, square, side)
    if not fooled:
        return
    teams = witnesses(game, me)
    for seat in range(seats(game.world)):
        other = game.world.fighters[seat]
        if (
            other.status == ALIVE
            and has_bit(fooled, other.team)
            and in_view(game, other.team, other.square, beside(square, side))
        ):
            teams |= 1 << other.team
    dispel(game, teams, square, side)


@rule
def shot_through(game: Game, team: int, start: int, end: int) -> None:
    """A team that is shot at through illusions is freed of those that lie between."""
    if unveiled(game, team, start, end):
        return
    for index in range(game.illusion_count):
        illusion = game.illusions[index]
        if _between(illusion.square, start, end) and _between(beside(illusion.square, illusion.side), start, end):
            dispel(game, 1 << team, illusion.square, illusion.side)


@rule
def _between(square: int, start: int, end: int) -> bool:
    x, y = x_of(square), y_of(square)
    return (x - x_of(start)) * (x - x_of(end)) <= 0 and (y - y_of(start)) * (y - y_of(end)) <= 0


@rule
def doubt_illusions(game: Game) -> None:
    """On first sight of an illusion, each fighter has one even chance to see through it."""
    living = with_status(game.world, ALIVE) if game.illusion_count else 0
    for index in range(game.illusion_count):
        illusion = game.illusions[index]
        near, far = illusion.square, beside(illusion.square, illusion.side)
        untested = living & ~illusion.tested
        while untested:
            seat = lowest_bit(untested)
            untested &= untested - 1
            square, team = game.world.fighters[seat].square, game.world.fighters[seat].team
            fooled = is_veiled(game, team, near, illusion.side)
            if fooled and in_view(game, team, square, near) | in_view(game, team, square, far):
                illusion.tested |= 1 << seat
                if die(game.dice, 2) == 2:
                    dispel(game, 1 << team, near, illusion.side)
