"""Actions by name: what a team may declare, and what it did."""

import functools
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from kq_agents.protocol.messages import Declaration, Option
from kq_env.arena.actions import MOVE, WAIT, is_legal, next_legal
from kq_env.arena.grid import NOWHERE, beside, opposite
from kq_env.arena.paths import move_square, move_to, route_length
from kq_env.arena.state import ALIVE, FOES, MOVES, NOBODY, World
from kq_env.errors import unknown
from kq_env.interchange.scene import at
from kq_env.interchange.shapes import FieldError
from kq_env.rulesets.base import AnyRuleset


def living(view: World) -> list[int]:
    """The seats of a team's living fighters."""
    return [me for me in range(view.first[view.team], view.first[view.team + 1]) if view.fighters[me].status == ALIVE]


def spell_out(ruleset: AnyRuleset, view: World, me: int, action: int) -> Option:
    """A legal action, with the fighter or square that it names."""
    table, choices = ruleset.actions, view.choices[me]
    name, verb, slot = table.names[action], table.verb_names[table.verbs[action]], table.slots[action]
    option: Option = {"seat": me, "action": name, "verb": verb}
    if (square := table.square_of(view, me, action)) != NOWHERE:
        option["square"] = at(square)
    if table.verbs[action] == MOVE:
        option["path"] = _path(view, me, action)
    elif slot != NOBODY:
        option["target"] = choices.foes[slot] if slot < FOES else choices.friends[slot - FOES]
    elif name != verb:
        option["detail"] = name.removeprefix(f"{verb}_")
    return option


def _path(view: World, me: int, move: int) -> list[list[int]]:
    """A move that is no walk, such as a leap or a teleport, enters only the square that it names."""
    origin, choices = view.fighters[me].square, view.choices[me]
    squares = [move_square(origin, move)]
    for steps in range(route_length(choices, move), 0, -1):
        if move == MOVES or route_length(choices, move) != steps:
            break
        squares.append(beside(squares[-1], opposite(choices.routes[move] & 3)))
        move = move_to(origin, squares[-1])
    return [at(square) for square in (squares[-2::-1] if squares[-1] == origin else squares[:1])]


def options_of(ruleset: AnyRuleset, view: World) -> list[Option]:
    """Everything that a team's living fighters may declare. Each one's first is to wait, unless a host forbids it."""
    options = []
    for me in living(view):
        action = WAIT if is_legal(view.choices[me], WAIT) else next_legal(view.choices[me], WAIT)
        while True:
            options.append(spell_out(ruleset, view, me, action))
            if (chance := ruleset.chance(view, me, action)) is not None:
                options[-1]["chance"] = round(float(chance), 4)
            if (action := next_legal(view.choices[me], action)) == WAIT:
                break
    return options


@functools.cache
def action_numbers(ruleset: AnyRuleset) -> dict[str, int]:
    return {name: action for action, name in enumerate(ruleset.actions.names)}


def actions_from(ruleset: AnyRuleset, view: World, declarations: Sequence[Declaration]) -> NDArray[np.int64]:
    """An action for each of a team's seats. Raises FieldError for any declaration that is not legal."""
    first, numbers = view.first[view.team], action_numbers(ruleset)
    actions, undeclared = np.zeros(view.first[view.team + 1] - first, np.int64), living(view)
    for index, declaration in enumerate(declarations):
        me, name, field = declaration["seat"], declaration["action"], f"declarations[{index}]"
        if me not in undeclared:
            cause = "is declared twice" if me in living(view) else "is not a living fighter of this team"
            raise FieldError(f"{field}.seat", f"seat {me} {cause}")
        if name not in numbers:
            raise FieldError(f"{field}.action", unknown("action", name, numbers))
        if not is_legal(view.choices[me], numbers[name]):
            raise FieldError(f"{field}.action", f"{name} is not open to seat {me} now")
        undeclared.remove(me)
        actions[me - first] = numbers[name]
    return actions
