"""A recipe says what to train against, for how long and with what settings. Reading one needs no torch."""

import itertools
import os
import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple, Self

from pydantic import Field, model_validator

from kq_env.api.bots import Bot, load_bot
from kq_env.api.forms import Form
from kq_env.api.rewards import weights_of
from kq_env.api.tasks import Task, find_task
from kq_env.api.team import is_own_vision, team_number
from kq_env.errors import KillQuestError, match_name
from kq_env.rulesets.base import AnyRuleset
from kq_env.rulesets.schema import Typed, Whole
from kq_env.scenarios import Scenario
from kq_env.scenarios.files import Source, checked, read_toml
from kq_train.checkpoints import Point

if TYPE_CHECKING:
    from kq_train.migration import Weights

FORMAT_VERSION = 1
DEFAULT = "skirmish"
# A wheel holds the recipes; in a checkout they lie beside the packages.
_PACKAGED = Path(__file__).parent / "configs"
SHIPPED = _PACKAGED if _PACKAGED.is_dir() else Path(__file__).parents[2] / "configs"

SAMPLES_PER_GAME = 4096  # unless a stage says how many games, so that a small budget still makes many updates
USUAL_SPEED = 100_000  # samples a second: it spaces the evaluations of a run that goes by the clock
DISTILLING = 0.2  # of the first stage, when `init` has no weights that fit

NetworkMaker = Callable[[Any, Any], Any]  # from one fighter's observation and action spaces to a torch module
Number = Annotated[float, Field(strict=True, allow_inf_nan=False)]


class Stage(Typed):
    """docs/training.md explains each key."""

    minutes: Number = Field(5.0, gt=0, le=100_000)
    samples: Whole | None = Field(None, ge=1, le=10**13)
    team: str | None = Field(None, min_length=1)
    scenarios: Sequence[str] = Field(("skirmish",), min_length=1, max_length=32)
    opponents: Sequence[str] = Field(("hunter",), min_length=1, max_length=32)
    self_play: Number = Field(0.0, ge=0, le=1)
    imitation: Number = Field(0.0, ge=0, le=0.9)
    patience: Whole | None = Field(None, ge=1, le=1000)
    games: Whole = Field(1024, ge=1, le=16_384)
    steps: Whole = Field(16, ge=2, le=512)
    learning_rate: Number = Field(0.0015, gt=0, le=1)
    entropy: Number = Field(0.002, ge=0, le=1)
    clip: Number = Field(0.3, gt=0, le=1)
    gamma: Number = Field(0.99, gt=0, le=1)
    gae_lambda: Number = Field(0.9, ge=0, le=1)
    shaping: Number = Field(2.0, ge=0, le=10)
    reward: dict[str, Number] | None = None
    reward_sharing: Number = Field(1.0, ge=0, le=1)
    vision: str = "team"

    @property
    def options(self) -> dict[str, Any]:
        """For the environment."""
        return self.model_dump(include={"shaping", "reward", "reward_sharing", "vision"})

    @property
    def length(self) -> float:
        """In samples if it has them, or else in seconds."""
        return self.samples or 60 * self.minutes


class Recipe(Stage):
    """Its own keys are the first stage."""

    version: Whole = FORMAT_VERSION
    width: Whole = Field(128, ge=16, le=1024, multiple_of=4)
    blind: bool = False
    evaluation_games: Whole = Field(2000, ge=2, le=1_000_000)
    evaluations: Whole = Field(10, ge=0, le=1000)
    curve_games: Whole = Field(200, ge=2, le=1_000_000)
    init: str | None = Field(None, min_length=1)
    then: Sequence[Stage] = ()

    @model_validator(mode="after")
    def _check_version(self) -> Self:
        if self.version != FORMAT_VERSION:
            raise ValueError(f"version: this release reads format {FORMAT_VERSION}, not {self.version}")
        if any(stage.samples and "minutes" in stage.model_fields_set for stage in self.stages):
            raise ValueError("samples: a stage has minutes or samples, not both")
        if len({stage.samples is None for stage in self.stages}) > 1:
            raise ValueError("samples: give them for every stage, or for none")
        return self

    @property
    def stages(self) -> list[Stage]:
        return [self, *self.then]

    @property
    def seconds(self) -> float:
        return 60 * sum(stage.minutes for stage in self.stages)

    @property
    def total(self) -> float:
        """The length of all the stages, in samples or seconds."""
        return sum(stage.length for stage in self.stages)

    def spent(self, point: Point) -> float:
        """How much of `total` a run had used at a point."""
        return point.samples if self.samples else point.seconds

    def share_done(self, point: Point) -> float:
        return self.spent(point) / self.total

    def evaluation_counts(self, after: int, until: int) -> list[int]:
        """The sample counts, in a span, at which the learning curve has a point. The first is 0."""
        if not self.evaluations:
            return []
        total = max(self.evaluations, round(self.total * (1 if self.samples else USUAL_SPEED)))
        last = self.evaluations if self.samples else until * self.evaluations // total + 1
        counts = (total * number // self.evaluations for number in range(last + 1))
        return [count for count in counts if after < count <= until]


class Plan(NamedTuple):
    """A recipe with all that it names loaded and checked. It refers to no file, so any machine can follow it."""

    name: str
    recipe: Recipe
    scenarios: dict[str, Scenario]
    opponents: dict[str, Bot]
    network: NetworkMaker | None = None  # in place of the built-in one
    form: str = "bytes"  # that `network` takes
    weights: "Weights | None" = None  # from `init`, to start with
    teacher: Bot | None = None  # from `init`, to imitate in place of the first opponent
    init_version: str = ""
    task: str | None = None  # its name, if `home` is a task's scenario

    @property
    def home(self) -> Scenario:
        """Where the policy is evaluated: the first scenario of the last stage."""
        return self.scenarios[self.recipe.stages[-1].scenarios[0]]

    @property
    def title(self) -> str:
        return self.task or self.home.name

    @property
    def vision(self) -> str:
        """That of the last stage, and so of the policy."""
        return self.recipe.stages[-1].vision

    @property
    def ruleset(self) -> AnyRuleset:
        return self.home.ruleset


def recipe_names() -> list[str]:
    return sorted(file.stem for file in SHIPPED.glob("*.toml"))


def _is_path(text: str) -> bool:
    return bool(re.search(r"[./\\]", text)) and "://" not in text


def load_plan(
    source: Source = DEFAULT,
    *,
    scenarios: Sequence[str] = (),
    opponents: Sequence[str] = (),
    minutes: float | None = None,
    samples: int | None = None,
    team: str | None = None,
    reward: Mapping[str, float] | None = None,
    reward_sharing: float | None = None,
    vision: str | None = None,
    init: Source | None = None,
    blind: bool = False,
    network: NetworkMaker | None = None,
    form: str = "bytes",
) -> Plan:
    """Read a recipe, and load and check all that it names.

    Args:
        source: A shipped recipe's name, or a TOML file.
        scenarios: Scenarios or tasks. These replace every stage's, as do the options down to `vision`.
        opponents: Bots' names or `.onnx` files.
        minutes: The length of the whole run, shared among the stages in proportion.
        samples: The same in samples, which makes the run repeatable.
        team: The one team to train and evaluate, by colour.
        reward: As for the environments.
        reward_sharing: Likewise.
        vision: Likewise.
        init: A run's folder, a policy file or a bot to start from.
        blind: Show the built-in network only the clock, its seat and its mask.
        network: Your own network: a class or function that takes one fighter's observation and action spaces. It gives
            a torch module that maps a batch of observations to `(logits, value)`.
        form: The form of the observations that `network` takes.
    """
    named = isinstance(source, str) and not _is_path(source)
    path = SHIPPED / f"{match_name('recipe', str(source), recipe_names())}.toml" if named else Path(source)
    typed = checked(Recipe, read_toml(path), path)
    if minutes is not None and samples is not None:
        raise KillQuestError("give minutes or samples, not both")
    options: dict[str, Any] = {"minutes": minutes, "samples": samples, "team": team}
    options |= {"reward": reward, "reward_sharing": reward_sharing, "vision": vision}
    options = {key: value for key, value in options.items() if value is not None}
    given = checked(Stage, options, "option")

    tasks: dict[str, Task] = {}
    mixes: dict[str, Any] = {}  # the opponents of tasks that have no name

    def beside(name: str) -> str:
        return str(path.parent / name.replace("\\", "/")) if _is_path(name) else name

    def changes(stage: Stage, before: float) -> dict[str, Any]:
        changed = {key: getattr(given, key) for key in options}
        changed["scenarios"] = list(scenarios or map(beside, stage.scenarios))
        changed["opponents"] = list(opponents or map(beside, stage.opponents))
        tasks.update({name: find_task(name) for name in changed["scenarios"] if name not in tasks})
        chosen = {*stage.model_fields_set, *options, *(["opponents"] if opponents else [])}
        changed |= _task_defaults({name: tasks[name] for name in changed["scenarios"]}, chosen, mixes)
        changed["vision"] = "own" if is_own_vision(changed.get("vision", stage.vision)) else "team"
        weights_of(changed.get("reward", stage.reward))
        if minutes is not None:
            changed |= {"minutes": given.minutes * stage.length / typed.total, "samples": None}
        if given.samples:
            begins, ends = (round(given.samples * each / typed.total) for each in (before, before + stage.length))
            changed["samples"] = max(1, ends - begins)
        if (budget := changed.get("samples", stage.samples)) and "games" not in stage.model_fields_set:
            changed["games"] = min(stage.games, max(1, budget // SAMPLES_PER_GAME))
        return changed

    ends = itertools.accumulate(stage.length for stage in typed.stages)
    then = [stage.model_copy(update=changes(stage, before)) for stage, before in zip(typed.then, ends, strict=False)]
    start = os.fspath(init) if init is not None else typed.init and beside(typed.init)
    recipe = typed.model_copy(update=changes(typed, 0) | {"then": then, "blind": typed.blind or blind, "init": start})
    places = {name: task.scenario for name, task in tasks.items()}
    ruleset, *others = {place.ruleset.name: place.ruleset for place in places.values()}.values()
    if others:
        raise KillQuestError(f"scenarios: a policy plays one ruleset, not both {ruleset.name} and {others[0].name}")
    for stage in recipe.stages:
        for name in stage.scenarios if stage.team else ():
            team_number(places[name].teams, str(stage.team))
    if network is not None and (recipe.blind or (hasattr(network, "state_dict") and not isinstance(network, type))):
        cause = "blind is for the built-in one" if recipe.blind else "pass its class, so that each seed makes its own"
        raise KillQuestError(f"network: {cause}")
    form = Form(ruleset, form).name
    if network is None and form != "bytes":
        raise KillQuestError("form: the built-in network takes bytes; another form is for your own `network`")
    bots = {name: load_bot(mixes.get(name, name), ruleset) for stage in recipe.stages for name in stage.opponents}
    home = recipe.stages[-1].scenarios[0]
    plan = Plan(path.stem, recipe, places, bots, network, form, task=home if tasks[home].opponent else None)
    return plan if start is None else _warm_started(plan, start, "width" in typed.model_fields_set)


def _task_defaults(tasks: Mapping[str, Task], chosen: set[str], mixes: dict[str, Any]) -> dict[str, Any]:
    """What a stage's tasks say of the keys that the user has not chosen. An opponent with no name goes into `mixes`."""
    brought = []
    for name, task in tasks.items():
        keys = {key: value for key, value in task.options.items() if key in ("reward", "reward_sharing", "vision")}
        if task.opponent is not None:
            if isinstance(task.opponent, list | tuple) and "opponents" not in chosen:
                raise KillQuestError(f"{name} has a bot for each team, and training takes one for all: give opponents")
            label = task.opponent if isinstance(task.opponent, str) else f"{name}'s opponent"
            mixes[label], teams = task.opponent, task.scenario.teams
            keys |= {"opponents": [label], "team": teams[team_number(teams, task.options.get("team", 0))]}
        brought.append({key: value for key, value in keys.items() if key not in chosen})
    for key in sorted({key for keys in brought for key in keys}):
        if any(keys.get(key) != brought[0].get(key) for keys in brought):
            raise KillQuestError(f"scenarios: {' and '.join(tasks)} differ in their {key}, so the stage must give it")
    return brought[0]


def _warm_started(plan: Plan, source: str, keep_width: bool) -> Plan:
    """Copy the weights where the network is the same, and skip imitation, which would undo them. Otherwise distil."""
    from kq_train.warm_start import load_warm_start

    start, recipe = load_warm_start(source, plan.ruleset), plan.recipe
    plan = plan._replace(init_version=start.version)
    if plan.network is not None:
        same = start.weights is not None and not start.weights.labels
    else:
        same = start.width is not None and (start.width == recipe.width or not keep_width)
    if same:
        recipe = recipe.model_copy(update={"imitation": 0.0, "width": start.width or recipe.width})
        return plan._replace(recipe=recipe, weights=start.weights)
    if start.teacher is None:
        raise KillQuestError(f"init: {source} has another network, and no finished policy to imitate")
    recipe = recipe.model_copy(update={"imitation": max(recipe.imitation, DISTILLING)})
    return plan._replace(recipe=recipe, teacher=start.teacher)
