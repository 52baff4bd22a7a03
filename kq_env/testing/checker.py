"""Play many games at once, checking after every step what must hold in any ruleset, and then the ruleset's own."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from kq_env.api.bots import BotSpec, ask, load_bot
from kq_env.api.engine import MAX_GAMES, PLAY, RESTART_ENDED, Engine, whole_number
from kq_env.api.global_state import global_state_of
from kq_env.api.spaces import observation_space
from kq_env.arena.actions import WAIT
from kq_env.arena.dice import MAX_SEED
from kq_env.arena.grid import INSIDE
from kq_env.arena.state import ABSENT, ALIVE, DRAW, NOBODY, ONGOING, REACH, UNDECIDED, UNSEEN
from kq_env.rulesets.invariants import Array
from kq_env.scenarios import Scenario, load_scenario
from kq_env.scenarios.files import Source
from kq_env.testing.bounds import copied, out_of_bounds, raw
from kq_env.testing.maps import check_map, is_water

MAP_EVERY = 16  # steps; whole maps take longer to check than to play on
STRAYING = 0.15  # the share of a bot's actions that are random instead, to reach rules from where only a bot gets to


class BrokenInvariantError(AssertionError):
    """Its message names the invariant, and the seed and round of the game that broke it."""


class Played(NamedTuple):
    steps: int  # of whole games: in one, every fighter of a game acts
    agent_steps: int  # of living fighters
    games: int  # played to their end


def check_invariants(
    scenario: Source | Scenario,
    steps: int = 20_000,
    *,
    bots: Sequence[BotSpec] = ("hunter",),
    games: int = 64,
    seed: int = 0,
    compiled: bool = True,
) -> Played:
    """Play a scenario for at least `steps`, and raise `BrokenInvariantError` at the first broken invariant.

    Half of the steps keep to the action masks and half ignore them, and each half sees a game to its end.
    `bots` share half of the `games`, and the rest are played at random. Set NUMBA_BOUNDSCHECK=1, or pass
    `compiled=False`, to check every array index too.
    """
    scenario, steps, counts = load_scenario(scenario), whole_number("steps", steps, 0, 2**63 - 1), []
    for masked in (True, False):
        checker = InvariantChecker(scenario, games, seed, masked=masked, bots=bots, compiled=compiled)
        while 2 * checker.played.steps < steps or not checker.played.games:
            checker.step()
        counts.append(checker.played)
    return Played(*map(sum, zip(*counts, strict=True)))


class InvariantChecker:
    """`check_invariants`, a step at a time. A game that ends spends the next restarting, so its end is checked too."""

    def __init__(
        self,
        scenario: Source | Scenario,
        games: int = 64,
        seed: int = 0,
        *,
        masked: bool = True,
        bots: Sequence[BotSpec] = (),
        compiled: bool = True,
    ) -> None:
        self.scenario = scenario = load_scenario(scenario)
        self.ruleset, self.masked, self.compiled = scenario.ruleset, masked, compiled
        self.engine = Engine(scenario, whole_number("games", games, 1, MAX_GAMES), compiled=compiled)
        self.games: Array = self.engine.games
        self.played = Played(0, 0, 0)
        self.fresh: Array = np.ones(games, np.bool_)
        self._bots = [load_bot(bot, self.ruleset) for bot in bots]
        self._invariants, self._space = self.ruleset.invariants(), observation_space(self.ruleset)
        self._rng, self._calls = np.random.default_rng(whole_number("seed", seed, 0, MAX_SEED)), 0
        count, self._seats = len(scenario.sizes), len(scenario.agents)
        self._world, self._views = self.games["world"], self.games["views"][:, :count]
        self._teams = np.repeat(np.arange(count), scenario.sizes)
        self._own = self._teams == np.arange(count)[:, None]
        public = np.arange(self.ruleset.fighter.dtype.itemsize) < self.ruleset.fighter.public_size
        self._public_bits, self._private_bits = ((each * np.uint8(255)).view(np.uint64) for each in (public, ~public))
        self._public_bits = np.trim_zeros(self._public_bits)
        self.frame = self.engine.reset(seed)
        self._take_stock()
        self._remember()
        self.check()

    def step(self, actions: Array | None = None) -> None:
        """Play a step in every game, with the given actions or its own, and check the result."""
        self._remember()
        self.fresh = self.games["outcome"] != ONGOING
        self._actions = self._choose() if actions is None else self.engine.checked_actions(actions, self._seats)
        acting = self.frame.flags[0][~self.fresh]
        self.frame = self.engine.advance(RESTART_ENDED | PLAY, self._actions)
        self.played = Played(
            self.played.steps + len(acting),
            self.played.agent_steps + int(np.count_nonzero(acting)),
            self.played.games + int(np.count_nonzero(self.frame.outcomes != ONGOING)),
        )
        self._calls += 1
        self.check()

    def require(self, holds: Array, what: str) -> None:
        """`holds` has the games as its first axis."""
        if not holds.all():
            game, *place = np.argwhere(~holds)[0].tolist()
            raise BrokenInvariantError(
                f"{self.scenario.name}: broken: {what}; at {place} in the game of seed "
                f"{self.games['seed'][game]}, round {self._world['round'][game]}"
            )

    def check(self) -> None:
        """Check the games as they now stand."""
        self._take_stock()
        self._check_observations()
        self._check_fighters()
        self._check_fog()
        if self._calls:
            self._check_results()
            self._check_endings()
        if self._calls % MAP_EVERY == 0:
            self._check_worlds()
        for invariant in self._invariants:
            invariant(self)

    def _choose(self) -> Array:
        actions, count = self.engine.sample(int(self._rng.integers(2**62))), len(self.ruleset.actions)
        cuts = np.linspace(len(actions) // 2, len(actions), len(self._bots) + 1).astype(int)
        teams = [self.engine.team(team) for team in range(len(self.scenario.sizes))]
        for bot, part in zip(self._bots, map(slice, cuts, cuts[1:]), strict=True):
            chosen = np.hstack([ask(bot, team._replace(records=team.records[part])) for team in teams])
            actions[part] = np.where(self._rng.random(chosen.shape) < STRAYING, actions[part], chosen)
        if self.masked:
            return actions
        wild = self._rng.integers(2 * count, size=actions.shape)  # half stay legal, or little would ever happen
        return np.where(wild < count, wild, actions)

    def _take_stock(self) -> None:
        """Copy out the true fighters, and their public fields as each team knows them."""
        self.fighters: Array = copied(self._world["fighters"][:, : self._seats])
        self._shown = self._public_words(self._views["fighters"][..., : self._seats])

    def _public_words(self, fighters: Array) -> Array:
        """The words come first, as NumPy is slow to reduce a short last axis."""
        words = np.moveaxis(raw(fighters, np.uint64)[..., : len(self._public_bits)], -1, 0).copy()
        words[-1] &= self._public_bits[-1]
        return words

    def _remember(self) -> None:
        self._last_frame, self._last_shown, self._last_round = self.frame, self._shown, self._world["round"].copy()

    def _check_observations(self) -> None:
        observations, fallen = self.frame.observations, ~self.frame.flags[0]
        for key, array in observations.items():
            space: Any = self._space[key]
            can_be_low = array.dtype.kind == "i" or space.low.any()
            if (array.max(0) > space.high).any() or (can_be_low and (array.min(0) < space.low).any()):
                self.require((space.low <= array) & (array <= space.high), f"{key} is within its space")
        masks = observations["action_mask"]
        self.require(masks[..., WAIT] == 1, "waiting is always legal")
        if np.count_nonzero(masks[fallen]) != np.count_nonzero(fallen):
            self.require(~fallen | (masks.sum(-1) == 1), "the fallen may only wait")
        for key in ("grid", "observation"):
            if np.count_nonzero(observations[key][fallen]):
                seen = observations[key].reshape(*fallen.shape, -1).any(-1)
                self.require(~(fallen & seen), "the fallen observe zeros")

    def _check_fighters(self) -> None:
        fighters, world = self.fighters, self._world
        alive, absent = fighters["status"] == ALIVE, fighters["status"] == ABSENT
        self.require(alive == self.frame.flags[0], "`alive` is true of the living")
        for name, _, within in out_of_bounds(self.ruleset.fighter, fighters):
            self.require(within | absent, f"a fighter's {name} is within its bounds")
        marks = np.take_along_axis(world["squares"]["marks"], fighters["square"], 1)
        self.require(absent | ~is_water(marks), "nobody is in water")
        self.require(~alive | (marks & INSIDE != 0), "nobody is inside a wall")
        self.require(world["round"] <= world["last_round"], "no game outlasts its last round")
        self.require(self.games["event_count"] < self.games["events"].shape[1], "every event is recorded")

    def _check_fog(self) -> None:
        """Arrays here are [games, teams, seats]: what each team knows of each fighter."""
        views, own, first = self._views, self._own, self.scenario.first
        known = views["fighters"][..., : self._seats]
        seen_by_someone = np.bitwise_or.reduceat(self.fighters["sees"], first[:-1], axis=1)
        self.require(views["visible"] == seen_by_someone, "a team sees what its fighters see")
        for team, seats in enumerate(map(slice, first, first[1:])):
            words = raw(known[:, team], np.uint64)
            self.require(words[:, seats] == raw(self.fighters[:, seats], np.uint64), "a team knows its own fighters")
            if (np.bitwise_or.reduce(words, 0)[~own[team]] & self._private_bits).any():
                leaked = (words & self._private_bits).any(-1)
                self.require(own[team] | ~leaked, "no view holds an enemy's private fields")
        visible = views["visible"][..., None] >> np.arange(self._seats) & 1 == 1
        differs = (self._shown != self._public_words(self.fighters)[:, :, None]).any(0)
        self.require(~(visible & differs), "an enemy in sight is shown as it is")
        self.require((known["status"] != UNSEEN) | (known["square"] == 0), "an unseen enemy has no square")
        changed = (self._shown != self._last_shown).any(0) & ~self.fresh[:, None, None]
        glimpsed = views["last_seen"][..., : self._seats] >= self._last_round[:, None, None]
        self.require(own | glimpsed | ~changed, "what is known of an enemy changes only when it is perceived")

    def _check_results(self) -> None:
        frame, before, played = self.frame, self._last_frame, ~self.fresh[:, None]
        outcomes = frame.outcomes[:, None]
        won = np.where(outcomes == self._teams, 1, -1)
        self.require(frame.rewards == np.where(outcomes > DRAW, won, 0), "winners get 1, losers -1 and others 0")
        self.require(frame.flags[2] == (outcomes >= DRAW), "a decided game is terminated")
        self.require(frame.flags[3] == (outcomes == UNDECIDED), "an undecided game is truncated")
        legal = np.take_along_axis(before.observations["action_mask"], self._actions[..., None], 2)[..., 0] == 1
        self.require(frame.flags[1] == played & before.flags[0] & ~legal, "just the masked actions are reported")
        self.require(~played | before.flags[0] | ~frame.flags[0], "the fallen do not return")

    def _check_endings(self) -> None:
        ended = self.frame.outcomes != ONGOING
        if not ended.any():
            return
        outcomes, world, fighters = self.frame.outcomes, self._world, self.fighters
        objective, undecided = world["objective"], self.frame.outcomes == UNDECIDED
        defended = objective["defender"] != NOBODY
        self.require(~undecided | (world["round"] == world["last_round"]), "only time leaves a game undecided")
        self.require(~(undecided & defended), "a defender wins when time runs out")
        on_goal = (fighters["status"] == ALIVE) & (fighters["square"] == objective["square"][:, None])
        arrived = (on_goal & (self._teams == outcomes[:, None])).any(1)
        stormed = defended & (objective["task"] == REACH) & (outcomes > DRAW) & (outcomes != objective["defender"])
        self.require(~stormed | arrived, "attackers who must reach a square win only by reaching it")

    def _check_worlds(self) -> None:
        truth = global_state_of(self.scenario)
        state = truth.read(self.engine)
        if not ((truth.space.low <= state.min(0)) & (state.max(0) <= truth.space.high)).all():
            within = (truth.space.low <= state) & (state <= truth.space.high)
            self.require(within, f"the state's {truth.fields[within.all(0).argmin()]} is within its space")
        for name, values, within in out_of_bounds(type(self.engine.game().world), self._world):
            self.require(within | (values == 0), f"{name} is within its bounds")  # what is not in use is all zeros
        check_map(self, self._world, "the true")
        team = self._calls // MAP_EVERY % len(self.scenario.teams)
        check_map(self, self._views[:, team], f"{self.scenario.teams[team]}'s")
