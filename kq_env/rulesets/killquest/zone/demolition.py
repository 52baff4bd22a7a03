"""MAP-4: attacks on the Kill Zone itself."""

from kq_env.arena.board import edge
from kq_env.arena.events import tell
from kq_env.arena.grid import DOOR, beside, distance
from kq_env.arena.sight import in_view
from kq_env.native import rule
from kq_env.rulesets.killquest import actions, events
from kq_env.rulesets.killquest.fighting.defence import PER_EXTRA_SHOT, is_sheltered, square_defence
from kq_env.rulesets.killquest.fighting.melee import blow_damage, melee_weapon
from kq_env.rulesets.killquest.fighting.shooting import JAM, bullet_damage, pull_trigger, roll_burst
from kq_env.rulesets.killquest.gear import items
from kq_env.rulesets.killquest.gear.carrying import attack_with, can_fire, take_stock
from kq_env.rulesets.killquest.state import SLIME, TRIPWIRE, Fighter, Game, World
from kq_env.rulesets.killquest.tables import ITEMS
from kq_env.rulesets.killquest.zone import objects
from kq_env.rulesets.killquest.zone.illusions import dispel
from kq_env.rulesets.killquest.zone.slime import strike_slime_at


@rule
def would_shoot(world: World, fighter: Fighter) -> bool:
    """Whether an attack on an object is made with a gun. Otherwise it is a blow."""
    loaded = items.is_gun(fighter.weapon) and can_fire(fighter, fighter.kit.items[fighter.main])
    return loaded and not fighter.unready and not is_sheltered(world, fighter.square)


@rule
def _batter(game: Game, me: int, thing: int, squares: int, most: int) -> int:
    """The damage of a volley, or of one blow, which cannot miss."""
    fighter = game.world.fighters[me]
    if would_shoot(game.world, fighter):
        return _volley(game, me, thing, squares, most, True)
    kind = melee_weapon(fighter)
    damage = blow_damage(game, fighter, items.NOTHING if kind == items.TASER or fighter.unready else kind)
    tell(game, events.BATTERED, me, thing, 0, 0, 0)
    tell(game, events.DENTED, me, damage, 0, 0, 0)
    return damage


@rule
def _volley(game: Game, me: int, thing: int, squares: int, most: int, in_sight: bool) -> int:
    """The damage of a burst, or of at most `most` single shots. RND-4: they are fired even if the line has closed."""
    fighter = game.world.fighters[me]
    gun, defence, total = fighter.kit.items[fighter.main], square_defence(squares, True), 0
    shots = min(most, gun.amount, ITEMS[gun.kind].shots)
    if shots:
        defence += PER_EXTRA_SHOT * (shots - 1)
    else:
        shots = roll_burst(game, gun)
    tell(game, events.BATTERED, me, thing, shots, 0, 0)
    for _ in range(shots):
        attack, rolled = attack_with(fighter, gun), pull_trigger(game, me, gun)
        if rolled == JAM:
            break
        if not in_sight:
            tell(game, events.WASTED, me, 0, 0, 0, 0)
            continue
        damage = bullet_damage(game, gun, False) if attack + rolled > defence else events.MISS
        tell(game, events.ROLLED, me, attack, rolled, defence, damage)
        total += max(0, damage)
    take_stock(fighter)
    return total


@rule
def attack_wall(game: Game, me: int, side: int) -> None:
    fighter = game.world.fighters[me]
    thing = events.A_DOOR if edge(game.world, fighter.square, side) == DOOR else events.A_WALL
    objects.damage_edge(game, fighter.square, side, _batter(game, me, thing, 0, actions.MAX_SHOTS))
    dispel(game, 1 << fighter.team, fighter.square, side)


@rule
def attack_lock(game: Game, me: int, side: int) -> None:
    damage = _batter(game, me, events.A_LOCK, 0, actions.MAX_SHOTS)
    objects.damage_lock(game, game.world.fighters[me].square, side, damage)


@rule
def attack_floor(game: Game, me: int, bearing: int, most: int) -> None:
    """A safe, slime or a tripwire, in the fighter's own square or next to it."""
    fighter = game.world.fighters[me]
    square = fighter.square if bearing == actions.HERE else beside(fighter.square, bearing)
    floor = game.views[fighter.team].squares[square].floor
    thing = events.SOME_SLIME if floor == SLIME else events.A_TRIPWIRE if floor == TRIPWIRE else events.A_SAFE
    damage = _batter(game, me, thing, 0 if bearing == actions.HERE else 1, most)
    if game.world.squares[square].floor == SLIME and damage > 0:
        strike_slime_at(game, square)
    objects.damage_floor(game, square, damage)


@rule
def _shoot_from_afar(game: Game, me: int, thing: int, most: int) -> int:
    """MAP-20: at the square that was settled at the reveal."""
    fighter, goal = game.world.fighters[me], game.goals[me]
    in_sight = in_view(game, fighter.team, fighter.square, goal)
    return _volley(game, me, thing, distance(fighter.square, goal), most, in_sight)


@rule
def shoot_distant_lock(game: Game, me: int, side: int) -> None:
    objects.damage_lock(game, game.goals[me], side, _shoot_from_afar(game, me, events.A_LOCK, actions.MAX_SHOTS))


@rule
def shoot_distant_safe(game: Game, me: int, most: int) -> None:
    objects.damage_floor(game, game.goals[me], _shoot_from_afar(game, me, events.A_SAFE, most))
