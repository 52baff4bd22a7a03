"""A game is one record. A ruleset subclasses these to add its own fields.

The truth and each team's knowledge are records of the same kind, a `World`. So one function answers a question about
either, and whatever is given only a team's view cannot depend on what the team has not perceived.
"""

from collections.abc import Collection, Sequence
from typing import ClassVar, NamedTuple

from kq_env.arena.dice import MAX_SEED, WORD, Dice, below
from kq_env.arena.grid import MAX_SIDE, RADIUS, SQUARES, STRIDE, Square
from kq_env.native import Ints, Record, flag, many, one, rule, span
from kq_env.native.records import CACHE_LINE

MAX_TEAMS = 4
MAX_FIGHTERS = 24
MAX_ACTIONS = 1024
MAX_EVENTS = 1024  # in one step, unless `Setup.room` allows fewer; any more go unrecorded
MAX_ROUNDS = 10_000
MAX_SYMBOLS = 2048
MAX_BUSY_LINES = 1024
SIGHT_ROWS = MAX_SIDE + 8  # lines are tested eight rows at a time
FOES = 6  # enemies that a fighter can name at once
FRIENDS = 4  # and teammates
MOVES = 2 * RADIUS * (RADIUS + 1) + 1  # squares within RADIUS steps
EVERYONE = (1 << MAX_FIGHTERS) - 1
ALL_TEAMS = (1 << MAX_TEAMS) - 1
NOBODY = -1
TEAM_NAMES = ("red", "blue", "green", "gold")

# Fighter.status. ABSENT is an empty seat; UNSEEN is an enemy whom the team has yet to perceive.
ABSENT, ALIVE, DEAD, GONE, UNSEEN = range(5)
STATUS_NAMES = ("absent", "alive", "dead", "gone", "unseen")

# A game's outcome is the winning team, or one of these.
DRAW, UNDECIDED, ONGOING = -1, -2, -3

NO_TASK, REACH, HOLD, CARRY = range(4)
TASK_NAMES = ("none", "reach", "hold", "carry")
MAX_HOLD = 100  # rounds

TALLIES = ("win", "loss", "damage_dealt", "damage_taken", "kills", "death", "friendly_damage", "friendly_kills")
EPISODE_LUCK = 1 << 15  # `luck // EPISODE_LUCK` lasts a whole episode, even if its dice are seeded afresh


class Fighter(Record):
    """An enemy who perceives a fighter learns its public fields, and only those."""

    grain = CACHE_LINE

    status: int = span(0, UNSEEN, public=True)
    team: int = span(0, MAX_TEAMS - 1, public=True)
    square: int = span(0, SQUARES - 1, public=True)
    action: int = span(0, MAX_ACTIONS - 1)  # declared this step; always legal
    target: int = span(NOBODY, MAX_FIGHTERS - 1)  # the fighter that the action names
    initiative: int = span(-1000, 1000)  # read by `turn_order`
    sees: int = span(0, EVERYONE)  # a bit for each living enemy perceived now


class Choices(Record):
    """What a fighter may declare. All of it is worked out from the rest of the view."""

    grain = CACHE_LINE

    legal: Ints = span(0, WORD, MAX_ACTIONS // 32)  # a bit for each action
    others: int = span(0, EVERYONE)  # a bit for everyone else who is known to be alive
    allies_alive: int = span(0, MAX_FIGHTERS)
    enemies_left: int = span(0, MAX_FIGHTERS)  # not known to be dead or gone
    unrated: int = span(0, MAX_ACTIONS)  # if above 0, `hooks.worth` is zero for this action and all later ones
    foe_count: int = span(0, FOES)
    friend_count: int = span(0, FRIENDS)
    foes: Ints = span(0, MAX_FIGHTERS - 1, FOES)  # known living enemies: those in sight first, then nearest first
    friends: Ints = span(0, MAX_FIGHTERS - 1, FRIENDS)  # living teammates, nearest first
    routes: Ints = span(0, 255, MOVES + 31 & -32)  # see `paths.plan_routes`


class Told(NamedTuple):
    """What a view from outside the engine said for itself."""

    keys: Collection[str]  # the world's fields that it gave, and its marks, as "marks.hazard"
    fresh: Sequence[int]  # the seats that it filled from a roster; a view that the engine made has none
    whole: bool  # it has the form of a view that the engine made


class Objective(Record):
    """How a game can be won, other than by outliving everyone. See `objectives`."""

    task: int = span(NO_TASK, CARRY, names=TASK_NAMES)  # of every team but the defender
    defender: int = span(NOBODY, MAX_TEAMS - 1, names=("nobody", *TEAM_NAMES), default=NOBODY)
    square: int = span(0, SQUARES - 1)  # to reach or hold; for CARRY, where the team should go next
    rounds: int = span(0, MAX_HOLD)  # for which it must be held
    held: int = span(0, MAX_HOLD)  # rounds running so far
    holder: int = span(NOBODY, MAX_TEAMS - 1, names=("nobody", *TEAM_NAMES), default=NOBODY)


class SquareSet(Record):
    grain = CACHE_LINE

    rows: Ints = span(0, WORD, MAX_SIDE)  # bit x of row y


class Passages(Record):
    """The map again, as `wayfinding` searches it. All of it follows from the squares."""

    east: SquareSet = one(SquareSet)  # the squares from which one can step east
    north: SquareSet = one(SquareSet)
    visited: SquareSet = one(SquareSet)
    east_by_door: SquareSet = one(SquareSet)  # likewise, if every door were open
    north_by_door: SquareSet = one(SquareSet)


class World(Record):
    elastic: ClassVar[tuple[str, ...]] = ("fighters", "choices", "squares")

    width: int = span(1, MAX_SIDE)
    height: int = span(1, MAX_SIDE)
    teams: int = span(2, MAX_TEAMS)
    team: int = span(NOBODY, MAX_TEAMS - 1)  # whose view this is; NOBODY for the truth
    first: Ints = span(0, MAX_FIGHTERS, MAX_TEAMS + 1)  # team t's seats are first[t] up to first[t + 1]
    steps: int = span(1, 4)  # declarations in a round
    step: int = span(0, 3)
    round: int = span(1, MAX_ROUNDS + 1)
    last_round: int = span(1, MAX_ROUNDS)
    fire_round: int = span(0, MAX_ROUNDS)  # 0: the fire is never lit, or has gone out
    luck: int = span(0, 2**31 - 1)  # in a view: seeds the dice of the team's bot, which are not the game's
    visible: int = span(0, EVERYONE)  # in a view: a bit for each enemy that some teammate perceives now
    last_seen: Ints = span(0, MAX_ROUNDS + 1, MAX_FIGHTERS)  # in a view: the round
    objective: Objective = one(Objective)
    fighters: Sequence[Fighter] = many(Fighter, MAX_FIGHTERS)
    choices: Sequence[Choices] = many(Choices, MAX_FIGHTERS)  # in a view, for its own fighters
    opaque: Ints = span(0, 2**63 - 1, SIGHT_ROWS)  # a bit for each edge that stops sight: see `sight`
    passages: Passages = one(Passages)
    squares: Sequence[Square] = many(Square, SQUARES)

    def presume(self, told: Told) -> None:
        """Fill in what a view from outside left out, where that follows from the rest of it. Never compiled.

        The fighters have their places, statuses and rosters. Their own `state` is written afterwards, and so prevails.
        """


class Event(Record):
    kind: int = span(0, 127)
    actor: int = span(NOBODY, MAX_FIGHTERS - 1)
    target: int = span(NOBODY, MAX_FIGHTERS - 1)
    knows_actor: int = span(0, ALL_TEAMS)  # a bit for each team that perceived the actor at the time
    knows_target: int = span(0, ALL_TEAMS)
    square: int = span(0, SQUARES - 1)
    values: Ints = span(-32768, 32767, 4)  # named by the event's kind


class News(Record):
    """A square that has changed since some teams last saw it."""

    square: int = span(0, SQUARES - 1)
    unaware: int = span(0, ALL_TEAMS)


class Placement(Record):
    """Where a generated map has its set piece. It is all zeros if there is none."""

    x: int = span(0, MAX_SIDE - 1)
    y: int = span(0, MAX_SIDE - 1)
    width: int = span(0, MAX_SIDE)
    height: int = span(0, MAX_SIDE)
    turn: int = span(0, 7)


class Tally(Record):
    counts: Ints = span(0, 2**31 - 1, len(TALLIES))


class Game(Record):
    elastic: ClassVar[tuple[str, ...]] = ("views", "news", "events")

    dice: Dice = one(Dice)
    seed: int = span(0, MAX_SEED)
    next_seed: int = span(0, MAX_SEED)  # the seed of the game that follows this one
    outcome: int = span(ONGOING, MAX_TEAMS - 1)
    rosters: Ints = span(0, 32767, MAX_TEAMS)  # which of its scenario's rosters each team drew
    placement: Placement = one(Placement)
    order: Ints = span(0, MAX_FIGHTERS - 1, MAX_FIGHTERS)  # see `turn_order`
    masked: int = span(0, EVERYONE)  # a bit for each fighter whose last action was not legal
    stirred: bool = flag()  # who perceives whom may have changed in any way since everyone last looked
    moved: int = span(0, EVERYONE)  # a bit for each fighter who has only changed square since then
    unsurveyed: int = span(0, EVERYONE)  # a bit for each who may have new changes to the map to take in
    veiled: bool = flag()  # `veils` is in use
    tallied: bool = flag()  # `tallies` is not all zeros
    closing: bool = flag()  # the declarations have been played, and the round is ending
    harmed_by: Ints = span(NOBODY, MAX_FIGHTERS - 1, MAX_FIGHTERS)  # who last harmed each fighter in this step
    lives: Ints = span(0, 100, MAX_FIGHTERS)  # see `tallies.estimate_harm`
    event_count: int = span(0, MAX_EVENTS)
    news_count: int = span(0, MAX_SIDE * MAX_SIDE)
    news: Sequence[News] = many(News, MAX_SIDE * MAX_SIDE)
    events: Sequence[Event] = many(Event, MAX_EVENTS)  # of the last step
    tallies: Sequence[Tally] = many(Tally, MAX_FIGHTERS)  # of the last step
    totals: Sequence[Tally] = many(Tally, MAX_FIGHTERS)  # of the game so far
    world: World = one(World)
    views: Sequence[World] = many(World, MAX_TEAMS)
    veils: Ints = span(0, 2**63 - 1, MAX_TEAMS * SIGHT_ROWS)  # like `opaque`, by team: open edges taken for walls


class Symbol(Record):
    """Something drawn on a map by hand."""

    letter: int = span(0, 127)  # in ASCII, lower case
    square: int = span(0, SQUARES - 1)
    side: int = span(NOBODY, 3)  # NOBODY if it is in the square, not on an edge


class Range(Record):
    """A number that is drawn afresh for each game, unless its ends are equal."""

    low: int = span(0, MAX_ROUNDS)
    high: int = span(0, MAX_ROUNDS)


class Setup(Record):
    """A scenario, as compiled code reads it."""

    width: int = span(1, MAX_SIDE)  # of its largest map
    height: int = span(1, MAX_SIDE)
    teams: int = span(2, MAX_TEAMS)
    first: Ints = span(0, MAX_FIGHTERS, MAX_TEAMS + 1)
    steps: int = span(1, 4)
    rounds: Range = one(Range)
    fire: Range = one(Range)  # 1 if it is ever lit
    fire_round: Range = one(Range)
    objective: Objective = one(Objective)
    slots: Ints = span(NOBODY, FOES + FRIENDS - 1, MAX_ACTIONS)  # see `ActionTable.slots`
    # The pool of fighters. A game draws one of the line-ups, which fixes each team's size and funds.
    line_ups: int = span(1, 32767)
    pool_start: Ints = span(0, 2**31 - 1, MAX_TEAMS)  # where each team's rosters begin
    pool_rosters: Ints = span(0, 32767, MAX_TEAMS)  # how many a team draws from in one game
    outfitted: Ints = span(0, 1, MAX_TEAMS)  # its rosters are random: some for each line-up, then as many held out
    # Generated maps.
    widths: Range = one(Range)
    heights: Range = one(Range)
    room_side: Range = one(Range)  # a block longer than this is cut by a hallway
    doorways: Range = one(Range)  # in each room
    doors: Range = one(Range)
    openness: Range = one(Range)  # the percentage of inner walls that are taken out
    water: Range = one(Range)  # squares
    # Drawn maps, and set pieces: `plan` and `symbols` hold the drawing.
    drawn: bool = flag()  # it is the whole map
    piece_width: int = span(0, MAX_SIDE)
    piece_height: int = span(0, MAX_SIDE)
    busy_count: int = span(0, MAX_BUSY_LINES)
    busy_lines: Ints = span(0, 2**31 - 1, MAX_BUSY_LINES)  # see `footprint`
    symbol_count: int = span(0, MAX_SYMBOLS)
    symbols: Sequence[Symbol] = many(Symbol, MAX_SYMBOLS)
    plan: Sequence[Square] = many(Square, SQUARES)

    def room(self) -> dict[str, int]:
        """How long each `elastic` array need be in this scenario's games. One left out keeps its full length."""
        fighters, squares = self.first[self.teams], (self.height + 2 * RADIUS) * STRIDE
        return {"views": self.teams, "fighters": fighters, "choices": fighters, "squares": squares, "news": self.area()}

    def area(self) -> int:
        """The squares of its largest map, and those that border it."""
        return (self.width + 2) * (self.height + 2)


@rule
def draw_from(dice: Dice, numbers: Range) -> int:
    if numbers.low == numbers.high:
        return numbers.low
    return numbers.low + below(dice, numbers.high - numbers.low + 1)


@rule
def seats(world: World) -> int:
    """How many fighter records are in use."""
    return world.first[world.teams]


@rule
def team_bits(world: World, team: int) -> int:
    """A bit for each of a team's seats."""
    return (1 << world.first[team + 1]) - (1 << world.first[team])


@rule
def with_status(world: World, status: int) -> int:
    """A bit for each fighter who is ALIVE, say."""
    bits = 0
    for seat in range(seats(world)):
        bits |= (world.fighters[seat].status == status) << seat
    return bits


@rule
def has_bit(bits: int, index: int) -> bool:
    return bits >> index & 1 != 0


@rule
def has_objective(objective: Objective) -> bool:
    return objective.task != NO_TASK or objective.defender != NOBODY
