"""The games. Each is imported, and compiled, only when a scenario names it."""

import functools
from importlib.metadata import EntryPoint, entry_points
from typing import TYPE_CHECKING

from kq_env.errors import match_name

if TYPE_CHECKING:
    from kq_env.rulesets.base import AnyRuleset

GROUP = "killquest.rulesets"
_BUILT_IN = {
    "killquest": "KillQuest",
    "killsplosion": "Killsplosion",
    "vgq": "VideoGameQuest",
    "sskiller": "SSKiller",
    "quest": "Quest",
}
_loaded: dict[str, "AnyRuleset"] = {}


@functools.cache
def _installed() -> dict[str, EntryPoint]:
    own = {name: EntryPoint(name, f"{__name__}.{name}.ruleset:{cls}", GROUP) for name, cls in _BUILT_IN.items()}
    return own | {entry.name: entry for entry in entry_points(group=GROUP) if entry.name not in own}


def ruleset_names() -> list[str]:
    """The names of the built-in, installed and registered rulesets."""
    return list(_installed() | _loaded)


def register_ruleset(ruleset: "type[AnyRuleset]") -> None:
    """Make a `Ruleset` subclass known to this process, so that a scenario can name it.

    An installed package uses the `killquest.rulesets` entry point instead.
    """
    _loaded[ruleset.name] = ruleset()


def get_ruleset(name: str) -> "AnyRuleset":
    """The ruleset called `name`, such as "killquest". Raises `KillQuestError` if there is none."""
    name = match_name("ruleset", name, ruleset_names())
    if name not in _loaded:
        _loaded[name] = _installed()[name].load()()
    return _loaded[name]
