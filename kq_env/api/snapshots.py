"""Save games in mid-play and go back to them, for search."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kq_env.api.engine import Engine, Seed, game_seeds
from kq_env.api.team import team_number
from kq_env.arena import branching
from kq_env.errors import KillQuestError
from kq_env.scenarios import Scenario


@dataclass(frozen=True, eq=False)
class Snapshot:
    """One game or many, with their dice. It never changes, and any interface to the same scenario can restore it.

    It can be pickled for another process, but is not a format for keeping: use a replay for that.
    """

    scenario: Scenario
    own_vision: tuple[int, ...]  # the teams whose choices it holds as `vision="own"` narrows them
    games: NDArray[np.uint8]  # [games, bytes]

    def __len__(self) -> int:
        return len(self.games)


def _as_bytes(games: NDArray[np.void]) -> NDArray[np.uint8]:
    """NumPy copies records a field at a time, which is far slower."""
    return games[:, None].view(np.uint8)


def take_snapshot(engine: Engine, which: slice = slice(None)) -> Snapshot:
    engine.require_reset()
    games = _as_bytes(engine.games[which]).copy()
    games.setflags(write=False)
    return Snapshot(engine.scenario, engine.own_vision, games)


def restore_snapshot(engine: Engine, snapshot: Snapshot, seed: Seed, redraw: int | str | None) -> None:
    """Each game of the snapshot fills an equal run of the engine's. Nothing changes if an argument is wrong."""
    scenario, count = engine.scenario, len(engine.games)
    _check(engine, snapshot)
    team = None if redraw is None else team_number(scenario.teams, redraw)
    seeds = None if seed is None and team is None else game_seeds(seed, count)
    _as_bytes(engine.games).reshape(len(snapshot), count // len(snapshot), -1)[:] = snapshot.games[:, None]
    engine.seeded = True
    reseed = scenario.ruleset.kernel(branching.reseed, engine.compiled)
    if team is not None:
        reseed.run(engine.games, seeds)  # a redraw's dice start from the team's `luck`
        spares = scenario.game.array(2), scenario.ruleset.fighter.array(1)
        job = (engine.games, spares[0], team, scenario.setup, scenario.pool, spares[1], seeds)
        scenario.ruleset.kernel(branching.redraw, engine.compiled).run(*job)
    if seeds is not None:
        reseed.run(engine.games, seeds)


def _check(engine: Engine, snapshot: Any) -> None:
    if not isinstance(snapshot, Snapshot):
        raise KillQuestError(f"restore needs what snapshot() returned, not a {type(snapshot).__name__}")
    ours, theirs = engine.scenario, snapshot.scenario
    alike = ours is theirs or (
        (ours.ruleset.name, ours.setup.tobytes()) == (theirs.ruleset.name, theirs.setup.tobytes())
        and (ours.spec, ours.rosters) == (theirs.spec, theirs.rosters)
    )
    if not alike or snapshot.games.shape[1] != engine.games.itemsize:
        raise KillQuestError(f"the snapshot is of another scenario, {theirs.name}, or of another release")
    if not set(snapshot.own_vision) <= set(engine.own_vision):
        raise KillQuestError("the snapshot was taken with vision='own', which the same teams need to restore it")
    if len(engine.games) % len(snapshot):
        raise KillQuestError(f"a snapshot of {len(snapshot)} games does not divide among {len(engine.games)}")
