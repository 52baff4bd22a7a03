"""Random play in many games at once, checking after every step what must hold in any ruleset."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kq_env.api.engine import PLAY, RESTART_ENDED, Engine, Frame
from kq_env.api.global_state import global_state_of
from kq_env.api.spaces import observation_space
from kq_env.arena.actions import WAIT
from kq_env.arena.grid import DOOR, EAST, INSIDE, NORTH, SOUTH, STRIDE, WEST
from kq_env.arena.state import ABSENT, ALIVE, DRAW, MAX_EVENTS, ONGOING, UNDECIDED, UNSEEN
from kq_env.native import Record
from kq_env.scenarios import Scenario

Array = NDArray[Any]
# A ruleset's own invariant. It is called with the patrol after every step, and calls `patrol.require`.
Law = Callable[["Patrol"], None]
MAP_EVERY = 16  # steps; whole maps take longer to check than to play on


class BrokenInvariantError(AssertionError):
    pass


class Patrol:
    """A game that ends spends the next step restarting, so that its last state is checked too."""

    def __init__(self, scenario: Scenario, games: int, seed: int, masked: bool, laws: Sequence[Law] = ()) -> None:
        self.scenario, self.ruleset, self.masked, self.laws = scenario, scenario.ruleset, masked, laws
        self.engine = Engine(scenario, games)
        self.world = self.engine.games["world"]
        self.seats = len(scenario.agents)
        self.teams = np.repeat(np.arange(len(scenario.sizes)), scenario.sizes)
        self.steps = self.agent_steps = self.endings = self._calls = 0
        self._rng, self._space = np.random.default_rng(seed), observation_space(self.ruleset)
        self._fighter_bounds, self._world_bounds = map(_bounds_by_type, (self.ruleset.fighter, self.ruleset.world))
        self.fresh = np.ones(games, np.bool_)  # the games that have only just begun
        self.frame = self.engine.reset(seed)
        self._take_stock()
        self._before = self.frame, self.fighters, self._known, self.world["round"].copy()
        self.check()

    def step(self) -> None:
        self._before = self.frame, self.fighters, self._known, self.world["round"].copy()
        self.fresh = self.engine.games["outcome"] != ONGOING
        self.actions = self.engine.sample(int(self._rng.integers(2**62)))
        if not self.masked:  # half of them stay legal, or little would ever happen
            wild = self._rng.integers(2 * len(self.ruleset.actions), size=self.actions.shape)
            self.actions = np.where(wild < len(self.ruleset.actions), wild, self.actions)
        self.steps += int(np.count_nonzero(~self.fresh))
        self.agent_steps += int(np.count_nonzero(self.frame.flags[0][~self.fresh]))
        self.frame = self.engine.advance(RESTART_ENDED | PLAY, self.actions)
        self.endings += int(np.count_nonzero(self.frame.outcomes != ONGOING))
        self._calls += 1
        self.check()

    def require(self, holds: Array, what: str) -> None:
        """`holds` has the games as its first axis."""
        if not holds.all():
            game, *place = np.argwhere(~holds)[0].tolist()
            raise BrokenInvariantError(
                f"{self.scenario.name}: broken: {what}; at {place} in the game of seed "
                f"{self.engine.games['seed'][game]}, round {self.world['round'][game]}"
            )

    def check(self) -> None:
        self._take_stock()
        self._check_observations(self.frame)
        self._check_fighters()
        self._check_fog()
        if self._calls:
            self._check_results(self.frame)
        if self._calls % MAP_EVERY == 0:
            self._check_maps()
        for law in self.laws:
            law(self)

    def _take_stock(self) -> None:
        """Copy out every fighter's record: the true ones, and as each team knows them."""
        self.fighters = _copied(self.world["fighters"][:, : self.seats])
        self._known = _copied(self.engine.games["views"]["fighters"][:, : len(self.scenario.sizes), : self.seats])

    def _check_observations(self, frame: Frame) -> None:
        fallen = ~frame.flags[0]
        for key, array in frame.observations.items():
            space: Any = self._space[key]
            if (array.min((0, 1)) < space.low).any() or (array.max((0, 1)) > space.high).any():
                self.require((space.low <= array) & (array <= space.high), f"{key} is within its space")
        masks = frame.observations["action_mask"]
        self.require(masks[..., WAIT] == 1, "waiting is always legal")
        if masks[fallen, WAIT + 1 :].any():
            self.require(~fallen | (masks.sum(-1) == 1), "the fallen may only wait")
        for key in ("grid", "observation"):
            if frame.observations[key][fallen].any():
                seen = frame.observations[key].reshape(*fallen.shape, -1).any(-1)
                self.require(~(fallen & seen), "the fallen observe zeros")

    def _check_fighters(self) -> None:
        fighters, games = self.fighters, self.engine.games
        alive = fighters["status"] == ALIVE
        self.require(alive == self.frame.flags[0], "`alive` is true of the living")
        marks = np.take_along_axis(self.world["squares"]["marks"], fighters["square"], 1)
        self.require(~alive | (marks & INSIDE != 0), "nobody is inside a wall")
        self.require(self.world["round"] <= self.world["last_round"], "no game outlasts its last round")
        self.require(games["event_count"] < MAX_EVENTS, "every event is recorded")
        present = _raw(fighters)[fighters["status"] != ABSENT]
        for dtype, (columns, names, low, high) in self._fighter_bounds.items():
            values = present.view(dtype)
            for stray in np.flatnonzero((values.min(0)[columns] < low) | (values.max(0)[columns] > high)):
                value = _raw(fighters).view(dtype)[..., columns[stray]]
                within = (low[stray] <= value) & (value <= high[stray]) | (fighters["status"] == ABSENT)
                self.require(within, f"a fighter's {names[stray]} is within its bounds")

    def _check_fog(self) -> None:
        """Arrays here are [games, teams, seats]: what each team knows of each fighter."""
        _, _, knew, last_round = self._before
        known, count, public = self._known, len(self.scenario.sizes), self.ruleset.fighter.public_size
        views = self.engine.games["views"][:, :count]
        own = self.teams == np.arange(count)[:, None]
        visible = views["visible"][..., None] >> np.arange(self.seats) & 1 == 1
        seen_by_someone = np.bitwise_or.reduceat(self.fighters["sees"], self.scenario.first[:-1], axis=1)
        self.require(views["visible"] == seen_by_someone, "a team sees what its fighters see")
        self.require(own | ~_raw(known)[..., public:].any(-1), "no view holds an enemy's private fields")
        differs = _raw(known) != _raw(self.fighters)[:, None]
        self.require(~(own & differs.any(-1)), "a team knows its own fighters")
        self.require(~(visible & differs[..., :public].any(-1)), "an enemy in sight is shown as it is")
        self.require((known["status"] != UNSEEN) | (known["square"] == 0), "an unseen enemy has no square")
        changed = (_raw(known)[..., :public] != _raw(knew)[..., :public]).any(-1) & ~self.fresh[:, None, None]
        glimpsed = views["last_seen"][..., : self.seats] >= last_round[:, None, None]
        self.require(own | glimpsed | ~changed, "what is known of an enemy changes only when it is perceived")

    def _check_results(self, frame: Frame) -> None:
        before, outcomes, played = self._before[0], frame.outcomes[:, None], ~self.fresh[:, None]
        won = np.where(outcomes == self.teams, 1, -1)
        self.require(frame.rewards == np.where(outcomes > DRAW, won, 0), "winners get 1, losers -1 and others 0")
        self.require(frame.flags[2] == (outcomes >= DRAW), "a decided game is terminated")
        self.require(frame.flags[3] == (outcomes == UNDECIDED), "an undecided game is truncated")
        legal = np.take_along_axis(before.observations["action_mask"], self.actions[..., None], 2)[..., 0] == 1
        self.require(frame.flags[1] == played & before.flags[0] & ~legal, "just the masked actions are reported")
        self.require(~played | before.flags[0] | ~frame.flags[0], "the fallen do not return")

    def _check_maps(self) -> None:
        truth, edges = global_state_of(self.scenario), self.world["squares"]["edges"]
        state = truth.read(self.engine)
        within = (truth.space.low <= state) & (state <= truth.space.high)
        self.require(within, f"the state's {truth.fields[within.all(0).argmin()]} is within its space")
        for dtype, (columns, names, low, high) in self._world_bounds.items():
            values = _raw(self.world).view(dtype)[:, columns]
            within = (low <= values) & (values <= high) | (values == 0)  # what is not in use is all zeros
            self.require(within, f"{names[within.all(0).argmin()]} is within its bounds")
        self.require(edges[:, :-1] >> EAST & DOOR == edges[:, 1:] >> WEST & DOOR, "neighbours agree on their edge")
        across = edges[:, :-STRIDE] >> SOUTH & DOOR == edges[:, STRIDE:] >> NORTH & DOOR
        self.require(across, "neighbours agree on their edge")


def _raw(records: Array) -> Array:
    """Records as bytes, along a new last axis."""
    return records[..., None].view(np.uint8)


def _copied(records: Array) -> Array:
    """A copy that keeps the padding, and is far quicker than NumPy's, which goes field by field."""
    return _raw(records).copy().view(records.dtype)[..., 0]


def _bounds_by_type(record: type[Record]) -> dict[Any, list[Array]]:
    """For each type of number in a record: where those fields lie, their names, and their bounds."""
    rows: dict[Any, list[Any]] = {}
    for leaf in record.leaves():
        rows.setdefault(leaf.dtype, []).append((leaf.offset // leaf.dtype.itemsize, leaf.name, leaf.low, leaf.high))
    return {dtype: [np.array(column) for column in zip(*found, strict=True)] for dtype, found in rows.items()}
