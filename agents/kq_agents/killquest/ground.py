"""The worth of standing on a square."""

from kq_agents.killquest import errands, harm, march, weights
from kq_agents.killquest.explosives import grenade_harm
from kq_agents.killquest.march import CAUTION, COHESION, WARINESS, Goal
from kq_agents.killquest.objectives import post_worth
from kq_agents.killquest.reals import Reals, reals
from kq_agents.scripted.navigation import is_doomed
from kq_env.arena.board import marked
from kq_env.arena.fire import ring_of, rounds_until_fire
from kq_env.arena.grid import NOWHERE, NOXIOUS, SQUARES, VISITED, distance
from kq_env.arena.sight import clear_line
from kq_env.arena.state import MAX_FIGHTERS
from kq_env.native import Ints, Record, flag, rule, span
from kq_env.rulesets.killquest.gear import items
from kq_env.rulesets.killquest.state import Fighter, World

APART = 6  # squares: a teammate is no less use for being farther off than this


class Footing(Record):
    """What a fighter knows as it picks a square."""

    fighting: bool = flag()  # enemies are about
    life: Reals = reals(1)  # what its own is worth, in kills
    squares: Ints = span(0, SQUARES - 1, MAX_FIGHTERS)  # where each teammate is going; NOWHERE until it has chosen


@rule
def _peril(view: World, fighter: Fighter, square: int) -> float:
    """The harm of ending the round on a square: fire, gas and live grenades."""
    peril = weights.GRENADE_FRIGHT * grenade_harm(view, fighter, square) if view.grenade_count else 0.0
    if view.fire_round and rounds_until_fire(view, square) == 0:
        peril += harm.dice_harm(3, 0, fighter) - weights.FIRE_FRIGHT * ring_of(view, square)
    elif view.fire_round and is_doomed(view, square):
        peril += weights.FIRE_FRIGHT
    return peril + weights.GAS_FRIGHT * (marked(view, square, NOXIOUS) and not fighter.masked)


@rule
def _isolation(view: World, footing: Footing, me: int, square: int) -> float:
    """From 0 to 1: how far a square is from the nearest few teammates who have chosen theirs."""
    choices, total, count = view.choices[me], 0.0, 0
    for slot in range(choices.friend_count):
        other = footing.squares[choices.friends[slot]]
        if other != NOWHERE and not march.is_stuck(view.fighters[choices.friends[slot]]):
            squares = distance(square, other)
            if squares:
                screened = squares < APART and not clear_line(view, square, other)
                total += min(APART, squares + weights.NEXT_SQUARE + weights.OUT_OF_SIGHT * screened)
            count += 1
    return total / (APART * max(1, count))


@rule
def standing_worth(view: World, footing: Footing, goal: Goal, me: int, square: int, steps: int) -> float:
    """What it is worth, in kills, to end a move of so many steps on a square: all but the fighting there."""
    fighter = view.fighters[me]
    worth = post_worth(view, goal, fighter.square, square) - footing.life[0] * _peril(view, fighter, square)
    if footing.fighting:
        eagerness = weights.EAGERNESS if items.is_gun(fighter.weapon) else weights.BRAWLERS_EAGERNESS
        worth += weights.HASTE * steps - eagerness * goal.steps[square] / goal.temper[CAUTION]
        return worth - weights.COMPANY * _isolation(view, footing, me, square)
    blind = steps > fighter.walk and not marked(view, square, VISITED)
    worth += weights.MARCHING_HASTE * steps - weights.RUNNING_BLIND * blind * goal.temper[WARINESS]
    worth += errands.lure(view, fighter, square) - march.STRIDE_WORTH * goal.steps[square]
    return worth - goal.temper[COHESION] * _isolation(view, footing, me, square)
