"""Training with Stable-Baselines3. This is the only package that imports torch, and only when it is used."""

import importlib.util
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from kq_train.export import export_policy
    from kq_train.vec_env import TeamVecEnv

__all__ = ["TeamVecEnv", "export_policy"]

_EXTRA = ("torch", "stable_baselines3", "sb3_contrib", "tensorboard", "onnx", "onnxscript", "matplotlib", "filelock")


def require(*modules: str) -> None:
    """Say how to install what training needs, before an import fails deep inside it. By default that is everything."""
    from kq_env.errors import KillQuestError

    if missing := [name for name in modules or _EXTRA if importlib.util.find_spec(name) is None]:
        raise KillQuestError(f"training needs {', '.join(missing)}: install killquest with its `train` extra")


def __getattr__(name: str) -> Any:
    if name == "export_policy":
        require("torch", "stable_baselines3", "sb3_contrib", "onnx", "onnxscript")
        return importlib.import_module("kq_train.export").export_policy
    if name != "TeamVecEnv":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    require("torch", "stable_baselines3")
    return importlib.import_module("kq_train.vec_env").TeamVecEnv
