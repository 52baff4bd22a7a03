"""Everything that passes from the truth into a team's view passes through here."""

from kq_env.arena import hooks
from kq_env.arena.board import blocked, edge, marked, put_edge, shade, shade_around
from kq_env.arena.events import DIED, tell, tell_only, witnesses
from kq_env.arena.grid import CLOUD, HAZARD, HIDDEN, INSIDE, SQUARES, VISITED, WALL, beside, opposite
from kq_env.arena.sight import clear_line, in_view, unveiled
from kq_env.arena.state import ALIVE, DEAD, NOBODY, UNSEEN, Game, has_bit, seats
from kq_env.native import copy_public, copy_record, lowest_bit, rule


@rule
def glimpse(game: Game, team: int, seat: int) -> None:
    """Show a team the public fields of an enemy."""
    view = game.views[team]
    copy_public(view.fighters[seat], game.world.fighters[seat])
    view.last_seen[seat] = game.world.round


@rule
def _perceived(game: Game, me: int, other: int, line: bool) -> bool:
    watcher = game.world.fighters[me]
    line = line and unveiled(game, watcher.team, watcher.square, game.world.fighters[other].square)
    return hooks.perceives(game, me, other, line)


@rule
def look(game: Game) -> None:
    """Work out who perceives whom. Call it whenever that must be current; it is free if nothing has stirred."""
    if not game.stirred:
        return
    game.stirred, game.unsurveyed = False, True
    world = game.world
    living = 0
    for seat in range(seats(world)):
        world.fighters[seat].sees = 0
        living |= (world.fighters[seat].status == ALIVE) << seat
    watchers = living
    while watchers:
        me = lowest_bit(watchers)
        watchers &= watchers - 1
        fighter = world.fighters[me]
        others = living & -(1 << world.first[fighter.team + 1])
        while others:
            other = lowest_bit(others)
            others &= others - 1
            line = clear_line(world, fighter.square, world.fighters[other].square)
            fighter.sees |= _perceived(game, me, other, line) << other
            world.fighters[other].sees |= _perceived(game, other, me, line) << me
    for team in range(world.teams):
        visible = 0
        for seat in range(world.first[team], world.first[team + 1]):
            visible |= world.fighters[seat].sees
        game.views[team].visible = visible
        _glimpse_all(game, team)


@rule
def _glimpse_all(game: Game, team: int) -> None:
    visible = game.views[team].visible + 0
    while visible:
        glimpse(game, team, lowest_bit(visible))
        visible &= visible - 1


@rule
def place(game: Game, seat: int, square: int) -> None:
    """Put a fighter on a square."""
    fighter = game.world.fighters[seat]
    fighter.square = square
    game.views[fighter.team].squares[square].marks |= VISITED
    game.stirred = True


@rule
def remove(game: Game, seat: int, status: int) -> None:
    """Take a fighter out of play as DEAD or GONE. Teams that perceive it know at once; others must find the body."""
    world = game.world
    if status == DEAD:
        tell(game, DIED, seat, 0, 0, 0, 0)
    watching = witnesses(game, seat)
    world.fighters[seat].status = status
    world.fighters[seat].sees = 0
    for team in range(world.teams):
        if has_bit(watching, team):
            glimpse(game, team, seat)
    game.stirred = True


@rule
def announce(game: Game, square: int) -> None:
    """Note that a square has changed. Each team learns how when it next sees the square."""
    index = 0
    while index < game.news_count and game.news[index].square != square:
        index += 1
    game.news_count = max(game.news_count, index + 1)
    game.news[index].square, game.news[index].unaware = square, (1 << game.world.teams) - 1
    game.unsurveyed = True


@rule
def publish(game: Game, square: int) -> None:
    """Show a square to every team now, as part of the public floor plan."""
    for team in range(game.world.teams):
        learn_square(game, team, square)


@rule
def change_edge(game: Game, square: int, side: int, kind: int) -> None:
    """Open a door, say. Teams learn of it by seeing the square on either side."""
    world, far = game.world, beside(square, side)
    put_edge(world, square, side, kind)
    shade(world, square)
    shade(world, far)
    announce(game, square)
    if marked(world, far, INSIDE):
        announce(game, far)
    game.stirred = True


@rule
def change_cloud(game: Game, square: int, clouded: bool) -> None:
    here = game.world.squares[square]
    here.marks = here.marks | CLOUD if clouded else here.marks & ~CLOUD
    shade_around(game.world, square)
    announce(game, square)
    game.stirred = True


@rule
def veil(game: Game, team: int, square: int, side: int, believed: bool) -> None:
    """Make a team take an open edge for a wall, or stop doing so."""
    near, far = team * SQUARES + square, team * SQUARES + beside(square, side)
    game.veils[near] = game.veils[near] & ~(1 << side) | believed << side
    game.veils[far] = game.veils[far] & ~(1 << opposite(side)) | believed << opposite(side)
    game.veiled = game.stirred = True
    _learn_edge(game, team, square, side)
    shade_around(game.views[team], square)


@rule
def _learn_edge(game: Game, team: int, square: int, side: int) -> None:
    believed = game.veiled and has_bit(game.veils[team * SQUARES + square], side)
    put_edge(game.views[team], square, side, WALL if believed else edge(game.world, square, side))


@rule
def learn_square(game: Game, team: int, square: int) -> None:
    """Bring one square of a team's map up to date. A HIDDEN floor stays unknown until `reveal`."""
    view, real = game.views[team], game.world.squares[square]
    known = view.squares[square]
    marks = real.marks & ~HIDDEN | known.marks & VISITED
    if real.marks & HIDDEN != 0 and known.floor != real.floor:
        known.floor, marks = 0, marks & ~HAZARD
    else:
        known.floor = real.floor
    reshaped = known.edges != real.edges or (known.marks ^ marks) & CLOUD != 0
    known.marks, known.contents = marks, real.contents
    if reshaped:
        for side in range(4):
            _learn_edge(game, team, square, side)
        shade_around(view, square)


@rule
def reveal(game: Game, team: int, square: int) -> None:
    """Show a team a square, with any HIDDEN floor."""
    game.views[team].squares[square].floor = game.world.squares[square].floor
    learn_square(game, team, square)


@rule
def team_sees(game: Game, team: int, square: int) -> bool:
    world = game.world
    for seat in range(world.first[team], world.first[team + 1]):
        if world.fighters[seat].status == ALIVE and in_view(game, team, world.fighters[seat].square, square):
            return True
    return False


@rule
def tell_at(game: Game, kind: int, square: int, a: int, b: int) -> None:
    """Record something that happens to a square, for the teams that see it."""
    teams = 0
    for team in range(game.world.teams):
        teams |= team_sees(game, team, square) << team
    tell_only(game, teams, kind, NOBODY, square, a, b)


@rule
def _takes_in(game: Game, team: int, square: int) -> bool:
    """Show a team what it can see of a changed square, and return whether that is all of it."""
    if team_sees(game, team, square):
        learn_square(game, team, square)
        return True
    if marked(game.world, square, CLOUD):  # its face shows from outside, but not what lies in it
        for side in range(4):
            if not blocked(game.views[team], square, side) and team_sees(game, team, beside(square, side)):
                contents = game.views[team].squares[square].contents
                learn_square(game, team, square)
                game.views[team].squares[square].contents = contents
                return game.world.squares[square].contents == contents
    return False


@rule
def survey(game: Game) -> None:
    """Let each team take in the changed squares and the bodies that it can see."""
    world = game.world
    game.unsurveyed = False
    index = 0
    while index < game.news_count:
        news = game.news[index]
        for team in range(world.teams):
            if has_bit(news.unaware, team) and _takes_in(game, team, news.square):
                news.unaware &= ~(1 << team)
        if news.unaware:
            index += 1
        else:
            game.news_count -= 1
            copy_record(news, game.news[game.news_count])
    for seat in range(seats(world)):
        body = world.fighters[seat]
        if body.status == DEAD:
            for team in range(world.teams):
                status = game.views[team].fighters[seat].status
                if team != body.team and (status == ALIVE or status == UNSEEN) and team_sees(game, team, body.square):
                    glimpse(game, team, seat)


@rule
def brief(game: Game, team: int) -> None:
    """Give a team the clock, its own fighters in full, and the enemies in its sight as they now are."""
    world, view = game.world, game.views[team]
    view.round, view.step, view.fire_round = world.round, world.step, world.fire_round
    for seat in range(world.first[team], world.first[team + 1]):
        copy_record(view.fighters[seat], world.fighters[seat])
    _glimpse_all(game, team)
