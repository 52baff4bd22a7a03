"""Damage, death, stun and healing."""

from kq_env.arena.dice import die, roll
from kq_env.arena.events import tell
from kq_env.arena.knowledge import remove
from kq_env.arena.state import ALIVE, DEAD, NOBODY
from kq_env.arena.tallies import harm
from kq_env.native import rule, wipe
from kq_env.rulesets.killquest import events
from kq_env.rulesets.killquest.gear.carrying import take_stock
from kq_env.rulesets.killquest.gear.loot import lay_down
from kq_env.rulesets.killquest.state import MAX_HP, Fighter, Game, World
from kq_env.rulesets.killquest.stats import set_pace
from kq_env.rulesets.killquest.tables import ITEMS


@rule
def roll_dice_of(game: Game, kind: int) -> int:
    """CORE-7: the first factor of an item's damage."""
    return roll(game.dice, ITEMS[kind].dice, ITEMS[kind].sides) + ITEMS[kind].plus


@rule
def roll_multiplier_of(game: Game, kind: int) -> int:
    """CORE-7: the second."""
    return roll(game.dice, ITEMS[kind].times_dice, ITEMS[kind].times_sides) + ITEMS[kind].times_plus


@rule
def through_armour(game: Game, armoured: bool, multiplier: int) -> int:
    """GEAR-1: armour takes d2 off the multiplier of a bullet, blast or booby trap."""
    return max(0, multiplier - die(game.dice, 2)) if armoured else multiplier


@rule
def roll_stun(game: Game) -> int:
    """Every source of stun does d6 x d6."""
    return die(game.dice, 6) * die(game.dice, 6)


@rule
def wound(fighter: Fighter, damage: int) -> None:
    """Take off hit points. `settle` must follow, once the rest of the volley has been told."""
    if damage > 0:
        fighter.hp = max(0, fighter.hp - damage)
        fighter.wounds = min(MAX_HP, fighter.wounds + 1)


@rule
def inflict(game: Game, me: int, damage: int, culprit: int) -> None:
    """A `wound` that is someone's doing, or NOBODY's."""
    harm(game, me, culprit, min(damage, game.world.fighters[me].hp))
    wound(game.world.fighters[me], damage)


@rule
def settle(game: Game, me: int) -> None:
    """CORE-8: a fighter with no hit points is dead, and its gear lies where it fell."""
    fighter = game.world.fighters[me]
    if fighter.status == ALIVE and fighter.hp == 0:
        for index in range(fighter.kit.count):
            lay_down(game, fighter.kit.items[index], fighter.square, me)
        wipe(fighter.kit)
        take_stock(fighter)
        remove(game, me, DEAD)


@rule
def hurt(game: Game, me: int, damage: int, cause: int) -> None:
    hurt_by(game, me, damage, cause, NOBODY)


@rule
def hurt_by(game: Game, me: int, damage: int, cause: int, culprit: int) -> None:
    tell(game, events.HURT, me, damage, cause, 0, 0)
    inflict(game, me, damage, culprit)
    settle(game, me)


@rule
def kill(game: Game, me: int) -> None:
    kill_by(game, me, NOBODY)


@rule
def kill_by(game: Game, me: int, culprit: int) -> None:
    harm(game, me, culprit, game.world.fighters[me].hp)
    game.world.fighters[me].hp = 0
    settle(game, me)


@rule
def heal(fighter: Fighter, hp: int) -> int:
    """CORE-8: healing stops at the maximum. It also mends what tacks did (MAP-18)."""
    gained = min(hp, fighter.max_hp - fighter.hp)
    fighter.hp += gained
    fighter.limp = max(0, fighter.limp - gained)
    if fighter.hp == fighter.max_hp:
        fighter.wounds = fighter.limp = 0
    set_pace(fighter)
    return gained


@rule
def reels(game: Game, me: int, stun: int) -> bool:
    """CORE-9: stun takes no hit points, and tells only if one dose comes to half of CON."""
    telling = 2 * stun >= game.world.fighters[me].con
    tell(game, events.STUNNED, me, stun, telling, 0, 0)
    return telling


@rule
def stun(game: Game, me: int, amount: int) -> None:
    if game.world.fighters[me].status == ALIVE and reels(game, me, amount):
        lose_turn(game.world.fighters[me])


@rule
def lose_turn(fighter: Fighter) -> None:
    """CORE-10: void the next move and the next combat move still to be played. Lost turns do not add up."""
    fighter.lost_move = True
    if fighter.acted:
        fighter.lose_next_act = True
    else:
        fighter.lost_act = True


@rule
def is_helpless(fighter: Fighter) -> bool:
    """CORE-10, MAP-16: whether it has no combat move this round, and so no defence from moving either."""
    return fighter.lost_act | (fighter.slimed > 0)


@rule
def scorch(game: Game, me: int) -> None:
    """HOUSE-1."""
    hurt(game, me, roll(game.dice, 3, 6), events.CLOSING_FIRE)


@rule
def vigour(world: World, me: int) -> float:
    """Half is for being alive at all, since wounds carry no penalty."""
    return 0.5 + 0.5 * world.fighters[me].hp / max(1, world.fighters[me].max_hp)
