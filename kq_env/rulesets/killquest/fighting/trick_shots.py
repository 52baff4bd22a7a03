"""Bouncing a bullet round corners."""

from kq_env.arena.dice import below
from kq_env.arena.events import tell, tell_of
from kq_env.arena.grid import beside
from kq_env.arena.paths import FAR, Flood, downhill, flood_from
from kq_env.arena.state import ALIVE, NOBODY, seats
from kq_env.native import rule, scratch
from kq_env.rulesets.killquest import events
from kq_env.rulesets.killquest.fighting.defence import is_sheltered
from kq_env.rulesets.killquest.fighting.shooting import Volley, close_volley, fire_gun, open_volley, strike_home
from kq_env.rulesets.killquest.fighting.wounds import inflict
from kq_env.rulesets.killquest.state import TRICK_SHOOTING, Game, World
from kq_env.rulesets.killquest.stats import attempt, is_lucky
from kq_env.rulesets.killquest.tables import ITEMS

BANK_NEED, PER_RICOCHET = 12, 2


@rule
def ricochets(world: World, flood: Flood, square: int) -> int:
    """SKILL-8: one for each bend in the path back to a flood's source, and never fewer than one."""
    fewest = FAR
    for first in range(4):
        here, heading, bends = square, downhill(world, flood, square, first), 0
        while 0 < flood.steps[here] < FAR:
            side = downhill(world, flood, here, heading)
            bends += side != heading
            here, heading = beside(here, side), side
        fewest = min(fewest, bends)
    return max(1, fewest)


@rule
def trick_shot(game: Game, me: int, other: int) -> None:
    """SKILL-8: passing the test opens the line, and an ordinary shot follows it."""
    world = game.world
    shooter, target = world.fighters[me], world.fighters[other]
    gun, flood, volley = shooter.kit.items[shooter.main], scratch(Flood), scratch(Volley)
    flood_from(world, flood, shooter.square, ITEMS[gun.kind].range)
    need = BANK_NEED + PER_RICOCHET * ricochets(world, flood, target.square)
    if attempt(game, me, events.BANK, shooter.dex + shooter.skills[TRICK_SHOOTING], need):
        open_volley(game, volley, me, other, flood.steps[target.square])
        fire_gun(game, volley, gun, 1, not is_sheltered(world, target.square))
    else:
        gun.amount -= 1
        tell_of(game, events.FIRED, me, other, gun.kind, 1, events.SINGLY, 0)
        tell_of(game, events.WASTED, me, other, 0, 0, 0, 0)
        victim = _unluckiest(game, flood)
        open_volley(game, volley, me, me if victim == NOBODY else victim, 0)
        if victim != NOBODY:
            damage = strike_home(game, volley, gun)
            tell(game, events.HURT, victim, damage, events.RICOCHET, 0, 0)
            inflict(game, victim, damage, me)
    close_volley(game, volley)


@rule
def _unluckiest(game: Game, flood: Flood) -> int:
    """SKILL-9: all in range save on 3d6, friends and shooter too. Of those who fail, the least lucky is hit."""
    world = game.world
    victim, tied = NOBODY, 0
    for seat in range(seats(world)):
        fighter = world.fighters[seat]
        exposed = fighter.status == ALIVE and flood.steps[fighter.square] != FAR
        if exposed and not is_sheltered(world, fighter.square) and not is_lucky(game, seat, 3):
            if victim == NOBODY or fighter.luck < world.fighters[victim].luck:
                victim, tied = seat, 1
            elif fighter.luck == world.fighters[victim].luck:
                tied += 1
                victim = seat if below(game.dice, tied) == 0 else victim
    return victim
