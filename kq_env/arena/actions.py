"""A ruleset's table of named actions, and each fighter's legal set of them."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from kq_env.arena.dice import Dice, below
from kq_env.arena.grid import SIDE_NAMES, distance
from kq_env.arena.paths import MOVE_OFFSETS, Reachable, plan_routes
from kq_env.arena.state import (
    ALIVE,
    FOES,
    FRIENDS,
    MAX_ACTIONS,
    MAX_FIGHTERS,
    MOVES,
    NOBODY,
    Choices,
    World,
    has_bit,
    seats,
)
from kq_env.native import Ints, Record, count_bits, lowest_bit, rule, scratch, span

WAIT = 0  # also move 0; actions 1 up to MOVES are the other moves
MOVE = 1  # their verb
WORDS = MAX_ACTIONS // 32
_OUT_OF_SIGHT = 64


def _move_name(dx: int, dy: int) -> str:
    north_south = f"_{'s' if dy > 0 else 'n'}{abs(dy)}" if dy else ""
    east_west = f"_{'e' if dx > 0 else 'w'}{abs(dx)}" if dx else ""
    return f"move{north_south}{east_west}"


class ActionTable:
    """Actions come in blocks. A block's first action is its verb; the rest differ only in what they name."""

    def __init__(self) -> None:
        self.names = ["wait", *(_move_name(dx, dy) for dx, dy in MOVE_OFFSETS[1:])]
        self.verbs = [WAIT] + [MOVE] * (MOVES - 1)
        self.verb_names = {WAIT: "wait", MOVE: "move"}
        # 0 to 5: that enemy slot; 6 to 9: a teammate's slot; NOBODY: no fighter.
        self.slots = [NOBODY] * MOVES

    def __len__(self) -> int:
        return len(self.names)

    def add(self, name: str, objects: Sequence[str] = (), slots: Sequence[int] = ()) -> int:
        """Add one action, or one for each of `objects`, and return the verb."""
        verb = len(self.names)
        names = [f"{name}_{each}" for each in objects] or [name]
        self.verb_names[verb] = name
        self.names += names
        self.verbs += [verb] * len(names)
        self.slots += [*slots, *[NOBODY] * (len(names) - len(slots))]
        if len(self.names) > MAX_ACTIONS:
            raise ValueError(f"a ruleset has room for {MAX_ACTIONS} actions")
        return verb

    def at_enemy(self, name: str, others: Sequence[str] = ()) -> int:
        """Add an action for each enemy slot, and then one for each of `others`."""
        return self.add(name, [*(f"enemy_{slot}" for slot in range(FOES)), *others], range(FOES))

    def at_ally(self, name: str) -> int:
        return self.add(name, [f"ally_{slot}" for slot in range(FRIENDS)], range(FOES, FOES + FRIENDS))

    def at_side(self, name: str, others: Sequence[str] = ()) -> int:
        return self.add(name, [*SIDE_NAMES, *others])

    def verb_array(self) -> NDArray[np.int64]:
        """The verb of each action, as a constant for rules. Call it after the last `add`."""
        return np.array(self.verbs)


class Ranking(Record):
    keys: Ints = span(0, 32767, MAX_FIGHTERS)


@rule
def allow(choices: Choices, action: int) -> None:
    choices.legal[action >> 5] |= 1 << (action & 31)


@rule
def allow_each(choices: Choices, verb: int, objects: int) -> None:
    """Allow `verb + n` for each bit n of `objects`, which has at most 30."""
    bits = objects << (verb & 31)
    choices.legal[verb >> 5] |= bits & 0xFFFFFFFF
    choices.legal[min((verb >> 5) + 1, WORDS - 1)] |= bits >> 32


@rule
def is_legal(choices: Choices, action: int) -> bool:
    """The one test of legality: the mask shows it, and a declaration must pass it."""
    return 0 <= action < MAX_ACTIONS and has_bit(choices.legal[action >> 5], action & 31)


@rule
def next_legal(choices: Choices, action: int) -> int:
    """The first legal action after `action`; WAIT once there are no more."""
    word = (action + 1) >> 5
    bits = choices.legal[word] & -(1 << ((action + 1) & 31)) if word < WORDS else 0
    while bits == 0:
        word += 1
        if word >= WORDS:
            return WAIT
        bits = choices.legal[word] & 0xFFFFFFFF
    return word * 32 + lowest_bit(bits)


@rule
def any_legal(choices: Choices, dice: Dice) -> int:
    """One of the legal actions, each as likely as the next."""
    total = 0
    for word in range(WORDS):
        total += count_bits(choices.legal[word])
    skip, word = below(dice, total), 0
    while skip >= count_bits(choices.legal[word]):
        skip -= count_bits(choices.legal[word])
        word += 1
    bits = choices.legal[word] & 0xFFFFFFFF
    for _ in range(skip):
        bits &= bits - 1
    return word * 32 + lowest_bit(bits)


@rule
def offer_moves(view: World, me: int, limit: int) -> None:
    """Allow a move to every square within `limit` steps by a path that the team knows."""
    choices, found = view.choices[me], scratch(Reachable)
    plan_routes(view, choices, view.fighters[me].square, limit, found)
    for index in range(found.count):
        allow(choices, found.moves[index])


@rule
def rank_fighters(view: World, me: int) -> None:
    """ACT-10: fill a fighter's enemy and teammate slots, nearest first, but with enemies in its sight before others."""
    fighter, choices = view.fighters[me], view.choices[me]
    foes, friends = scratch(Ranking), scratch(Ranking)
    foe_count = friend_count = 0
    for seat in range(seats(view)):
        other = view.fighters[seat]
        if other.status == ALIVE and seat != me:
            key = distance(fighter.square, other.square) << 5 | seat
            if other.team == fighter.team:
                friends.keys[friend_count] = key
                friend_count += 1
            else:
                foes.keys[foe_count] = key + (0 if has_bit(fighter.sees, seat) else _OUT_OF_SIGHT << 5)
                foe_count += 1
    choices.foe_count = _keep_nearest(foes, foe_count, choices.foes, FOES)
    choices.friend_count = _keep_nearest(friends, friend_count, choices.friends, FRIENDS)


@rule
def _keep_nearest(ranking: Ranking, count: int, slots: Ints, room: int) -> int:
    for index in range(count):
        place = 0
        for other in range(count):
            place += ranking.keys[other] < ranking.keys[index]
        if place < room:
            slots[place] = ranking.keys[index] & 31
    return min(count, room)


@rule
def foes_in_sight(view: World, me: int) -> int:
    """How many of a fighter's enemy slots, from the first, hold someone whom it perceives."""
    return min(count_bits(view.fighters[me].sees), FOES)
