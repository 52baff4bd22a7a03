"""Gymnasium: spend a fund on a team, and be paid by how it fights."""

import random
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from kq_env.api.bots import BotSpec, load_bot
from kq_env.api.engine import whole_number
from kq_env.api.options import known_options
from kq_env.api.team import team_number
from kq_env.arena.dice import HELD_OUT_SEEDS, MAX_SEED
from kq_env.errors import KillQuestError, match_name
from kq_env.handler.battles import fight, on_terms, spec_of
from kq_env.handler.catalogue import CATALOGUE, buy, weapon_of
from kq_env.handler.rosters import recruits, roster_text
from kq_env.rulesets.killquest import tables
from kq_env.rulesets.killquest.gear import items
from kq_env.rulesets.killquest.gear.prices import fighter_price
from kq_env.rulesets.killquest.roster import FighterEntry, Roster
from kq_env.scenarios import Scenario
from kq_env.scenarios.files import Source

NEXT_FIGHTER, COPY_LAST = range(2)
ACTIONS = ("next fighter", "copy last fighter", *CATALOGUE)
FIRST_PURCHASE = len(ACTIONS) - len(CATALOGUE)
HALFWAY = 4  # a purchase made n times is observed as n / (n + HALFWAY)
MAX_BATTLES = 1024  # after one draft

Observation = dict[str, NDArray[Any]]
Info = dict[str, Any]


class DraftEnv(gymnasium.Env[Any, Any]):
    """A Gymnasium environment for buying a KILLQUEST team: `gymnasium.make("kq_env:KillQuestDraft-v0")`.

    Each action is one purchase for the current fighter, or moves on to the next. After the last fighter the team
    fights, and the episode's only reward is (wins - losses) / battles.

    Args:
        scenario: Gives the team's size, the maps and the opponents.
        funds: Dollars to spend. None takes the scenario's.
        bot: Plays every side of the battles.
        battles: How many games the reward is averaged over.
        team: The team to buy, by colour or number.
        render_mode: "ansi" renders the team as TOML.
        compiled: False runs the rules as plain Python, for a debugger.
    """

    metadata = {"render_modes": ["ansi"], "render_fps": 2}  # noqa: RUF012
    action_names = ACTIONS

    @known_options
    def __init__(
        self,
        scenario: Source | Scenario = "skirmish",
        funds: int | None = None,
        *,
        bot: BotSpec = "hunter",
        battles: int = 16,
        team: int | str = "red",
        render_mode: str | None = None,
        compiled: bool = True,
    ) -> None:
        self.scenario, self.compiled = on_terms(scenario, funds=funds), compiled
        self.funds, self.team = spec_of(self.scenario).funds, team_number(self.scenario.teams, team)
        self.bot, self.battles = load_bot(bot, self.scenario.ruleset), whole_number("battles", battles, 1, MAX_BATTLES)
        self.size = self.scenario.sizes[self.team]
        self.render_mode = render_mode and match_name("render_mode", str(render_mode), self.metadata["render_modes"])
        self.fields = [
            "money",
            "fighters_left",
            *(f"holding.{name}" for name in tables.NAMES[: items.EXPLOSIVE]),
            *(f"{whose}.{purchase}" for whose in ("this", *range(self.size)) for purchase in CATALOGUE),
        ]
        self.action_space = spaces.Discrete(len(ACTIONS))
        self.observation_space = spaces.Dict(
            action_mask=spaces.Box(0, 1, (len(ACTIONS),), np.int8),
            observation=spaces.Box(0, 1, (len(self.fields),), np.float32),
        )
        self._fighters: list[FighterEntry] = []

    @property
    def roster(self) -> Roster:
        """The team as it stands, which is always legal."""
        self._require_reset()
        return Roster(name="Drafted", funds=self.funds, fighters=list(self._fighters))

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Observation, Info]:
        super().reset(seed=None if seed is None else whole_number("seed", seed, 0, MAX_SEED))
        self._fighters, self._seat = recruits(self.size, random.Random(0)), 0
        self._bought = np.zeros((self.size + 1, len(CATALOGUE)), np.float32)  # the last row is for when all are done
        return self._observe(), self._info(False)

    def step(self, action: int) -> tuple[Observation, float, bool, bool, Info]:
        self._require_reset()
        if self._seat == self.size:
            raise KillQuestError("the draft is over: call reset()")
        action = whole_number("action", action, 0, len(ACTIONS) - 1)
        offer = self._offers[action]
        if offer is not None:
            self._fighters[self._seat] = offer
            if action == COPY_LAST:
                self._bought[self._seat] = self._bought[self._seat - 1]
            elif action != NEXT_FIGHTER:
                self._bought[self._seat, action - FIRST_PURCHASE] += 1
        self._seat += offer is None or action == NEXT_FIGHTER  # a masked action moves on, so that every draft ends
        observation, info = self._observe(), self._info(offer is None)
        if self._seat < self.size:
            return observation, 0.0, False, False, info
        info |= self._fight()
        return observation, (info["wins"] - info["losses"]) / self.battles, True, False, info

    def action_masks(self) -> NDArray[np.bool_]:
        self._require_reset()
        return np.array([offer is not None for offer in self._offers])

    def render(self) -> Any:
        return roster_text(self.roster) if self.render_mode else None

    def _require_reset(self) -> None:
        if not self._fighters:
            raise KillQuestError("there is no draft yet: call reset() first")

    def _cents_left(self) -> int:
        return self.funds * 100 - sum(map(fighter_price, self._fighters))

    def _list_offers(self) -> list[FighterEntry | None]:
        """What each action would make of the fighter being outfitted; None where it is masked."""
        if self._seat == self.size:
            return [self._fighters[-1], *[None] * (len(ACTIONS) - 1)]
        entry, last = self._fighters[self._seat], self._fighters[self._seat - 1]
        limit = self._cents_left() + fighter_price(entry)
        can_copy = self._bought[self._seat - 1].any() and not self._bought[self._seat].any()
        twin = last.model_copy(update={"name": entry.name}) if can_copy and fighter_price(last) <= limit else None
        return [entry, twin, *(buy(entry, purchase, limit) for purchase in CATALOGUE)]

    def _observe(self) -> Observation:
        self._offers = self._list_offers()
        weapon = weapon_of(self._fighters[self._seat]) if self._seat < self.size else None
        bought = self._bought / (self._bought + HALFWAY)
        parts = (
            [self._cents_left() / max(1, self.funds * 100), 1 - self._seat / self.size],
            np.arange(items.EXPLOSIVE) == (weapon.kind if weapon else items.NOTHING),
            bought[self._seat],
            *bought[:-1],
        )
        return {
            "action_mask": self.action_masks().astype(np.int8),
            "observation": np.concatenate(parts, dtype=np.float32),
        }

    def _info(self, masked: bool) -> Info:
        return {"masked": masked, "dollars": self._cents_left() / 100, "wins": 0, "losses": 0, "draws": 0}

    def _fight(self) -> Info:
        scenario = self.scenario.with_rosters({self.team: [self.roster]})
        seeds = self.np_random.integers(HELD_OUT_SEEDS, size=self.battles).tolist()
        outcomes = fight(scenario, [self.bot] * len(scenario.teams), seeds, self.compiled).games["outcome"]
        wins, draws = int((outcomes == self.team).sum()), int((outcomes < 0).sum())
        return {"wins": wins, "losses": self.battles - wins - draws, "draws": draws}
