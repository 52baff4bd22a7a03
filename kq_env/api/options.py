"""The options that every interface takes, and a check that gives a misspelt one a suggestion."""

import functools
import inspect
from collections.abc import Callable, Mapping
from typing import ParamSpec, TypedDict

from kq_env.errors import KillQuestError, unknown

P = ParamSpec("P")


class Options(TypedDict, total=False):
    """The keyword arguments that every interface takes.

    Attributes:
        team: The learners' team when there is an `opponent`, by colour or number. Default "red".
        max_cycles: Truncate an episode after this many steps, if the scenario's last round has not come first.
        reward: A weight for any of `win`, `loss`, `damage_dealt`, `damage_taken`, `kills`, `death`, `friendly_damage`
            and `friendly_kills`. One that is left out is 0, but `loss` is minus `win`. Default `{"win": 1}`.
        reward_sharing: From 0, where a fighter is paid for its own tallies, to 1, the default, for its team's.
        shaping: The weight of a potential-based shaping reward, which cancels over each episode. Default 0.
        form: The observation format: "bytes" (the default), "floats", "compact", "flat" or "rllib".
        vision: "team", the default, or "own", where a fighter observes and can name only the enemies that it sees.
        render_mode: "ansi", "rgb_array", "human" or None.
        render_team: Draw only what this team knows. None draws everything.
        compiled: False runs the same rules as plain Python, hundreds of times slower, for a debugger.
    """

    team: int | str
    max_cycles: int | None
    reward: Mapping[str, float] | None
    reward_sharing: float
    shaping: float
    form: str
    vision: str
    render_mode: str | None
    render_team: int | str | None
    compiled: bool


def known_options(initialiser: Callable[P, None]) -> Callable[P, None]:
    """Decorate an `__init__`, so that an unknown keyword raises a KillQuestError that suggests the nearest.

    A parameter `**options` stands for those of `Options`.
    """
    _, *options = inspect.signature(initialiser).parameters
    if options[-1] == "options":
        options[-1:] = Options.__annotations__

    @functools.wraps(initialiser)
    def checked(*args: P.args, **given: P.kwargs) -> None:
        if faults := [unknown("option", name, options) for name in given if name not in options]:
            raise KillQuestError("\n".join(faults))
        initialiser(*args, **given)

    return checked
