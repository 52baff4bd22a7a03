"""A recipe says what to train against, for how long and with what settings. Reading one needs no torch."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, NamedTuple, Self

from pydantic import Field, model_validator

from kq_env.api.bots import Bot, load_bot
from kq_env.errors import KillQuestError, match_name
from kq_env.rulesets.base import AnyRuleset
from kq_env.rulesets.schema import Typed, Whole
from kq_env.scenarios import Scenario, load_scenario
from kq_env.scenarios.files import Source, checked, read_toml

FORMAT_VERSION = 1
DEFAULT = "skirmish"
# A wheel holds the recipes; in a checkout they lie beside the packages.
_PACKAGED = Path(__file__).parent / "configs"
SHIPPED = _PACKAGED if _PACKAGED.is_dir() else Path(__file__).parents[2] / "configs"

Number = Annotated[float, Field(strict=True, allow_inf_nan=False)]


class Stage(Typed):
    """docs/training.md explains each key."""

    minutes: Number = Field(5.0, gt=0, le=100_000)
    scenarios: Sequence[str] = Field(("skirmish",), min_length=1, max_length=32)
    opponents: Sequence[str] = Field(("hunter",), min_length=1, max_length=32)
    self_play: Number = Field(0.0, ge=0, le=1)
    imitation: Number = Field(0.0, ge=0, le=0.9)
    games: Whole = Field(1024, ge=1, le=16_384)
    steps: Whole = Field(16, ge=2, le=512)
    learning_rate: Number = Field(0.0015, gt=0, le=1)
    entropy: Number = Field(0.002, ge=0, le=1)
    clip: Number = Field(0.3, gt=0, le=1)
    gamma: Number = Field(0.99, gt=0, le=1)
    gae_lambda: Number = Field(0.9, ge=0, le=1)
    shaping: Number = Field(2.0, ge=0, le=10)


class Recipe(Stage):
    """Its own keys are the first stage."""

    version: Whole = FORMAT_VERSION
    width: Whole = Field(128, ge=16, le=1024, multiple_of=4)
    blind: bool = False
    evaluation_games: Whole = Field(2000, ge=2, le=1_000_000)
    then: Sequence[Stage] = ()

    @model_validator(mode="after")
    def _check_version(self) -> Self:
        if self.version != FORMAT_VERSION:
            raise ValueError(f"version: this release reads format {FORMAT_VERSION}, not {self.version}")
        return self

    @property
    def stages(self) -> list[Stage]:
        return [self, *self.then]

    @property
    def seconds(self) -> float:
        return 60 * sum(stage.minutes for stage in self.stages)


class Plan(NamedTuple):
    """A recipe with all that it names loaded and checked. It refers to no file, so any machine can follow it."""

    name: str
    recipe: Recipe
    scenarios: dict[str, Scenario]
    opponents: dict[str, Bot]

    @property
    def home(self) -> Scenario:
        """Where the policy is evaluated: the first scenario of the last stage."""
        return self.scenarios[self.recipe.stages[-1].scenarios[0]]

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
    blind: bool = False,
) -> Plan:
    """A shipped recipe by name, or a TOML file. The options replace every stage's; `minutes` is shared among them."""
    named = isinstance(source, str) and not _is_path(source)
    path = SHIPPED / f"{match_name('recipe', str(source), recipe_names())}.toml" if named else Path(source)
    typed = checked(Recipe, read_toml(path), path)
    if minutes is not None:
        minutes = checked(Stage, {"minutes": minutes}, "option").minutes

    def changes(stage: Stage) -> dict[str, Any]:
        def beside(names: Sequence[str]) -> list[str]:
            return [str(path.parent / name.replace("\\", "/")) if _is_path(name) else name for name in names]

        return {
            "scenarios": list(scenarios or beside(stage.scenarios)),
            "opponents": list(opponents or beside(stage.opponents)),
            "minutes": stage.minutes if minutes is None else minutes * stage.minutes * 60 / typed.seconds,
        }

    then = [stage.model_copy(update=changes(stage)) for stage in typed.then]
    recipe = typed.model_copy(update=changes(typed) | {"then": then, "blind": typed.blind or blind})
    places = {name: load_scenario(name) for stage in recipe.stages for name in stage.scenarios}
    ruleset, *others = {place.ruleset.name: place.ruleset for place in places.values()}.values()
    if others:
        raise KillQuestError(f"scenarios: a policy plays one ruleset, not both {ruleset.name} and {others[0].name}")
    bots = {name: load_bot(name, ruleset) for stage in recipe.stages for name in stage.opponents}
    return Plan(path.stem, recipe, places, bots)
