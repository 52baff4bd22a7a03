"""`stacker`: gather on one square, and then hunt as one body, so that whoever meets one of the team meets all."""

from collections.abc import Sequence
from typing import Any

from kq_agents.scripted.base import Scripted
from kq_agents.scripted.hunter import best_action, best_in_place
from kq_agents.scripted.navigation import approach, find_quarry, is_doomed, measure
from kq_env.arena.actions import WAIT, is_legal, next_legal
from kq_env.arena.grid import RADIUS
from kq_env.arena.paths import Flood, add_source, drain, move_square, move_to, route_length
from kq_env.arena.state import ALIVE, MOVES, NOBODY, World
from kq_env.native import rule, scratch

MARCH_EVERY = 4  # rounds: so often the stack goes on without its stragglers, who may never come


@rule
def slowest_pace(view: World, leader: int) -> int:
    """The longest move that is open to everyone on the leader's square who can move."""
    pace = RADIUS
    for me in range(leader, view.first[view.team + 1]):
        if view.fighters[me].status == ALIVE and view.fighters[me].square == view.fighters[leader].square:
            longest, move = 0, next_legal(view.choices[me], WAIT)
            while WAIT < move < MOVES:
                longest = max(longest, route_length(view.choices[me], move))
                move = next_legal(view.choices[me], move)
            pace = min(pace, longest) if longest else pace
    return pace


@rule
def is_gathered(view: World, leader: int) -> bool:
    for me in range(leader, view.first[view.team + 1]):
        if view.fighters[me].status == ALIVE and view.fighters[me].square != view.fighters[leader].square:
            return False
    return True


@rule
def lead(view: World, leader: int, goal: Flood) -> int:
    """What `hunter` would do, but no faster than the stack can follow."""
    pressed = view.round % MARCH_EVERY == 0 or is_doomed(view, view.fighters[leader].square)
    if not (pressed or is_gathered(view, leader)):
        return best_in_place(view, leader)
    action, pace = best_action(view, leader), slowest_pace(view, leader)
    if action >= MOVES or (action != NOBODY and route_length(view.choices[leader], action) <= pace):
        return action
    find_quarry(view, goal)
    return approach(view, leader, goal, pace)


@rule
def stack(view: World, actions: Any) -> None:
    first, end = view.first[view.team], view.first[view.team + 1]
    goal, measured, meeting = scratch(Flood), False, NOBODY
    for me in range(first, end):
        fighter = view.fighters[me]
        if fighter.status != ALIVE:
            continue
        if meeting == NOBODY:
            action = lead(view, me, goal)
            meeting = move_square(fighter.square, action) if action < MOVES else fighter.square
        else:
            action, move = best_in_place(view, me), move_to(fighter.square, meeting)
            if WAIT < move < MOVES and is_legal(view.choices[me], move) and action == WAIT:
                action = move
            elif move != WAIT and action == WAIT:
                if not measured:
                    drain(view, goal)
                    add_source(goal, meeting)
                    measure(view, goal)
                    measured = True
                action = approach(view, me, goal, RADIUS)
        actions[me - first] = action


def stack_all(views: Sequence[World], actions: Any) -> None:
    for index in range(len(views)):
        stack(views[index], actions[index])


class Stacker(Scripted):
    decide = stack_all
