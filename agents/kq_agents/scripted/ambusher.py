"""`ambusher`: hide together round a corner or inside a doorway, wait, and spring on whoever comes near."""

from collections.abc import Sequence
from typing import Any

from kq_agents.scripted.base import Scripted
from kq_agents.scripted.hunter import best_action, hunt
from kq_agents.scripted.navigation import approach, is_doomed, measure, peril
from kq_env.arena.actions import WAIT, is_legal
from kq_env.arena.board import blocked, marked
from kq_env.arena.dice import Dice, below, seed_dice
from kq_env.arena.fire import ring_of
from kq_env.arena.grid import HAZARD, NOWHERE, RADIUS, beside, distance, opposite
from kq_env.arena.paths import Flood, add_source, drain, flood_from, move_to
from kq_env.arena.sight import clear_line
from kq_env.arena.state import ALIVE, MOVES, NOBODY, World, has_bit, seats
from kq_env.native import rule, scratch

REACH = 5  # squares: an enemy in sight and this near springs the trap
WATCH_ROUNDS = 7  # at one post
PROWL_ROUNDS = 3  # between one post and the next
LAST_CALL = 4  # rounds before the fire is lit; from then on the team hunts
SEARCH = 10  # steps from the leader, for a post
WHIM = 5  # steps that chance may add to a post's cost, so that the choice cannot be learned by heart


@rule
def is_sprung(view: World) -> bool:
    """Whether an enemy is near the team, and either in sight or only just out of it."""
    for seat in range(seats(view)):
        enemy = view.fighters[seat]
        fresh = has_bit(view.visible, seat) or view.round - view.last_seen[seat] <= 1
        if enemy.team != view.team and enemy.status == ALIVE and fresh:
            for me in range(view.first[view.team], view.first[view.team + 1]):
                fighter = view.fighters[me]
                if fighter.status == ALIVE and distance(fighter.square, enemy.square) <= REACH:
                    return True
    return False


@rule
def is_restless(view: World) -> bool:
    """Two teams that only waited would never meet, and the fire would decide."""
    late = view.fire_round != 0 and view.round >= view.fire_round - LAST_CALL
    return late or (view.round - 1) % (WATCH_ROUNDS + PROWL_ROUNDS) >= WATCH_ROUNDS


@rule
def blind_ways(view: World, square: int, side: int) -> int:
    """Of the two ways that pass the mouth on one side of a square, how many a wall hides the square from."""
    if blocked(view, square, side):
        return 0
    ways = 0
    for turn in range(1, 4, 2):
        along = (side + turn) & 3
        screened = blocked(view, square, along) or blocked(view, beside(square, along), side)
        ways += screened and not blocked(view, beside(square, side), along)
    return ways


@rule
def _is_sound(view: World, square: int) -> bool:
    return not marked(view, square, HAZARD) and not is_doomed(view, square)


@rule
def choose_post(view: World, leader: int, near: Flood) -> int:
    """A square near the leader with a blind mouth, times 4, plus the mouth's side; NOBODY if there is none.

    Walking to the cheapest post makes it cheaper than any other, so the choice holds without memory.
    """
    dice = scratch(Dice)
    watch = (view.round - 1) // (WATCH_ROUNDS + PROWL_ROUNDS)
    flood_from(view, near, view.fighters[leader].square, SEARCH)
    best, least = NOBODY, 1 << 30
    for index in range(near.count):
        square = near.order[index]
        for side in range(4):
            ways = blind_ways(view, square, side)
            if ways and _is_sound(view, square):
                post = square * 4 + side
                seed_dice(dice, view.luck, post << 12 | watch)
                # Most paths cross the middle, and a mouth with a wall behind it has no room for the team.
                cramped = blocked(view, square, opposite(side))
                cost = near.steps[square] + below(dice, WHIM) - ring_of(view, square) - 3 * ways + 3 * cramped
                if cost << 14 | post < least:
                    best, least = post, cost << 14 | post
    return best


@rule
def hiding_place(view: World, goal: Flood, post: int, rank: int) -> int:
    """The `rank`th square behind a post that covers its mouth; the post itself if they run out."""
    square = post >> 2
    mouth = beside(square, post & 3)
    for index in range(goal.count):
        place = goal.order[index]
        if goal.steps[place] > 2:
            break
        behind = distance(place, mouth) > distance(place, square)
        if behind and _is_sound(view, place) and clear_line(view, place, mouth):
            if rank == 0:
                return place
            rank -= 1
    return square


@rule
def take_cover(view: World, me: int, goal: Flood, place: int) -> int:
    move = move_to(view.fighters[me].square, place)
    if move == WAIT or (move < MOVES and is_legal(view.choices[me], move) and peril(view, me, move) == 0):
        return move
    return approach(view, me, goal, RADIUS)


@rule
def lurk(view: World, actions: Any) -> bool:
    """Send the team to its post. False if the map offers none."""
    first, end = view.first[view.team], view.first[view.team + 1]
    goal, post, rank = scratch(Flood), NOWHERE, 0
    for me in range(first, end):
        if view.fighters[me].status != ALIVE:
            continue
        if rank == 0:
            post = choose_post(view, me, goal)
            if post == NOBODY:
                return False
            drain(view, goal)
            add_source(goal, post >> 2)
            measure(view, goal)
        action = best_action(view, me)
        if action == NOBODY:
            action = take_cover(view, me, goal, hiding_place(view, goal, post, rank))
        actions[me - first] = action
        rank += 1
    return True


def ambush_all(views: Sequence[World], actions: Any) -> None:
    for index in range(len(views)):
        view = views[index]
        if is_sprung(view) or is_restless(view) or not lurk(view, actions[index]):
            hunt(view, actions[index])


class Ambusher(Scripted):
    decide = ambush_all
