"""Which actions deserve a trial, and how well a sampled game has gone."""

from collections.abc import Sequence
from typing import Any

from kq_env.arena import hooks
from kq_env.arena.actions import WAIT, next_rated
from kq_env.arena.dice import Dice, below, seed_dice
from kq_env.arena.state import ALIVE, MAX_ACTIONS, Game, World, has_bit, seats
from kq_env.native import Ints, Record, rule, scratch, span

FRESH = 1  # rounds for which an enemy who has slipped from sight still matters
BODY = 0.4  # the share of a fighter's value that it keeps until it falls, as the wounded still hit back
BY_LOT = 4  # one in this many of a shortlist is drawn by lot
_FINE = 10_000


class Shortlist(Record):
    of: Ints = span(-(2**31), 2**31 - 1, MAX_ACTIONS)


@rule
def in_contact(view: World) -> bool:
    for seat in range(seats(view)):
        other = view.fighters[seat]
        fresh = has_bit(view.visible, seat) or view.round - view.last_seen[seat] <= FRESH
        if other.team != view.team and other.status == ALIVE and fresh:
            return True
    return False


@rule
def _shortlist(view: World, me: int, dice: Dice, out: Any) -> int:
    """After `out[0]`, list other legal actions, and count the lot.

    Most are taken by worth, and some by lot so that what the ruleset's estimate overlooks gets its chance. Unrated
    actions are left out, as hundreds of throws at squares would crowd everything else out of the lot.
    """
    choices, promise = view.choices[me], scratch(Shortlist)
    listed, others = scratch(Shortlist), 0
    action = WAIT
    while True:
        if action != out[0]:
            worth = min(max(hooks.worth(view, me, action), -100.0), 100.0)
            listed.of[others], promise.of[others] = action, int(worth * _FINE) * 64 + below(dice, 64)
            others += 1
        action = next_rated(choices, action)
        if action == WAIT:
            break
    count = 1
    while others and count < len(out):
        pick = below(dice, others)
        if count % BY_LOT:
            for index in range(others):
                pick = index if promise.of[index] > promise.of[pick] else pick
        out[count] = listed.of[pick]
        count, others = count + 1, others - 1
        listed.of[pick], promise.of[pick] = listed.of[others], promise.of[others]
    return count


def shortlist_all(views: Sequence[World], shortlists: Any, counts: Any) -> None:
    """Fill [games, fighters, places] with actions to try, after the usual one. Out of contact nothing is at stake."""
    dice = scratch(Dice)
    for index in range(len(views)):
        view = views[index]
        if in_contact(view):
            seed_dice(dice, view.luck, view.round * 4 + view.step)
            for column in range(counts.shape[1]):
                me = view.first[view.team] + column
                if view.fighters[me].status == ALIVE:
                    counts[index, column] = _shortlist(view, me, dice, shortlists[index, column])


@rule
def _lead(game: Game, team: int) -> float:
    """The team's strength less its enemies', in fighters."""
    world, lead = game.world, 0.0
    for seat in range(seats(world)):
        fighter = world.fighters[seat]
        if fighter.status == ALIVE:
            strength = BODY + (1 - BODY) * hooks.vigour(world, seat)
            lead += strength if fighter.team == team else -strength / (world.teams - 1)
    if game.outcome >= 0:
        lead += 1.0 if game.outcome == team else -1.0
    return lead


def evaluate_all(games: Sequence[Game], team: int, step: int, values: Any) -> None:
    """Add each game's standing to its value, and set its dice for the next step.

    Copies of one sampled game get the same dice at every step, however many each has rolled so far.
    """
    for index in range(len(games)):
        game = games[index]
        values[index] += _lead(game, team)
        seed_dice(game.dice, game.seed, step)
