"""Throws that prepare the way ahead: smoke over a crossing, a flare into the dark, and a grenade before an assault."""

from typing import Any

from kq_agents.killquest.explosives import accuracy, blast_steps
from kq_agents.killquest.march import Goal
from kq_agents.killquest.objectives import has_task
from kq_env.arena.actions import WAIT, is_legal, next_legal
from kq_env.arena.board import marked
from kq_env.arena.grid import CLOUD, DARK, NOWHERE, distance
from kq_env.arena.paths import move_square, move_to, plan_routes, route_hazards, route_length
from kq_env.arena.sight import clear_line
from kq_env.arena.state import ALIVE, MOVES, NOBODY, Choices, has_bit, seats
from kq_env.native import rule, scratch
from kq_env.rulesets.killquest import actions
from kq_env.rulesets.killquest.fighting import threats
from kq_env.rulesets.killquest.fighting.aiming import goal_of
from kq_env.rulesets.killquest.fighting.blasts import BLAST_RADIUS
from kq_env.rulesets.killquest.fighting.defence import DODGE_BONUS, PER_SQUARE
from kq_env.rulesets.killquest.fighting.odds import hit_chance
from kq_env.rulesets.killquest.gear import items
from kq_env.rulesets.killquest.state import Fighter, World

USEFUL = 1 << items.EXPLOSIVE | 1 << items.SMOKE | 1 << items.FLARE
DEADLY = 0.4  # the chance of being hit, above which a square is worth a smoke grenade
SURE_THROW = 0.5  # the least chance of getting a grenade as far as it is aimed
WORTH_A_FLARE = 1  # dark squares that may hide someone
DISTRUST = 1  # steps from a trail, within which they may
OVERLOOKING = 5  # and squares from the objective


@rule
def _throw_at(fighter: Fighter, kind: int, square: int) -> int:
    """The action, legal or not; NOBODY if the square is too far for any."""
    move = move_to(fighter.square, square)
    block = actions.THROW_AT + (kind - items.EXPLOSIVE) * actions.SQUARES_IN_BLOCK
    return block + move - 1 if 0 < move < MOVES else NOBODY


@rule
def _can_throw(view: World, me: int, kind: int, square: int) -> bool:
    fighter = view.fighters[me]
    legal = is_legal(view.choices[me], _throw_at(fighter, kind, square))
    return legal and accuracy(view, fighter, square, True) >= SURE_THROW


@rule
def _exposure(view: World, fighter: Fighter, square: int, steps: int) -> float:
    """The chance that a known enemy hits a fighter who has run so many steps to a square, and dodges there."""
    spared = 1.0
    for seat in range(seats(view)):
        enemy = view.fighters[seat]
        squares = distance(square, enemy.square)
        threatens = enemy.status == ALIVE and enemy.team != view.team and threats.can_reach(enemy, squares)
        if threatens and clear_line(view, square, enemy.square):
            margin = threats.shot_margin(enemy, items.PLAIN, fighter, squares)
            spared *= 1 - hit_chance(margin - DODGE_BONUS - PER_SQUARE * (steps - fighter.moved))
    return 1 - spared


@rule
def _smoke(view: World, goal: Goal, me: int) -> int:
    """Hide the square that the next move should end on, if it is under fire and this one is not."""
    fighter, routes = view.fighters[me], scratch(Choices)
    if not has_bit(fighter.handy, items.SMOKE) or _exposure(view, fighter, fighter.square, fighter.moved) > DEADLY:
        return NOBODY
    plan_routes(view, routes, fighter.square, fighter.run)
    stop, steps = fighter.square + 0, 0
    walk = fighter.walk if fighter.sees else 1  # RND-3: a walker who sees nobody halts on sighting the enemy
    for move in range(1, MOVES):
        length, square = route_length(routes, move), move_square(fighter.square, move)
        in_one_move = (length <= walk or length == fighter.run) and not route_hazards(routes, move)
        if in_one_move and marked(view, square, CLOUD) and goal.steps[square] < goal.steps[fighter.square] - 1:
            return NOBODY  # there is a screen ahead already
        if in_one_move and goal.steps[square] < goal.steps[stop]:
            stop, steps = square, length
    wanted = not marked(view, stop, CLOUD) and _exposure(view, fighter, stop, steps) > DEADLY
    return _throw_at(fighter, items.SMOKE, stop) if wanted and _can_throw(view, me, items.SMOKE, stop) else NOBODY


@rule
def _is_suspect(view: World, goal: Goal, square: int) -> bool:
    overlooks = view.objective.square != NOWHERE and distance(square, view.objective.square) <= OVERLOOKING
    return overlooks or goal.steps[square] <= DISTRUST


@rule
def _gloom(view: World, goal: Goal, centre: int) -> int:
    """The dark squares near the team's goal that a flare would light."""
    count = 0
    for move in range(2 * BLAST_RADIUS * (BLAST_RADIUS + 1) + 1):
        square = move_square(centre, move)
        suspect = marked(view, square, DARK) and _is_suspect(view, goal, square)
        count += suspect and blast_steps(view, centre, square) <= BLAST_RADIUS
    return count


@rule
def _flare(view: World, goal: Goal, me: int) -> int:
    best, most = NOBODY, WORTH_A_FLARE - 1
    first = actions.THROW_AT + (items.FLARE - items.EXPLOSIVE) * actions.SQUARES_IN_BLOCK
    action = next_legal(view.choices[me], first - 1)
    while first <= action < first + actions.SQUARES_IN_BLOCK:
        square = goal_of(view, me, action)
        gloom = _gloom(view, goal, square)
        if gloom > most and _can_throw(view, me, items.FLARE, square):
            best, most = action, gloom
        action = next_legal(view.choices[me], action)
    return best


@rule
def _bombardment(view: World, me: int) -> int:
    """Defenders who are nowhere to be seen are taken to be dug in at the objective."""
    square = view.objective.square
    hidden = view.objective.defender != NOBODY and view.choices[me].enemies_left > 0 and view.visible == 0
    if not hidden or view.grenade_count or not _can_throw(view, me, items.EXPLOSIVE, square):
        return NOBODY
    for seat in range(view.first[view.team], view.first[view.team + 1]):
        ally = view.fighters[seat]
        in_blast = blast_steps(view, square, ally.square) <= BLAST_RADIUS
        if ally.status == ALIVE and (in_blast or clear_line(view, ally.square, square)):
            return NOBODY
    return _throw_at(view.fighters[me], items.EXPLOSIVE, square)


@rule
def can_prepare(view: World, team: int) -> bool:
    """Whether anyone has a grenade that might be of use. Most of the time nobody has, and nothing need be measured."""
    handy = 0
    for me in range(view.first[view.team], view.first[view.team + 1]):
        handy |= view.fighters[me].handy * has_bit(team, me)
    return handy & (USEFUL if has_task(view) else 1 << items.FLARE) != 0


@rule
def prepare_the_way(view: World, goal: Goal, team: int, declared: Any) -> bool:
    """Give throws to the idle; one screen or flare is enough. Returns whether to await a blast."""
    first, thrown, bombarding = view.first[view.team], False, False
    for me in range(first, view.first[view.team + 1]):
        if has_bit(team, me) and (declared[me - first] == WAIT or declared[me - first] == actions.DODGE):
            action = _bombardment(view, me) if has_task(view) else NOBODY
            bombarding |= action != NOBODY
            if action == NOBODY and not thrown:
                action = _smoke(view, goal, me) if has_task(view) else NOBODY
                action = _flare(view, goal, me) if action == NOBODY else action
            if action != NOBODY:
                declared[me - first], thrown = action, True
    return bombarding
