"""The combat move: the team settles together who attacks whom, and who dodges.

A plan is scored by playing the round out in order of initiative, with each fighter's chance of still being alive.
"""

from collections.abc import Sequence
from typing import Any

from kq_agents.killquest import weights
from kq_agents.killquest.forecast import enemies_about
from kq_agents.killquest.march import CAMPING, CAUTION, Goal
from kq_agents.killquest.matchups import (
    pace_of_attack,
    stature,
)
from kq_agents.killquest.options import EXTRA, HARM, STANCES, Actor, list_options
from kq_agents.killquest.reals import Reals, reals
from kq_agents.killquest.targeting import expect_attack
from kq_env.arena.state import ALIVE, MAX_FIGHTERS, NOBODY, has_bit, seats
from kq_env.native import Ints, Record, count_bits, lowest_bit, many, rule, scratch, span
from kq_env.rulesets.killquest.state import FLAT, UPRIGHT, World

RETHINKS = 3


class Round(Record):
    count: int = span(0, MAX_FIGHTERS)
    order: Ints = span(0, MAX_FIGHTERS - 1, MAX_FIGHTERS)  # of those in the fight, quickest first
    paces: Ints = span(-1000, 1000, MAX_FIGHTERS)  # likewise
    stances: Ints = span(UPRIGHT, FLAT, MAX_FIGHTERS)
    stakes: Reals = reals(MAX_FIGHTERS)  # what each one's life is worth to the team: an enemy's is less than nothing
    alive: Reals = reals(MAX_FIGHTERS)
    trial: Reals = reals(MAX_FIGHTERS)
    acts: Reals = reals(MAX_FIGHTERS)
    actors: Sequence[Actor] = many(Actor, MAX_FIGHTERS)


@rule
def _join(view: World, fight: Round, seat: int, stake: float) -> None:
    place, pace = fight.count + 0, pace_of_attack(view, view.fighters[seat])
    fight.count += 1
    while place and fight.paces[place - 1] < pace:
        fight.order[place], fight.paces[place] = fight.order[place - 1], fight.paces[place - 1]
        place -= 1
    fight.order[place], fight.paces[place], fight.stakes[seat] = seat, pace, stake


@rule
def _attack(fight: Round, seat: int, acts: float, alive: Reals) -> float:
    """Play one fighter's turn, which it lives to take with a chance of `acts`. Returns any extra worth."""
    actor = fight.actors[seat]
    targets = actor.targets + 0
    while targets:
        target = lowest_bit(targets)
        targets &= targets - 1
        alive[target] *= 1 - acts * actor.threats[target * STANCES + fight.stances[target]]
    if actor.count == 0:
        return 0.0
    option = actor.options[actor.chosen]
    if option.target != NOBODY:
        alive[option.target] *= 1 - acts * option.gains[HARM]
    return acts * option.gains[EXTRA]


@rule
def _outcome(fight: Round) -> float:
    """What the round is worth as now planned. Of those who tie for initiative, each meets half of the others' fire."""
    worth, start = 0.0, 0
    for place in range(fight.count):
        fight.alive[fight.order[place]] = 1.0
    while start < fight.count:
        end = start + 1
        while end < fight.count and fight.paces[end] == fight.paces[start]:
            end += 1
        for place in range(start, end):
            fight.trial[fight.order[place]] = 1.0
        for place in range(start, end if end > start + 1 else start):
            _attack(fight, fight.order[place], fight.alive[fight.order[place]], fight.trial)
        for place in range(start, end):
            seat = fight.order[place]
            fight.acts[seat] = fight.alive[seat] * (1 + fight.trial[seat]) / 2
        for place in range(start, end):
            worth += _attack(fight, fight.order[place], fight.acts[fight.order[place]], fight.alive)
        start = end
    for place in range(fight.count):
        worth += fight.stakes[fight.order[place]] * fight.alive[fight.order[place]]
    return worth


@rule
def _choose(fight: Round, me: int, option: int) -> None:
    fight.actors[me].chosen, fight.stances[me] = option, fight.actors[me].options[option].stance


@rule
def _rethink(fight: Round, me: int, worth: float) -> float:
    """Give one fighter its best option, the others' being as they are, and return what the plan is then worth."""
    actor = fight.actors[me]
    best = held = actor.chosen + 0
    for option in range(actor.count):
        if option != held:
            _choose(fight, me, option)
            outcome = _outcome(fight)
            best, worth = (option, outcome) if outcome > worth + 1e-9 else (best, worth)
    _choose(fight, me, best)
    return worth


@rule
def choose_combat_moves(view: World, goal: Goal, team: int, declared: Any) -> None:
    """Declare a combat move for each fighter whose bit is set in `team`. All begin by dodging, and think again."""
    fight, caution, camping = scratch(Round), goal.temper[CAUTION], goal.temper[CAMPING]
    fight.count, fighting = 0, enemies_about(view, team, camping) != 0
    for seat in range(seats(view)):
        actor, fighter = fight.actors[seat], view.fighters[seat]
        fight.trial[seat], actor.targets, actor.count = 1.0, 0, 0
        if has_bit(team, seat):
            list_options(view, seat, actor, camping, fighting)
            _choose(fight, seat, 0)
            _join(view, fight, seat, caution * weights.COMBAT_CAUTION * stature(fighter))
        elif has_bit(view.visible, seat) and fighter.status == ALIVE:
            expect_attack(view, seat, actor, team)
            _join(view, fight, seat, -stature(fighter))
    worth = _outcome(fight)
    for _ in range(min(RETHINKS, count_bits(team)) if view.visible else 1):
        before = worth
        for place in range(fight.count):
            if has_bit(team, fight.order[place]):
                worth = _rethink(fight, fight.order[place], worth)
        if worth == before:
            break
    for me in range(view.first[view.team], view.first[view.team + 1]):
        if has_bit(team, me):
            declared[me - view.first[view.team]] = fight.actors[me].options[fight.actors[me].chosen].action
