"""A ruleset's table of named actions, and each fighter's legal set of them."""

from collections.abc import Callable, Collection, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kq_env.arena.dice import WORD, Dice, below
from kq_env.arena.grid import NOWHERE, SIDE_NAMES, distance
from kq_env.arena.paths import MOVE_OFFSETS, MOVE_WORDS, move_square, moves_of_length, plan_routes
from kq_env.arena.state import (
    FOES,
    FRIENDS,
    MAX_ACTIONS,
    MOVES,
    NOBODY,
    Choices,
    World,
    has_bit,
    team_bits,
)
from kq_env.native import Ints, count_bits, lanes, lowest_bit, rule
from kq_env.native.lanes import Shape

WAIT = 0  # also move 0; actions 1 up to MOVES are the other moves
MOVE = 1  # their verb
WORDS = MAX_ACTIONS // 32
_PAIRS, _BUSY_PAIRS = WORDS // 2, 6  # of words; most of the time no later action is legal
_OUT_OF_SIGHT = 64
_LAST = 1 << 14
_RANKING = Shape(8, 16)
_NTH_BIT = np.argsort(~np.arange(256)[:, None] >> np.arange(8) & 1, kind="stable").astype(np.int8)  # [byte, n]


def _offset_name(dx: int, dy: int) -> str:
    north_south = f"_{'s' if dy > 0 else 'n'}{abs(dy)}" if dy else ""
    east_west = f"_{'e' if dx > 0 else 'w'}{abs(dx)}" if dx else ""
    return f"{north_south}{east_west}"[1:]


OFFSET_NAMES = tuple(_offset_name(dx, dy) for dx, dy in MOVE_OFFSETS[1:])  # "n1", "w1", ... "n2_e1", ...


class ActionTable:
    """Actions come in blocks. A block's first action is its verb; the rest differ only in what they name."""

    def __init__(self) -> None:
        self.names = ["wait", *(f"move_{offset}" for offset in OFFSET_NAMES)]
        self.verbs = [WAIT] + [MOVE] * (MOVES - 1)
        self.verb_names = {WAIT: "wait", MOVE: "move"}
        # 0 to 5: that enemy slot; 6 to 9: a teammate's slot; NOBODY: no fighter.
        self.slots = [NOBODY] * MOVES
        # The square that an action names, as the move to it (an index of `MOVE_OFFSETS`); NOBODY if it names none.
        self.offsets = [NOBODY, *range(1, MOVES)]
        # Given a view, a seat and a legal action with no offset: the square that it is aimed at now, or NOWHERE.
        self.aim: Callable[[Any, int, int], int] = lambda view, me, action: NOWHERE
        # For each earlier version of the rules whose policies may still play: the actions that now mean something else.
        self.changed_since: dict[int, Collection[str]] = {}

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
        self.offsets += [NOBODY] * len(names)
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

    def at_square(self, name: str) -> int:
        """Add an action for each square that a move names, in the same order: move `m`'s is `verb + m - 1`."""
        verb = self.add(name, OFFSET_NAMES)
        self.offsets[verb:] = range(1, MOVES)
        return verb

    def square_of(self, view: World, me: int, action: int) -> int:
        """The square that a legal action goes to or is aimed at, or NOWHERE."""
        offset = self.offsets[action]
        return self.aim(view, me, action) if offset == NOBODY else move_square(view.fighters[me].square, offset)

    def offset_array(self) -> NDArray[np.int64]:
        """`offsets`, as a constant for rules. Call it after the last `add`."""
        return np.array(self.offsets)

    def verb_array(self) -> NDArray[np.int64]:
        """The verb of each action, as a constant for rules. Call it after the last `add`."""
        return np.array(self.verbs)


@rule
def allow(choices: Choices, action: int) -> None:
    choices.legal[action >> 5] |= 1 << (action & 31)


@rule
def allow_if(choices: Choices, action: int, condition: bool) -> None:
    """Like `allow` under an `if`, but it spares the processor a guess that it would often get wrong."""
    choices.legal[action >> 5] |= (1 if condition else 0) << (action & 31)


@rule
def allow_each(choices: Choices, verb: int, objects: int) -> None:
    """Allow `verb + n` for each bit n of `objects`, which has at most 32."""
    bits = objects << (verb & 31)
    choices.legal[verb >> 5] |= bits & 0xFFFFFFFF
    choices.legal[min((verb >> 5) + 1, WORDS - 1)] |= bits >> 32


@rule
def allow_squares(choices: Choices, verb: int, word: int, moves: int) -> None:
    """In a block from `at_square`, allow the squares in one word of a set of moves, such as `moves_within` gives."""
    allow_each(choices, verb - 1 + 32 * word, moves & ~int(word == 0))


@rule
def is_legal(choices: Choices, action: int) -> bool:
    """The one test of legality: the mask shows it, and a declaration must pass it."""
    return 0 <= action < MAX_ACTIONS and has_bit(choices.legal[action >> 5], action & 31)


@rule
def next_legal(choices: Choices, action: int) -> int:
    """The first legal action after `action`; WAIT once there are no more."""
    return _next_before(choices, action, MAX_ACTIONS)


@rule
def next_rated(choices: Choices, action: int) -> int:
    """Like `next_legal`, but it leaves out the actions at the end of the table to which the ruleset gives no worth."""
    return _next_before(choices, action, choices.unrated if choices.unrated else MAX_ACTIONS)


@rule
def _next_before(choices: Choices, action: int, end: int) -> int:
    pair = (action + 1) >> 6
    bits = _two_words(choices, pair) & -1 << (action + 1 & 63) if pair < _PAIRS else 0
    while bits == 0:
        pair += 1
        if pair * 64 >= end:
            return WAIT
        bits = _two_words(choices, pair)
    found = pair * 64 + lowest_bit(bits)
    return found if found < end else WAIT


@rule
def _two_words(choices: Choices, pair: int) -> int:
    return choices.legal[2 * pair] & WORD | (choices.legal[2 * pair + 1] & WORD) << 32


@rule
def any_legal(choices: Choices, dice: Dice) -> int:
    """One of the legal actions, each as likely as the next."""
    later = 0
    for word in range(2 * _BUSY_PAIRS, WORDS):
        later |= choices.legal[word]
    return _any_among(choices, dice, _PAIRS) if later else _any_among(choices, dice, _BUSY_PAIRS)


@rule
def _any_among(choices: Choices, dice: Dice, pairs: int) -> int:
    total = 0
    for pair in range(pairs):
        total += count_bits(_two_words(choices, pair))
    pick = skip = below(dice, total)
    action = passed = 0
    for pair in range(pairs - 1):  # both searches are written without branches
        passed += count_bits(_two_words(choices, pair))
        action, skip = (64 * pair + 64, pick - passed) if passed <= pick else (action, skip)
    bits = _two_words(choices, action >> 6)
    for halving in range(3):
        width = 32 >> halving
        lower = count_bits(bits & (1 << width) - 1)
        action, skip, bits = (action + width, skip - lower, bits >> width) if skip >= lower else (action, skip, bits)
    return action + int(_NTH_BIT[bits & 255, skip])


@rule
def allow_moves(choices: Choices, shortest: int, longest: int) -> None:
    """Allow each move whose planned route has from `shortest` to `longest` steps."""
    for word in range(MOVE_WORDS):
        choices.legal[word] |= moves_of_length(choices, 32 * word, shortest, longest)


@rule
def offer_moves(view: World, me: int, limit: int) -> None:
    """Allow a move to every square within `limit` steps by a path that the team knows."""
    plan_routes(view, view.choices[me], view.fighters[me].square, limit)
    allow_moves(view.choices[me], 0, limit)


@rule
def rank_fighters(view: World, me: int) -> None:
    """ACT-10: fill a fighter's enemy and teammate slots, nearest first, but with enemies in its sight before others."""
    choices, ours = view.choices[me], team_bits(view, view.team)
    choices.foe_count = _keep_nearest(view, me, choices.others & ~ours, choices.foes)
    choices.friend_count = _keep_nearest(view, me, choices.others & ours, choices.friends)


@rule
def _keep_nearest(view: World, me: int, candidates: int, slots: Ints) -> int:
    fighter, count, keys = view.fighters[me], count_bits(candidates), lanes.filled(lanes.zeros(_RANKING), _LAST)
    while candidates:
        seat = lowest_bit(candidates)
        candidates &= candidates - 1
        unseen = ~fighter.sees >> seat & 1
        key = (unseen * _OUT_OF_SIGHT + distance(fighter.square, view.fighters[seat].square)) << 5 | seat
        keys = lanes.least(keys, lanes.most(lanes.lanes_up(keys), lanes.filled(keys, key)))  # inserts it in order
    lanes.store(slots, lanes.masked(keys, 31))
    return min(count, len(slots))


@rule
def foes_in_sight(view: World, me: int) -> int:
    """How many of a fighter's enemy slots, from the first, hold someone whom it perceives."""
    return min(count_bits(view.fighters[me].sees), FOES)
