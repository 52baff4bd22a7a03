"""What a host allows. Each limit narrows the legal set in the view, so it binds any bot that respects its mask."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kq_agents.protocol.messages import Offer
from kq_agents.protocol.options import action_numbers
from kq_agents.protocol.units import Unit
from kq_agents.protocol.verbs import ATTACK, Legal, verbs_of
from kq_env.arena.actions import WAIT
from kq_env.arena.grid import RADIUS, distance, square_at
from kq_env.arena.paths import FAR, MOVE_OFFSETS, move_square, move_to, route_length
from kq_env.arena.sight import clear_line
from kq_env.arena.state import FOES, MOVES, NOBODY, World, has_bit, seats
from kq_env.errors import unknown
from kq_env.interchange.scene import at
from kq_env.interchange.shapes import FieldError
from kq_env.rulesets.base import AnyRuleset

_KEYS = ("seat", "action", "verb", "target", "square", "detail")
_MOVE_OFFSETS = np.array(MOVE_OFFSETS)


class Offers:
    """A request's `options`, grouped by which keys they give."""

    def __init__(self, ruleset: AnyRuleset, view: World, offers: Sequence[Offer]) -> None:
        self._ruleset, self._view, self._verbs = ruleset, view, verbs_of(ruleset)
        self._groups: dict[tuple[str, ...], set[tuple[Any, ...]]] = defaultdict(set)
        known = {"action": action_numbers(ruleset), "verb": {*ruleset.actions.verb_names.values(), ATTACK}}
        for index, each in enumerate(offers):
            offer: dict[str, Any] = dict(each)
            for key, names in known.items():
                if key in offer and offer[key] not in names:
                    raise FieldError(f"options[{index}].{key}", unknown(key, offer[key], names))
            if not view.first[view.team] <= offer.get("seat", view.first[view.team]) < view.first[view.team + 1]:
                raise FieldError(f"options[{index}].seat", f"seat {offer['seat']} is not one of this team's")
            if "square" in offer:
                offer["square"] = square_at(*offer["square"])
            keys = tuple(key for key in _KEYS if key in offer)
            self._groups[keys].add(tuple(offer[key] for key in keys))

    def narrow(self, me: int, legal: Legal) -> Legal:
        allowed, attacks = np.zeros_like(legal), self._verbs.attacks(self._view, me, legal)
        for keys, wanted in self._groups.items():
            actions = np.flatnonzero(legal & ~allowed).tolist()
            columns = {key: self._column(key, me, actions) for key in keys}
            rows = list(zip(*columns.values(), strict=True)) if keys else [()] * len(actions)
            allowed[actions] = [row in wanted for row in rows]
            if "verb" in keys and "action" not in keys:
                where = keys.index("verb")
                for action, row in zip(actions, rows, strict=True):
                    if attacks[action] and (*row[:where], ATTACK, *row[where + 1 :]) in wanted:
                        allowed[action] = True
        return allowed

    def _column(self, key: str, me: int, actions: Sequence[int]) -> list[Any]:
        table, verbs = self._ruleset.actions, self._verbs.names
        match key:
            case "seat":
                return [me] * len(actions)
            case "action":
                return [table.names[action] for action in actions]
            case "verb":
                return [verbs[action] for action in actions]
            case "target":
                choices = self._view.choices[me]
                named = {NOBODY: NOBODY} | dict(enumerate([*choices.foes, *choices.friends]))
                return [named[table.slots[action]] for action in actions]
            case "square":
                return [table.square_of(self._view, me, action) for action in actions]
        return [table.names[action].removeprefix(f"{verbs[action]}_") for action in actions]


def plain_actions(ruleset: AnyRuleset, view: World, me: int, legal: Legal) -> Legal:
    """Waiting, moving and attacking: all that a unit can do, unless the host offers more."""
    allowed = verbs_of(ruleset).attacks(view, me, legal)
    allowed[:MOVES] = legal[:MOVES]
    return allowed


def within_figures(ruleset: AnyRuleset, view: World, me: int, legal: Legal, unit: Unit) -> Legal:
    """No farther than a unit can move, and at nobody beyond its range."""
    verbs, choices, origin = verbs_of(ruleset), view.choices[me], view.fighters[me].square
    allowed: Legal = legal & ~verbs.rushes
    for move in (np.flatnonzero(legal[1:MOVES]) + 1).tolist():
        allowed[move] = route_length(choices, move) <= min(unit["move"], RADIUS)
    for slot in range(FOES):
        if distance(origin, view.fighters[choices.foes[slot]].square) > unit["range"]:
            allowed &= verbs.slots != slot
    return allowed


def avoiding(ruleset: AnyRuleset, view: World, me: int, legal: Legal, taken: Collection[int]) -> Legal:
    """No move that ends on a taken square, and none whose end cannot be told."""
    allowed: Legal = legal & ~verbs_of(ruleset).rushes
    for square in taken:
        if WAIT < (move := move_to(view.fighters[me].square, square)) < MOVES:
            allowed[move] = False
    return allowed


def standing_off(view: World, me: int, legal: Legal, reach: int) -> Legal:
    """No move that goes nearer to the enemies in sight than it must, to have one of them in reach."""
    origin = view.fighters[me].square
    enemies = [view.fighters[seat].square for seat in range(seats(view)) if has_bit(view.visible, seat)]
    offsets = np.subtract([at(enemy) for enemy in enemies], at(origin))
    distances = np.abs(_MOVE_OFFSETS[:, None] - offsets).sum(axis=2)  # [moves, enemies]
    gaps = distances.min(axis=1)
    shots = np.argwhere(legal[:MOVES, None] & (distances <= reach))
    for move, enemy in shots[np.argsort(-gaps[shots[:, 0]], kind="stable")].tolist():
        if clear_line(view, move_square(origin, move), enemies[enemy]):
            allowed = legal.copy()
            allowed[1:MOVES] &= gaps[1:] >= min(gaps[move], gaps[WAIT] + 1)
            return allowed
    return legal


def closing_in(legal: Legal, steps: NDArray[np.int64], near_enough: int) -> Legal:
    """Only the moves that end near enough to a goal, or else gain at least half of what the best one does.

    `steps` is how far from it each move ends. The fighter may wait only if that is as good.
    """
    if steps[WAIT] == FAR or not legal[1:MOVES].any():
        return legal
    best = steps[legal[:MOVES]].min()
    allowed = legal.copy()
    allowed[:MOVES] &= steps <= (near_enough if best <= near_enough else max(best, (best + steps[WAIT]) // 2))
    return allowed
