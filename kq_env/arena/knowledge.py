"""Everything that passes from the truth into a team's view passes through here."""

from kq_env.arena import hooks
from kq_env.arena.board import blocked, edge, is_inner, is_water, marked, put_edge, shade, visit
from kq_env.arena.events import tell_death, tell_only, witnesses
from kq_env.arena.grid import CLOUD, HAZARD, HIDDEN, INSIDE, MAX_SIDE, VISITED, WALL, Square, beside
from kq_env.arena.sight import clear_line, edge_bit, edge_row, in_view, set_edge_bit, unveiled
from kq_env.arena.state import ALIVE, DEAD, EVERYONE, NOBODY, SIGHT_ROWS, Game, has_bit, seats, team_bits, with_status
from kq_env.arena.tallies import tally_removal
from kq_env.native import Ints, Record, copy_front, copy_public, lowest_bit, outlined, rule, scratch, span


@rule
def glimpse(game: Game, team: int, seat: int) -> None:
    """Show a team the public fields of an enemy."""
    view = game.views[team]
    copy_public(view.fighters[seat], game.world.fighters[seat])
    view.last_seen[seat] = game.world.round


@rule
def look(game: Game) -> None:
    """Work out who perceives whom. Call it whenever that must be current; it is free if nothing has stirred."""
    if game.stirred | (game.moved != 0):
        _look_afresh(game)


@rule
def _look_afresh(game: Game) -> None:
    game.unsurveyed |= EVERYONE if game.stirred else game.moved
    game.stirred, game.moved = False, 0
    world = game.world
    living = 0
    for seat in range(seats(world)):
        world.fighters[seat].sees = 0
        living |= (world.fighters[seat].status == ALIVE) << seat
    watchers = living & (1 << world.first[world.teams - 1]) - 1  # each pair is met once, from the earlier team
    while watchers:
        me = lowest_bit(watchers)
        watchers &= watchers - 1
        square, team, sees = world.fighters[me].square, world.fighters[me].team, 0
        others = living & -(1 << world.first[team + 1])
        while others:
            other = lowest_bit(others)
            others &= others - 1
            enemy = world.fighters[other]
            there = back = clear_line(world, square, enemy.square)
            if game.veiled & there:
                there, back = (
                    unveiled(game, team, square, enemy.square),
                    unveiled(game, enemy.team, square, enemy.square),
                )
            sees |= hooks.perceives(game, me, other, there) << other
            enemy.sees |= hooks.perceives(game, other, me, back) << me
        world.fighters[me].sees |= sees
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
    visit(game.views[fighter.team], square)
    game.moved |= 1 << seat


@rule
def remove(game: Game, seat: int, status: int) -> None:
    """Take a fighter out of play as DEAD or GONE. Teams that perceive it know at once; others must find the body."""
    world = game.world
    killer = tally_removal(game, seat, status)
    if status == DEAD:
        tell_death(game, seat, killer)
    watching = witnesses(game, seat)
    world.fighters[seat].status = status
    world.fighters[seat].sees = 0
    for team in range(world.teams):
        if has_bit(watching, team):
            glimpse(game, team, seat)
    game.stirred = True


@outlined
def announce(game: Game, square: int) -> None:
    """Note that a square has changed. Each team learns how when it next sees the square."""
    index = 0
    while index < game.news_count and game.news[index].square != square:
        index += 1
    game.news_count = max(game.news_count, index + 1)
    game.news[index].square, game.news[index].unaware = square, (1 << game.world.teams) - 1
    game.unsurveyed = EVERYONE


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
    announce(game, square)
    if marked(world, far, INSIDE):
        announce(game, far)
    game.stirred = True


@rule
def change_cloud(game: Game, square: int, clouded: bool) -> None:
    here = game.world.squares[square]
    here.marks = here.marks | CLOUD if clouded else here.marks & ~CLOUD
    shade(game.world, square)
    announce(game, square)
    game.stirred = True


@rule
def veil(game: Game, team: int, square: int, side: int, believed: bool) -> None:
    """Make a team take an open edge for a wall, or stop doing so."""
    set_edge_bit(game.veils, team * SIGHT_ROWS, square, side, believed)
    game.veiled = game.stirred = True
    _learn_edge(game, team, square, side)
    shade(game.views[team], square)


@rule
def is_veiled(game: Game, team: int, square: int, side: int) -> bool:
    if not (game.veiled and is_inner(game.world, square, side)):
        return False
    return game.veils[team * SIGHT_ROWS + edge_row(square, side)] & edge_bit(square, side) != 0


@rule
def veiled_teams(game: Game, square: int, side: int) -> int:
    """A bit for each team that takes an edge for a wall."""
    teams, row, bit = 0, edge_row(square, side), edge_bit(square, side)
    for team in range(game.world.teams if is_inner(game.world, square, side) else 0):
        teams |= (game.veils[team * SIGHT_ROWS + row] & bit != 0) << team
    return teams


@rule
def _learn_edge(game: Game, team: int, square: int, side: int) -> None:
    kind = WALL if is_veiled(game, team, square, side) else edge(game.world, square, side)
    if not is_water(game.world, beside(square, side)):  # a shore never changes, and has only one face
        put_edge(game.views[team], square, side, kind)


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
        shade(view, square)


@rule
def reveal(game: Game, team: int, square: int) -> None:
    """Show a team a square, with any HIDDEN floor."""
    game.views[team].squares[square].floor = game.world.squares[square].floor
    learn_square(game, team, square)


@rule
def _seen_by_any(game: Game, team: int, watchers: int, square: int) -> bool:
    seen = False
    while watchers:
        seen |= in_view(game, team, game.world.fighters[lowest_bit(watchers)].square, square)
        watchers &= watchers - 1
    return seen


@outlined
def team_sees(game: Game, team: int, square: int) -> bool:
    return _seen_by_any(game, team, with_status(game.world, ALIVE) & team_bits(game.world, team), square)


@rule
def tell_at(game: Game, kind: int, square: int, a: int, b: int) -> None:
    """Record something that happens to a square, for the teams that see it."""
    teams = 0
    for team in range(game.world.teams):
        teams |= team_sees(game, team, square) << team
    tell_only(game, teams, kind, NOBODY, square, a, b)


@rule
def _takes_in(game: Game, team: int, watchers: int, square: int) -> bool:
    """Show a team what it can see of a changed square, and return whether its map of it is now right."""
    known, real = game.views[team].squares[square], game.world.squares[square]
    if _is_up_to_date(known, real):  # such as smoke that came and went
        return True
    if _seen_by_any(game, team, watchers, square):
        learn_square(game, team, square)
        return True
    if marked(game.world, square, CLOUD):  # its face shows from outside, but not what lies in it
        for side in range(4):
            if not blocked(game.views[team], square, side) and _seen_by_any(game, team, watchers, beside(square, side)):
                contents = known.contents
                learn_square(game, team, square)
                known.contents = contents
                return real.contents == contents
    return False


@rule
def _is_up_to_date(known: Square, real: Square) -> bool:
    unlike = known.edges ^ real.edges | known.floor ^ real.floor | known.contents ^ real.contents
    return (unlike == 0) & ((known.marks ^ real.marks) & ~(VISITED | HIDDEN) == 0)


class Unread(Record):
    indices: Ints = span(0, MAX_SIDE * MAX_SIDE, MAX_SIDE * MAX_SIDE + 1)  # into `Game.news`


@rule
def _catch_up(game: Game, team: int, watchers: int, bodies: int) -> None:
    unread, count = scratch(Unread), 0
    for index in range(game.news_count):
        unread.indices[count] = index
        count += has_bit(game.news[index].unaware, team)
    for index in range(count):
        news = game.news[unread.indices[index]]
        if _takes_in(game, team, watchers, news.square):
            news.unaware &= ~(1 << team)
    bodies &= ~with_status(game.views[team], DEAD)
    while bodies:
        if _seen_by_any(game, team, watchers, game.world.fighters[lowest_bit(bodies)].square):
            glimpse(game, team, lowest_bit(bodies))
        bodies &= bodies - 1


@rule
def survey(game: Game) -> None:
    """Let each team take in the changed squares and the bodies that it can see."""
    world = game.world
    living, dead = with_status(world, ALIVE) & game.unsurveyed, with_status(world, DEAD)
    game.unsurveyed = 0
    for team in range(world.teams):
        if living & team_bits(world, team):
            _catch_up(game, team, living & team_bits(world, team), dead & ~team_bits(world, team))
    kept = 0
    for index in range(game.news_count):
        square, unaware = game.news[index].square, game.news[index].unaware
        game.news[kept].square, game.news[kept].unaware = square, unaware
        kept += unaware != 0
    game.news_count = kept


@rule
def brief(game: Game, team: int) -> None:
    """Give a team the clock, its own fighters in full, and the enemies in its sight as they now are."""
    world, view = game.world, game.views[team]
    view.round, view.step, view.fire_round = world.round, world.step, world.fire_round
    for seat in range(world.first[team], world.first[team + 1]):
        size = max(hooks.bytes_in_use(view, seat), hooks.bytes_in_use(world, seat))
        copy_front(view.fighters[seat], world.fighters[seat], size)
    _glimpse_all(game, team)
