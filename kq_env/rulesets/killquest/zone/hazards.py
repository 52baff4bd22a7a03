"""What the floor does to whoever steps on it."""

from kq_env.arena.dice import die, roll
from kq_env.arena.knowledge import look
from kq_env.native import rule
from kq_env.rulesets.killquest import events
from kq_env.rulesets.killquest.fighting import wounds
from kq_env.rulesets.killquest.state import ACROBAT, PIT, SLIME, TACKS, TRAP, TRIPWIRE, WALL_HEIGHT, WHIRLPOOL, Game
from kq_env.rulesets.killquest.stats import attempt, set_pace
from kq_env.rulesets.killquest.zone.perception import clear_floor, give_away, knows_floor
from kq_env.rulesets.killquest.zone.slime import mire
from kq_env.rulesets.killquest.zone.whirlpools import SKIRT_NEED, whirl

PIT_NEED = 10
SOFT_LANDING_NEED = 12


@rule
def tread(game: Game, me: int, stopping: bool) -> bool:
    """Enter a square's floor, meaning to stop there or not. Returns whether the move can go on."""
    fighter = game.world.fighters[me]
    floor = game.world.squares[fighter.square].floor
    known = knows_floor(game, fighter.team, fighter.square)
    look(game)  # what follows is known only to those who see this square
    if floor == TRAP or floor == TRIPWIRE:
        if not known:  # MAP-9: a known trap is stepped over
            clear_floor(game, fighter.square)
            spring_trap(game, me)
    elif floor == TACKS:
        if fighter.ran or not known:
            _step_on_tacks(game, me)
    elif floor == PIT:
        if not (known and attempt(game, me, events.PASS_PIT, max(fighter.dex, leap(game, me)), PIT_NEED)):
            _fall_into_pit(game, me)
            return False
    elif floor == SLIME:
        give_away(game, me)
        mire(game, me)
        return False
    elif floor == WHIRLPOOL and (stopping or not known or not attempt(game, me, events.SKIRT, fighter.dex, SKIRT_NEED)):
        give_away(game, me)
        whirl(game, me)
        return False
    return fighter.hp > 0


@rule
def spring_trap(game: Game, me: int) -> None:
    """MAP-9: d6 x d6, less armour."""
    dice, armoured = die(game.dice, 6), game.world.fighters[me].armoured
    wounds.hurt(game, me, dice * wounds.through_armour(game, armoured, die(game.dice, 6)), events.BOOBY_TRAP)


@rule
def _step_on_tacks(game: Game, me: int) -> None:
    """MAP-18: d6 damage, and a square off both rates until as much is healed."""
    fighter, damage = game.world.fighters[me], die(game.dice, 6)
    give_away(game, me)
    fighter.limp = max(fighter.limp, damage)
    set_pace(fighter)
    wounds.hurt(game, me, damage, events.TACKS)


@rule
def leap(game: Game, me: int) -> int:
    """MAP-14: the score for jumping a pit. Skirting it uses DEX, and a fighter tries whichever is better."""
    return game.world.fighters[me].strength - game.world.fighters[me].siz // 4


@rule
def _fall_into_pit(game: Game, me: int) -> None:
    """MAP-14."""
    fighter = game.world.fighters[me]
    give_away(game, me)
    land(game, me, roll(game.dice, fighter.siz // 2, 6))
    fighter.height, game.stirred = -WALL_HEIGHT, True


@rule
def land(game: Game, me: int, damage: int) -> None:
    """SKILL-13: an Acrobat may halve the damage of any fall."""
    fighter = game.world.fighters[me]
    if fighter.skills[ACROBAT] and attempt(game, me, events.LAND, fighter.dex, SOFT_LANDING_NEED):
        damage //= 2
    wounds.hurt(game, me, damage, events.FALL)
