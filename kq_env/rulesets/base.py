"""What a ruleset supplies."""

import importlib
import importlib.util
import random
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar

import numpy as np

from kq_env.arena import hooks as arena_hooks
from kq_env.arena.actions import ActionTable
from kq_env.arena.events import EventTable
from kq_env.arena.layout import Observation
from kq_env.arena.state import Fighter, Game, Setup, World
from kq_env.native import Kernel, Record
from kq_env.native.kernels import home
from kq_env.native.rules import answer_hooks
from kq_env.rulesets.schema import Roster, ScenarioFile

if TYPE_CHECKING:
    from kq_env.rulesets.invariants import Invariant

R = TypeVar("R", bound=Roster)
S = TypeVar("S", bound=ScenarioFile)


class Recruit(NamedTuple):
    name: str
    fighter: Fighter  # ready to play: its status is ALIVE


class Preview(NamedTuple):
    """What a person is told of one action before choosing it. Whatever is left empty keeps its usual wording."""

    label: str = ""  # in place of the action's name
    hint: str = ""  # in place of the verb's entry in `hints`
    warning: str = ""  # the harm that it may do to the fighter or its friends
    odds: str = ""  # what `chance` is the chance of, if not "to hit"
    path: Sequence[int] = ()  # the squares entered, by an action that is not a plain move
    area: Sequence[int] = ()  # the squares that a blast or cloud would cover
    harmful: bool = False  # whether those in `area` are hurt
    fuse: str = ""  # when it goes off, if not at once


class Ruleset(ABC, Generic[R, S]):
    """One game's rules: its state, action space, observation space, hooks and roster format.

    To add a ruleset, subclass this, set the attributes and write the abstract methods. It holds no state of its own.
    """

    name: str
    title: str
    version: int  # raised whenever rules, actions or observations change; stamped on policies, replays and results
    steps: Sequence[str]  # what is declared in each step of a round
    game: type[Game]
    observation: type[Observation]
    setup: type[Setup] = Setup
    actions: ActionTable
    events: EventTable
    hooks: Sequence[Callable[..., Any]]  # rules named as in `kq_env.arena.hooks`
    roster_file: type[R]
    scenario_file: type[S]
    floors: Sequence[str] = ("bare",)  # names for `Square.floor`
    square_letters: Mapping[str, str] = MappingProxyType({})  # what may be drawn in a map's squares, for `begin`
    edge_letters: Mapping[str, str] = MappingProxyType({})  # and on its open edges
    hints: Mapping[str, str] = MappingProxyType({})  # for new players: a sentence on each verb and step, by name
    blasts: Mapping[str, int] = MappingProxyType({})  # kinds of event drawn as an explosion at their square: its radius
    value_words: Mapping[tuple[str, int], str] = MappingProxyType({})  # for event values that are codes, by name
    stock_names: Sequence[str] = ()  # dealt out to random teams' fighters, who are otherwise numbered by seat
    rushes: Sequence[str] = ("run", "charge", "dive")  # the verbs that move a fighter without naming a square
    rout: str = "no enemy can fight on"  # why a team wins, if `judge` ends a game with enemies still standing

    def __init__(self) -> None:
        self.world: type[World] = _nested(self.game, "world")
        self.fighter: type[Fighter] = _nested(self.world, "fighters")
        self.sources = list(dict.fromkeys(map(home, [Game, *self._lineage()])))
        self.answers = answer_hooks((self.game, self.world), self.hooks)
        self._kernels: dict[tuple[Callable[..., Any], bool], Kernel] = {}
        for leaf in self.observation.leaves():
            if leaf.dtype != "int8" or not leaf.low <= 0 <= leaf.high:
                raise TypeError(f"{self.name}: observation field {leaf.name} must fit a signed byte and allow zero")

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), ()

    def kernel(self, function: Callable[..., Any], compiled: bool = True) -> Kernel:
        """A function over arrays of this ruleset's records. It may call the rules of any package."""
        if (function, compiled) not in self._kernels:
            self._kernels[function, compiled] = Kernel(function, self, compiled)
        return self._kernels[function, compiled]

    @property
    def fields(self) -> list[str]:
        """The name of each byte of the `observation` vector."""
        return [leaf.name for leaf in self.observation.leaves()]

    @abstractmethod
    def muster(self, roster: R) -> list[Recruit]:
        """Turn a legal roster into fighter records, one for each seat."""

    @abstractmethod
    def random_roster(self, rng: random.Random, scenario: S, size: int) -> R:
        """A random legal team of `size` for a scenario, drawn only from `rng`."""

    @abstractmethod
    def sheet(self, roster: R) -> list[dict[str, Any]]:
        """What `kq sheet` shows of a legal roster: a dict for each fighter, with at least `name` and `hp`."""

    def faults(self, roster: R, scenario: S | None) -> list[str]:
        """Every reason why a roster is not legal, each naming its fighter. A scenario may add limits of its own."""
        return []

    def seats(self, size: int) -> int:
        """The most fighters that a random team of `size` can field."""
        return size

    def configure(self, setup: Any, scenario: S) -> None:
        """Copy the ruleset's own scenario keys into its `setup` record."""

    def caption(self, fighter: Any) -> str:
        """A few words on a fighter for people watching, from its public fields alone."""
        return ""

    def life(self, world: Any, seat: int) -> float:
        """For a health bar: the share of a living fighter's life that is left, by its public fields alone."""
        return float(arena_hooks.vigour(world, seat))

    def wound(self, fighter: Any, share: float) -> None:
        """Leave an unhurt fighter about this share of its life, and never none. By default that is its `hp`, if any."""
        if "hp" in fighter.fields:
            hp = fighter.as_array()["hp"]
            hp[...] = np.ceil(hp * share)

    def facts(self, fighter: Any) -> dict[str, str]:
        """What a living fighter has now, such as its ammunition, by label. Only its own team is shown them."""
        return {}

    def preview(self, view: Any, me: int, action: int) -> Preview:
        """For people playing: what a legal action would do, by the team's knowledge."""
        return Preview()

    def why_not(self, view: Any, me: int) -> dict[str, str]:
        """For people playing: things that a living fighter might be expected to do but cannot now, and the reasons."""
        return {}

    def chance(self, view: Any, me: int, action: int) -> float | None:
        """For people playing: the chance that a legal attack hits, by the team's knowledge. None for other actions."""
        return None

    def flaws(self, view: Any) -> list[str]:
        """Why a view from outside, with every field in bounds, is still unsafe for compiled rules: `field: cause`.

        Fields that follow from others may be worked out afresh here, instead of checked.
        """
        return []

    def invariants(self) -> "list[Invariant]":
        """What `kq_env.testing` checks after each step, besides what holds in every ruleset. New ones at each call.

        They come from `invariants()` in the `invariants.py` of the ruleset's package, and of those that it extends.
        A ruleset in a single file overrides this instead.
        """
        packages = dict.fromkeys(sys.modules[each.__module__].__package__ for each in self._lineage())
        names = [f"{package}.invariants" for package in packages if package]
        modules = [importlib.import_module(name) for name in names if importlib.util.find_spec(name)]
        return [invariant for module in modules for invariant in module.invariants()]

    def _lineage(self) -> list[type]:
        return [each for each in type(self).__mro__ if issubclass(each, Ruleset) and each is not Ruleset]


def _nested(record: type[Record], name: str) -> Any:
    return record.fields[name].record


AnyRuleset = Ruleset[Any, Any]
