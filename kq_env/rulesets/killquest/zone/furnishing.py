"""MAP-19: set out the Kill Zone's features, and bring the teams in."""

from collections.abc import Iterator
from typing import NamedTuple

from kq_env.arena.arrival import arrive
from kq_env.arena.board import edge, is_inner, is_water, marked, put_edge, random_square, shade
from kq_env.arena.dice import below, die
from kq_env.arena.grid import DARK, DOOR, HAZARDOUS, INSIDE, OPEN, WALL, beside, square_at, x_of, y_of
from kq_env.arena.knowledge import change_cloud, change_edge, publish
from kq_env.arena.set_pieces import is_in_set_piece, symbol_side, symbol_square
from kq_env.arena.state import CARRY, NO_TASK, NOBODY, draw_from, seats
from kq_env.native import fill, rule, table
from kq_env.rulesets.killquest import state
from kq_env.rulesets.killquest.fighting.wounds import wound
from kq_env.rulesets.killquest.gear import items
from kq_env.rulesets.killquest.gear.loot import lay_down_new, look_underfoot
from kq_env.rulesets.killquest.state import BARE, BY_CHANCE, Game, Setup, World
from kq_env.rulesets.killquest.zone.heists import show_treasure
from kq_env.rulesets.killquest.zone.illusions import conjure
from kq_env.rulesets.killquest.zone.perception import hide, set_floor, take_notice
from kq_env.rulesets.killquest.zone.whirlpools import remember_kits


class Feature(NamedTuple):
    key: str  # in a scenario's [features]
    meaning: str
    letter: int  # on a drawn map
    floor: int = BARE
    hidden: bool = False  # STAT-13


FEATURE_ROWS = (
    Feature("exits", "exit", 0, state.LOCKED_EXIT),  # drawn as a door in an outer wall
    Feature("illusion_walls", "illusion wall", ord("i")),
    Feature("fire_walls", "fire wall", ord("f")),
    Feature("dark_areas", "dark", ord("*")),
    Feature("treasures", "treasure", ord("$")),
    Feature("safes", "safe", ord("v"), state.SAFE),
    Feature("bases", "base", ord("b"), state.BASE),
    Feature("dust_clouds", "dust cloud", ord("c"), state.DUST),
    Feature("whirlpools", "whirlpool", ord("w"), state.WHIRLPOOL, True),
    Feature("traps", "booby trap", ord("x"), state.TRAP, True),
    Feature("pits", "pit", ord("p"), state.PIT, True),
    Feature("slime", "slime", ord("s"), state.SLIME, True),
    Feature("tacks", "tacks", ord("t"), state.TACKS, True),
    Feature("keys", "master key", ord("k"), state.HIDDEN_KEY, True),
)
FEATURES = table(FEATURE_ROWS)
EXITS, ILLUSION_WALLS, FIRE_WALLS, DARK_AREAS, TREASURES, SAFES, BASES = range(7)
GROUPED_ON = 4
TRIES = 200  # to find room for one feature


def crowded_squares(setup: Setup) -> Iterator[str]:
    """A square has one floor, so a drawing that asks for two is at fault."""
    floors = {row.letter: row.meaning for row in FEATURE_ROWS if row.floor}
    drawn: dict[int, list[str]] = {}
    for symbol in (setup.symbols[index] for index in range(setup.symbol_count)):
        if symbol.letter in floors:
            drawn.setdefault(symbol.square, []).append(floors[symbol.letter])
    for square, things in drawn.items():
        if _has_exit(setup, square):
            things.append(FEATURE_ROWS[EXITS].meaning)
        if len(things) > 1:
            where = f"row {y_of(square) + 1}, column {x_of(square) + 1}"
            yield f"map: the square in {where} has room for only one of: {', '.join(things)}"


def setup_faults(setup: Setup) -> Iterator[str]:
    """Why some game of a scenario could not be furnished, or its task not be done."""
    fewest = {row.key: numbers.low for row, numbers in zip(FEATURE_ROWS, setup.features, strict=True)}
    wanted, (width, height) = sum(fewest.values()), (setup.widths.low, setup.heights.low)
    if wanted > width * height // 2:
        yield f"features: {wanted} in all, but a {width} x {height} map has room for {width * height // 2}"
    if setup.objective.task != NO_TASK and setup.salvage_rounds:
        yield "salvage_rounds: a game with a task ends when that is done, so there is no salvage"
    if setup.objective.task == CARRY:
        letters = {chr(setup.symbols[index].letter) for index in range(setup.symbol_count)}
        if not (fewest["safes"] or fewest["treasures"] or letters & {"$", "v"}):
            yield "objective.task: carry needs a safe or a treasure in every game"
        squares = (square_at(x, y) for y in range(setup.height) for x in range(setup.width))
        if not (fewest["exits"] or (setup.drawn and any(_has_exit(setup, square) for square in squares))):
            yield "objective.task: carry needs an exit in every game"


def _has_exit(setup: Setup, square: int) -> bool:
    doors = [side for side in range(4) if setup.plan[square].edges >> side & DOOR == DOOR]
    return not all(setup.plan[beside(square, side)].marks & INSIDE for side in doors)


@rule
def begin(game: Game, setup: Setup) -> None:
    world = game.world
    _clear_the_zone(game, setup)
    if setup.drawn or setup.piece_width:
        _furnish_as_drawn(game, setup)
    for feature in range(state.FEATURE_KINDS):
        for _ in range(draw_from(game.dice, setup.features[feature])):
            _furnish_at_random(game, setup, feature)
    if game.pool_count:
        remember_kits(game)
    first = below(game.dice, world.teams)
    for turn in range(world.teams):
        team = (first + turn) % world.teams
        arrive(game, setup, team, arrives_grouped(game, setup, team))
    _wound_on_arrival(world, setup)
    game.stirred = True
    take_notice(game)
    look_underfoot(game)
    show_treasure(game)


@rule
def _wound_on_arrival(world: World, setup: Setup) -> None:
    """HOUSE-8."""
    for seat in range(seats(world)):
        fighter = world.fighters[seat]
        wound(fighter, fighter.hp - setup.starting_hp[fighter.team])


@rule
def arrives_grouped(game: Game, setup: Setup, team: int) -> bool:
    """WIN-10: on a d6 of 4 or more. WIN-11: a bribe shifts the die."""
    if setup.grouped[team] == BY_CHANCE:
        return die(game.dice, 6) + setup.bribes[team] >= GROUPED_ON
    return setup.grouped[team] == state.ALWAYS


@rule
def _clear_the_zone(game: Game, setup: Setup) -> None:
    """MAP-2: the sky is open on even odds."""
    game.loot_count = game.secret_count = game.pool_count = game.cloud_count = 0
    game.illusion_count = game.scar_count = game.treasures_lost = 0
    game.salvage_rounds, game.gloomy = setup.salvage_rounds, False
    open_sky = die(game.dice, 2) == 2 if setup.open_sky == BY_CHANCE else setup.open_sky == state.ALWAYS
    fixtures = setup.features[SAFES].high + setup.features[BASES].high
    plain = not (setup.drawn or setup.piece_width != 0 or fixtures != 0)
    _clear(game.world, open_sky, plain)
    for team in range(game.world.teams):
        _clear(game.views[team], open_sky, plain)
        game.cash[team] = 0


@rule
def _clear(world: World, open_sky: bool, plain: bool) -> None:
    world.open_sky, world.plain = open_sky, plain
    world.victor, world.exited, world.grenade_count = NOBODY, 0, 0
    fill(world.grenades, 0, state.MAX_GRENADES, 0)  # a spent one may lie outside a smaller map


@rule
def _furnish_as_drawn(game: Game, setup: Setup) -> None:
    world = game.world
    for y in range(world.height):
        for square in range(square_at(0, y), square_at(world.width, y)):
            for side in range(4):
                if (
                    marked(world, square, INSIDE)
                    and edge(world, square, side) == DOOR
                    and not is_inner(world, square, side)
                ):
                    _furnish(game, EXITS, square, side)
    for index in range(setup.symbol_count):
        symbol = setup.symbols[index]
        for feature in range(state.FEATURE_KINDS):
            if FEATURES[feature].letter == symbol.letter:
                _furnish(game, feature, symbol_square(game, setup, index), symbol_side(game, setup, index))


@rule
def _furnish_at_random(game: Game, setup: Setup, feature: int) -> None:
    for _ in range(TRIES):
        square, side = random_square(game.world, game.dice), below(game.dice, 4)
        if _suits(game, feature, square, side) and not _is_drawn_on(game, setup, square):
            if feature == DARK_AREAS:
                _darken_around(game, square)
            else:
                _furnish(game, feature, square, side)
            return


@rule
def _suits(game: Game, feature: int, square: int, side: int) -> bool:
    world = game.world
    here, wall, inner = world.squares[square], edge(world, square, side), is_inner(world, square, side)
    if feature == ILLUSION_WALLS:
        return inner and wall == WALL
    if feature == FIRE_WALLS:
        return inner and wall == OPEN and edge(game.views[0], square, side) == OPEN
    empty = marked(world, square, INSIDE) and here.floor == BARE and here.contents == 0
    return empty and (feature != EXITS or not (inner or is_water(world, beside(square, side))))


@rule
def _is_drawn_on(game: Game, setup: Setup, square: int) -> bool:
    if setup.piece_width:
        return is_in_set_piece(game.placement, square)
    for index in range(setup.symbol_count):
        if setup.symbols[index].square == square:
            return True
    return False


@rule
def _darken_around(game: Game, centre: int) -> None:
    world = game.world
    for y in range(max(0, y_of(centre) - 1), min(world.height, y_of(centre) + 2)):
        for x in range(max(0, x_of(centre) - 1), min(world.width, x_of(centre) + 2)):
            if marked(world, square_at(x, y), INSIDE):
                _furnish(game, DARK_AREAS, square_at(x, y), 0)


@rule
def _furnish(game: Game, feature: int, square: int, side: int) -> None:
    """Exits and darkness are on the public floor plan; the rest must be seen, or noticed."""
    world, floor = game.world, FEATURES[feature].floor
    if feature == ILLUSION_WALLS:
        put_edge(world, square, side, OPEN)
        shade(world, square)
        conjure(game, square, side)
    elif feature == FIRE_WALLS:
        change_edge(game, square, side, HAZARDOUS)
    elif feature == DARK_AREAS:
        game.gloomy = True
        world.squares[square].marks |= DARK
        for team in range(world.teams):
            game.views[team].squares[square].marks |= DARK
    elif feature == TREASURES:
        lay_down_new(game, items.TREASURE, square)
    elif feature == EXITS:
        put_edge(world, square, side, DOOR)
        world.squares[square].floor = floor
        publish(game, square)
    elif world.squares[square].floor == BARE:
        _lay_floor(game, feature, square)


@rule
def _lay_floor(game: Game, feature: int, square: int) -> None:
    floor = FEATURES[feature].floor
    if FEATURES[feature].hidden:
        hide(game, square, floor)
    else:
        set_floor(game, square, floor)
    if floor == state.DUST:  # MAP-10
        change_cloud(game, square, True)
    elif floor == state.WHIRLPOOL:
        game.pools[game.pool_count] = square
        game.pool_count += 1
