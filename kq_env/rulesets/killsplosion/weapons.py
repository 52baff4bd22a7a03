"""Choosing a weapon, running out of ammunition, and finding more."""

from kq_env.arena.board import marked, random_square
from kq_env.arena.dice import below
from kq_env.arena.events import tell
from kq_env.arena.grid import INSIDE, LOOT, PRIZE, distance, square_at
from kq_env.arena.knowledge import announce, publish
from kq_env.arena.state import DEAD, NOBODY, seats
from kq_env.native import lowest_bit, rule
from kq_env.rulesets.killsplosion.events import ARMED, EMPTIED, LOOTED, WASTED
from kq_env.rulesets.killsplosion.state import ANY_RARE, Fighter, Game, Setup, World
from kq_env.rulesets.killsplosion.tables import (
    CLUB,
    GUNS,
    LONGEST_REACH,
    MAX_LOOSE_GUNS,
    NO_WEAPON,
    PISTOL,
    QUIET_ROUNDS,
    RARE,
    REACHING,
    WEAPONS,
)
from kq_env.rulesets.killsplosion.wounds import arm_penalty, defence

TRIES = 100  # to find a bare square for a gun; a tiny map may have none


@rule
def hit_bonus(killer: Fighter, weapon: int) -> int:
    """KS-H2: Senses for a gun, and Strength for anything else."""
    return (killer.senses if WEAPONS[weapon].gun else killer.strength) + WEAPONS[weapon].to_hit - arm_penalty(killer)


@rule
def damage_bonus(killer: Fighter, weapon: int) -> int:
    """KS-H3: melee adds Strength."""
    return WEAPONS[weapon].plus + (0 if WEAPONS[weapon].gun else killer.strength)


@rule
def hitting_faces(killer: Fighter, target: Fighter, weapon: int, modifier: int) -> int:
    """How many of the d20's faces hit."""
    return max(0, min(20, 21 + hit_bonus(killer, weapon) + modifier - defence(target)))


@rule
def mean_damage(killer: Fighter, weapon: int) -> float:
    return 3.5 * WEAPONS[weapon].dice + damage_bonus(killer, weapon)


@rule
def usable(killer: Fighter, apart: int) -> int:
    """A bit for each loaded weapon that can be used at a distance."""
    return killer.weapons & ~killer.empty & int(REACHING[min(apart, LONGEST_REACH + 1)])


@rule
def best_weapon(killer: Fighter, target: Fighter) -> int:
    """KS-H3: the usable weapon that does most damage on average, misses included; or NO_WEAPON."""
    weapons = usable(killer, distance(killer.square, target.square))
    best, most = NO_WEAPON, -1.0
    while weapons:
        weapon = lowest_bit(weapons)
        weapons &= weapons - 1
        average = hitting_faces(killer, target, weapon, 0) * mean_damage(killer, weapon)
        if average > most:
            best, most = weapon, average
    return best


@rule
def longest_reach(killer: Fighter) -> int:
    guns, reach = killer.weapons & ~killer.empty & GUNS, 1
    while guns:
        reach = max(reach, WEAPONS[lowest_bit(guns)].reach)
        guns &= guns - 1
    return reach


@rule
def _best_gun(killer: Fighter) -> int:
    """The gun of most damage, loaded or not; CLUB if there is none."""
    guns, best = killer.weapons & GUNS, CLUB
    while guns:
        gun = lowest_bit(guns)
        guns &= guns - 1
        if mean_damage(killer, gun) > mean_damage(killer, best):
            best = gun
    return best


@rule
def count_quiet_round(game: Game, me: int) -> None:
    """KS-23, KS-H6: a battle ends with the third quiet round, and the guns fired in it are then empty."""
    killer = game.world.fighters[me]
    killer.quiet = 0 if killer.sees else min(killer.quiet + 1, QUIET_ROUNDS)
    if killer.quiet == QUIET_ROUNDS and killer.fired:
        killer.empty, killer.fired = killer.empty | killer.fired, 0
        tell(game, EMPTIED, me, 0, 0, 0, 0)  # sight is mutual, so no enemy is there to learn of it


@rule
def lay_out_guns(game: Game, setup: Setup) -> None:
    """KS-25, KS-H7: the scenario's first gun lies mid-map and any others at random, and everyone knows where."""
    world = game.world
    square = square_at(world.width // 2, world.height // 2)
    for index in range(MAX_LOOSE_GUNS):
        gun, laid = setup.guns[index] + 0, 0
        for _ in range(TRIES if gun else 0):
            if marked(world, square, INSIDE) and world.squares[square].floor == 0:
                world.squares[square].floor = RARE[below(game.dice, len(RARE))] if gun == ANY_RARE else gun
                world.squares[square].contents |= PRIZE
                publish(game, square)
                laid = square
                break
            square = random_square(world, game.dice)
        world.gun_squares[index] = laid
        for team in range(world.teams):
            game.views[team].gun_squares[index] = laid


@rule
def has_loot(world: World, square: int) -> bool:
    return world.squares[square].contents & (LOOT | PRIZE) != 0


@rule
def _unlooted_corpse(world: World, square: int) -> int:
    for seat in range(seats(world)):
        body = world.fighters[seat]
        if body.status == DEAD and body.square == square and not body.looted:
            return seat
    return NOBODY


@rule
def _take(game: Game, me: int, gun: int) -> None:
    killer = game.world.fighters[me]
    killer.weapons |= 1 << gun
    killer.empty &= ~(1 << gun)
    tell(game, ARMED, me, gun, 0, 0, 0)


@rule
def loot(game: Game, me: int) -> None:
    """KS-24, KS-H6: take the gun on this square or, failing that, search one corpse."""
    world = game.world
    square = world.fighters[me].square
    here, corpse = world.squares[square], _unlooted_corpse(world, square)
    if here.floor != 0:
        _take(game, me, here.floor)
        here.floor, here.contents = 0, here.contents & ~PRIZE
    elif corpse != NOBODY:
        _search(game, me, world.fighters[corpse])
    else:
        tell(game, WASTED, me, 0, 0, 0, 0)
    if _unlooted_corpse(world, square) == NOBODY:
        here.contents &= ~LOOT
    announce(game, square)


@rule
def _search(game: Game, me: int, corpse: Fighter) -> None:
    """KS-24: every corpse has ammunition and a loaded gun, if only a pistol. KS-H6: a better gun is taken."""
    killer, gun = game.world.fighters[me], max(PISTOL, _best_gun(corpse))
    corpse.looted = True
    killer.empty = killer.fired = 0
    tell(game, LOOTED, me, 0, 0, 0, 0)
    if mean_damage(killer, gun) > mean_damage(killer, _best_gun(killer)):
        _take(game, me, gun)
