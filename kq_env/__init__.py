"""KillQuest: five tabletop combat games as one multi-agent reinforcement-learning environment.

Start with `parallel_env` (PettingZoo), `gymnasium.make("kq_env:KillQuest-v0")` or `Batch` (many games as arrays).
Importing this package registers the environments. The engine is loaded only when one is first made.
"""

import importlib
from typing import TYPE_CHECKING, Any

import gymnasium
import pettingzoo

from kq_env.errors import KillQuestError

if TYPE_CHECKING:
    from kq_env.api.aec import env
    from kq_env.api.batch import Batch
    from kq_env.api.bots import load_bot
    from kq_env.api.parallel import parallel_env
    from kq_env.scenarios import load_scenario, scenario_from

__all__ = ["Batch", "KillQuestError", "env", "load_bot", "load_scenario", "parallel_env", "scenario_from"]

_HOMES = {
    "Batch": "kq_env.api.batch",
    "env": "kq_env.api.aec",
    "load_bot": "kq_env.api.bots",
    "load_scenario": "kq_env.scenarios",
    "parallel_env": "kq_env.api.parallel",
    "scenario_from": "kq_env.scenarios",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})


gymnasium.register(
    "KillQuest-v0",
    "kq_env.api.gymnasium_env:GymnasiumEnv",
    vector_entry_point="kq_env.api.gymnasium_env:GymnasiumVectorEnv",
)
gymnasium.register("KillQuestDraft-v0", "kq_env.handler.draft_env:DraftEnv")
if hasattr(pettingzoo, "register"):  # older releases have no registry
    pettingzoo.register("parallel", "kq_env/killquest-v0", entry_point="kq_env.api.parallel:parallel_env")
    pettingzoo.register("aec", "kq_env/killquest-v0", entry_point="kq_env.api.aec:env")
