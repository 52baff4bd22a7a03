"""Who sees whom, and what is noticed."""

from kq_env.arena.board import marked
from kq_env.arena.dice import roll
from kq_env.arena.events import tell_only, witnesses
from kq_env.arena.grid import CLOUD, DARK, HAZARD, HIDDEN, distance
from kq_env.arena.knowledge import announce, look, reveal
from kq_env.arena.sight import in_view
from kq_env.arena.state import ALIVE, has_bit, seats, team_bits
from kq_env.native import lowest_bit, rule
from kq_env.rulesets.killquest import events
from kq_env.rulesets.killquest.state import ATTENTIVENESS, BARE, HIDDEN_KEY, WALL_HEIGHT, Fighter, Game, World
from kq_env.rulesets.killquest.zone.illusions import doubt_illusions

PERCEPTION_NEED = 12
UNLIT_PENALTY = 6


@rule
def perceives(game: Game, me: int, other: int, line: bool) -> bool:
    """STAT-13: a fighter in the dark is seen only after a roll, or from its own square."""
    world = game.world
    watcher, target = world.fighters[me], world.fighters[other]
    if watcher.height | target.height:
        line = _line_at_heights(world, watcher, target, line)
    if game.gloomy and is_unlit(world, target.square):
        return line & ((watcher.square == target.square) | has_bit(watcher.noticed, other))
    return line


@rule
def _line_at_heights(world: World, watcher: Fighter, target: Fighter, line: bool) -> bool:
    """MAP-14: sight into or out of a pit reaches one square. MAP-2: from a wall top it passes over walls."""
    if watcher.height < 0 or target.height < 0:
        return line and distance(watcher.square, target.square) <= 1
    if watcher.height == WALL_HEIGHT or target.height == WALL_HEIGHT:
        return line or not (marked(world, watcher.square, CLOUD) or marked(world, target.square, CLOUD))
    return line


@rule
def is_unlit(world: World, square: int) -> bool:
    """GEAR-6: whoever carries a light lights its own square for all."""
    if not marked(world, square, DARK):
        return False
    for seat in range(seats(world)):
        fighter = world.fighters[seat]
        if fighter.lit and fighter.square == square and fighter.status == ALIVE:
            return False
    return True


@rule
def is_alert(fighter: Fighter) -> bool:
    """MOVE-2, GEAR-8: neither runners nor those in gas masks make Perception rolls."""
    return (fighter.status == ALIVE) & (not fighter.ran) & (not fighter.masked)


@rule
def _in_range(fighter: Fighter, square: int) -> bool:
    """STAT-12: a roll is allowed out to half IQ, or a square from the bottom of a pit."""
    return distance(fighter.square, square) <= (1 if fighter.height < 0 else fighter.iq >> 1)


@rule
def notices(game: Game, me: int, square: int) -> bool:
    """STAT-12, SKILL-11: IQ against 12 plus the distance, and 6 more in the dark for one with no light."""
    fighter = game.world.fighters[me]
    need = PERCEPTION_NEED + distance(fighter.square, square)
    if not fighter.lit and is_unlit(game.world, square):
        need += UNLIT_PENALTY
    return fighter.iq + fighter.skills[ATTENTIVENESS] + roll(game.dice, 2, 6) > need


@rule
def take_notice(game: Game) -> None:
    """STAT-13: the round's free rolls, made after moving. What one fighter notices, its team knows."""
    if game.gloomy:
        _peer_into_the_dark(game)
    _search_the_floor(game)
    doubt_illusions(game)
    look(game)


@rule
def _peer_into_the_dark(game: Game) -> None:
    world, unlit = game.world, 0
    for seat in range(seats(world)):
        unlit |= (is_unlit(world, world.fighters[seat].square) & (world.fighters[seat].status == ALIVE)) << seat
    for me in range(seats(world)):
        fighter = world.fighters[me]
        noticed, lurking = 0, unlit * is_alert(fighter) & ~team_bits(world, fighter.team)
        while lurking:
            other = lowest_bit(lurking)
            lurking &= lurking - 1
            target = world.fighters[other]
            if _in_range(fighter, target.square):
                line = _line_at_heights(
                    world, fighter, target, in_view(game, fighter.team, fighter.square, target.square)
                )
                noticed |= (line and notices(game, me, target.square)) << other
        game.stirred = game.stirred or noticed != fighter.noticed
        fighter.noticed = noticed


@rule
def _search_the_floor(game: Game) -> None:
    world = game.world
    alert = 0
    for me in range(seats(world)):
        alert |= is_alert(world.fighters[me]) << me
    while alert:
        me = lowest_bit(alert)
        alert &= alert - 1
        fighter = world.fighters[me]
        for index in range(game.secret_count):
            square, team = game.secrets[index], fighter.team
            in_sight = _in_range(fighter, square) & in_view(game, team, fighter.square, square)
            if in_sight and not knows_floor(game, team, square) and notices(game, me, square):
                reveal(game, team, square)
                tell_only(game, 1 << team, events.NOTICED, me, square, world.squares[square].floor, 0)


@rule
def knows_floor(game: Game, team: int, square: int) -> bool:
    """Whether a team is aware of what is on a square's floor. What is not hidden is plain to whoever comes near."""
    real = game.world.squares[square]
    return real.marks & HIDDEN == 0 or game.views[team].squares[square].floor == real.floor


@rule
def hide(game: Game, square: int, floor: int) -> None:
    """Put something on the floor that needs a Perception roll."""
    here = game.world.squares[square]
    here.floor, here.marks = floor, here.marks | HIDDEN | (0 if floor == HIDDEN_KEY else HAZARD)
    for index in range(game.secret_count):
        if game.secrets[index] == square:
            return
    game.secrets[game.secret_count] = square
    game.secret_count += 1


@rule
def set_floor(game: Game, square: int, floor: int) -> None:
    """Put something harmless on the floor, or nothing, for anyone to see."""
    here = game.world.squares[square]
    here.floor, here.marks = floor, here.marks & ~(HIDDEN | HAZARD)
    announce(game, square)


@rule
def clear_floor(game: Game, square: int) -> None:
    set_floor(game, square, BARE)


@rule
def give_away(game: Game, me: int) -> None:
    """Whoever sees a fighter come to grief on a square knows what is there."""
    teams = witnesses(game, me)
    for team in range(game.world.teams):
        if has_bit(teams, team):
            reveal(game, team, game.world.fighters[me].square)
