"""Throwing and launching, and grenades that have yet to burst."""

from kq_env.arena.board import blocked, is_opaque, marked
from kq_env.arena.dice import roll
from kq_env.arena.events import tell
from kq_env.arena.grid import DANGER, EAST, INSIDE, NORTH, SOUTH, WEST, beside, distance, x_of, y_of
from kq_env.arena.knowledge import announce, team_sees, tell_at
from kq_env.arena.paths import Flood, downhill, flood_from
from kq_env.arena.sight import in_view
from kq_env.arena.state import FOES, NOBODY
from kq_env.native import copy_record, rule, scratch
from kq_env.rulesets.killquest import actions, events
from kq_env.rulesets.killquest.fighting import clouds
from kq_env.rulesets.killquest.fighting.blasts import explode
from kq_env.rulesets.killquest.fighting.defence import is_sheltered, square_defence
from kq_env.rulesets.killquest.fighting.wounds import kill_by
from kq_env.rulesets.killquest.gear import items
from kq_env.rulesets.killquest.gear.carrying import find, remove_item, take_stock
from kq_env.rulesets.killquest.state import COMBAT_STEP, MAX_GRENADES, NONE, Fighter, Game, World
from kq_env.rulesets.killquest.stats import attempt, fumbles, is_lucky
from kq_env.rulesets.killquest.tables import ITEMS

GRAB_NEED = 16


@rule
def throwing_range(fighter: Fighter) -> int:
    """GREN-4."""
    return fighter.strength >> 1


@rule
def launching_range(fighter: Fighter) -> int:
    """GREN-13, GREN-14: of the weapon in hand; 0 if it has nothing to launch."""
    if fighter.strength < ITEMS[fighter.weapon].strength:
        return 0
    if fighter.weapon == items.LAW:
        return ITEMS[items.LAW].range
    return items.LAUNCHER_RANGE if fighter.weapon == items.M203 and fighter.kit.items[fighter.main].model else 0


@rule
def aim_point(view: World, me: int, mark: int, reach: int, must_see: bool) -> int:
    """ACT-10: the square that a mark names: where an enemy was last seen, the farthest one way, or one's own."""
    square = view.fighters[me].square + 0
    if mark < FOES:
        return view.fighters[view.choices[me].foes[mark]].square
    side = mark - FOES
    for _ in range(0 if side == actions.HERE else reach):
        if is_opaque(view, square, side) if must_see else blocked(view, square, side):
            break
        square = beside(square, side)
    return square


@rule
def _along_the_line(start: int, end: int, here: int) -> int:
    """The side by which a straight line leaves a square on it."""
    dx, dy = x_of(end) - x_of(start), y_of(end) - y_of(start)
    across, down = abs(x_of(here) - x_of(start)), abs(y_of(here) - y_of(start))
    if (2 * across + 1) * abs(dy) <= (2 * down + 1) * abs(dx):
        return EAST if dx > 0 else WEST
    return SOUTH if dy > 0 else NORTH


@rule
def fly(game: Game, me: int, kind: int, goal: int, attack: int) -> int:
    """GREN-2, GREN-3: roll against a square. GREN-5: it lands on the last square of its path that the roll beats."""
    world, flood = game.world, scratch(Flood)
    team, start = world.fighters[me].team, world.fighters[me].square
    rolled, straight = roll(game.dice, 2, 6), world.open_sky or in_view(game, team, start, goal)
    if not straight:
        flood_from(game.views[team], flood, goal, 2 * distance(start, goal) + throwing_range(world.fighters[me]))
    here = landing = start + 0
    squares = side = 0
    while here != goal:
        side = _along_the_line(start, goal, here) if straight else downhill(game.views[team], flood, here, side)
        if side == NOBODY or (not straight and blocked(world, here, side)):
            break
        here, squares = beside(here, side), squares + 1
        beaten = attack + rolled > square_defence(squares, in_view(game, team, start, here))
        if beaten and marked(world, here, INSIDE) and not is_sheltered(world, here):
            landing = here
    tell(game, events.THREW, me, kind, attack, rolled, distance(start, landing))
    return landing


@rule
def _hurl(game: Game, me: int, kind: int, due: int) -> None:
    """GREN-1, CORE-11: a fumbled grenade drops live at the thrower's feet."""
    fighter = game.world.fighters[me]
    square = fighter.square + 0
    if not fumbles(game, me, 2):
        square = fly(game, me, kind, game.goals[me], fighter.dex + fighter.weapon_levels[items.EXPLOSIVE])
    tell_at(game, events.LANDED, square, kind, 0)
    if kind == items.EXPLOSIVE:
        _add_live(game, me, square, due)
    else:
        _go_off(game, me, kind, square)


@rule
def _go_off(game: Game, me: int, kind: int, square: int) -> None:
    if kind == items.SMOKE:
        clouds.release_smoke(game, square)
    elif kind == items.CS:
        clouds.release_gas(game, square)
    elif kind == items.FLARE:
        clouds.light_flare(game, square)
    else:
        explode(game, kind, square, me)


@rule
def throw(game: Game, me: int, kind: int) -> None:
    """GREN-6: an explosive bursts as the next round ends; the others work on landing."""
    fighter = game.world.fighters[me]
    remove_item(fighter.kit, find(fighter.kit, kind))
    take_stock(fighter)
    _hurl(game, me, kind, game.world.round + 1)


@rule
def launch(game: Game, me: int) -> None:
    """GREN-13, GREN-14: a rocket or a launched grenade cannot be fumbled, and goes off on impact."""
    fighter = game.world.fighters[me]
    weapon, attack = fighter.kit.items[fighter.main], fighter.aim
    kind = items.LAW if weapon.kind == items.LAW else weapon.model
    weapon.model = items.NOTHING
    if kind == items.LAW:
        remove_item(fighter.kit, fighter.main)
    take_stock(fighter)
    _go_off(game, me, kind, fly(game, me, kind, game.goals[me], attack))


@rule
def _add_live(game: Game, me: int, square: int, due: int) -> None:
    world = game.world
    if world.grenade_count < MAX_GRENADES:
        world.grenades[world.grenade_count].square, world.grenades[world.grenade_count].due = square, due
        game.throwers[world.grenade_count] = me + 1
        world.grenade_count += 1
        world.squares[square].contents |= DANGER
        announce(game, square)


@rule
def live_at(world: World, square: int) -> int:
    """Which live grenade in a square will burst first, or NONE."""
    found = NONE
    for index in range(world.grenade_count):
        grenade = world.grenades[index]
        if grenade.square == square and (found == NONE or grenade.due < world.grenades[found].due):
            found = index
    return found


@rule
def _remove_live(game: Game, index: int) -> int:
    """Return who threw it."""
    world = game.world
    square, thrower = world.grenades[index].square, game.throwers[index] - 1
    world.grenade_count -= 1
    if index < world.grenade_count:
        copy_record(world.grenades[index], world.grenades[world.grenade_count])
        game.throwers[index] = game.throwers[world.grenade_count]
    if live_at(world, square) == NONE:
        world.squares[square].contents &= ~DANGER
        announce(game, square)
    return thrower


@rule
def smother(game: Game, me: int) -> None:
    """GREN-7: one dies, and nothing else is harmed."""
    index = live_at(game.world, game.world.fighters[me].square)
    if index != NONE:
        thrower = _remove_live(game, index)
        tell(game, events.SMOTHERED, me, 0, 0, 0, 0)
        kill_by(game, me, thrower)


@rule
def throw_back(game: Game, me: int) -> None:
    """GREN-8: fail either roll and it bursts at once. The fuse keeps running."""
    fighter = game.world.fighters[me]
    index = live_at(game.world, fighter.square)
    if index == NONE:
        return
    due = game.world.grenades[index].due
    thrower = _remove_live(game, index)
    if attempt(game, me, events.GRAB, fighter.dex, GRAB_NEED) and is_lucky(game, me, 3):
        _hurl(game, me, items.EXPLOSIVE, due)
    else:
        explode(game, items.EXPLOSIVE, fighter.square, thrower)


@rule
def burst_grenades(game: Game) -> None:
    """GREN-6."""
    world = game.world
    for index in range(world.grenade_count - 1, -1, -1):
        square = world.grenades[index].square
        if world.grenades[index].due <= world.round:
            explode(game, items.EXPLOSIVE, square, _remove_live(game, index))


@rule
def report_grenades(game: Game) -> None:
    """Add the live grenades that each team can see to its view. It forgets one once the fuse must have run."""
    world = game.world
    for team in range(world.teams):
        view = game.views[team]
        for index in range(view.grenade_count - 1, -1, -1):
            known = view.grenades[index]
            spent = known.due < world.round + (world.step == COMBAT_STEP)
            if spent or team_sees(game, team, known.square):
                view.grenade_count -= 1
                if spent:
                    view.squares[known.square].contents &= ~DANGER
                if index < view.grenade_count:
                    copy_record(known, view.grenades[view.grenade_count])
        for index in range(world.grenade_count):
            grenade = world.grenades[index]
            if view.grenade_count < MAX_GRENADES and team_sees(game, team, grenade.square):
                copy_record(view.grenades[view.grenade_count], grenade)
                view.grenade_count += 1
                view.squares[grenade.square].contents |= DANGER
