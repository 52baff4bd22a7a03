"""Bots as a user types them on the command line: all that `load_bot` takes, and also Python code.

Naming code runs it, so nothing that comes from a file or a client may be passed here.
"""

import importlib
import importlib.util
import re
import sys
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any

from kq_env.api.bots import Bot, is_url, load_bot, split_level, with_level
from kq_env.errors import KillQuestError, unknown
from kq_env.native import digest
from kq_env.rulesets.base import AnyRuleset

_CODE = re.compile(r"(?P<module>.+\.py|[\w.]+):(?P<name>[^\W\d]\w*)")
FILES: dict[str, Path] = {}  # those that have been run, by their modules' names


def names_code(spec: str) -> bool:
    """Whether it reads `FILE.py:NAME` or `MODULE:NAME`, with or without a level."""
    return not is_url(spec) and _CODE.fullmatch(split_level(spec)[0]) is not None


def load_typed(spec: str, ruleset: AnyRuleset | None = None) -> Bot:
    """NAME may be a bot, a class of bot that takes no arguments, or a function of one fighter's observation."""
    return maker_of(spec, ruleset)()


def maker_of(spec: str, ruleset: AnyRuleset | None = None) -> Callable[[], Bot]:
    """As `load_typed`, but any code is read only now. Each call of the result makes a new instance of a class."""
    if spec.endswith(".py") and not is_url(spec):
        raise KillQuestError(f"{spec}: say which bot in the file, as in {spec}:MyBot")
    if not names_code(spec):
        return lambda: load_bot(spec, ruleset)
    module, (name, level) = module_of(spec), split_level(spec.rpartition(":")[2])
    if not hasattr(module, name):
        raise KillQuestError(f"{spec}: {unknown('name', name, [each for each in vars(module) if each[0] != '_'])}")
    found: Any = getattr(module, name)

    def make() -> Bot:
        try:
            return with_level(load_bot(found() if isinstance(found, type) else found, ruleset), level)
        except Exception as error:
            raise KillQuestError(f"{spec}: {describe(error)}") from None

    return make


def module_of(spec: str) -> ModuleType:
    source = spec.rpartition(":")[0]
    if source.endswith(".py") and not Path(source).is_file():
        raise KillQuestError(f"{source}: no such file")
    try:
        return _run_file(Path(source).resolve()) if source.endswith(".py") else importlib.import_module(source)
    except Exception as error:
        raise KillQuestError(f"{source}: {describe(error)}") from None


def _run_file(path: Path) -> ModuleType:
    """The module's name is its own, as two people's `bot.py` may meet. It can import its neighbours."""
    name = f"{path.stem}_{digest([path], path)}"
    if name not in sys.modules:
        found: Any = importlib.util.spec_from_file_location(name, path)
        sys.path.append(str(path.parent))
        sys.modules[name] = importlib.util.module_from_spec(found)
        try:
            found.loader.exec_module(sys.modules[name])
        except BaseException:
            del sys.modules[name]
            raise
        FILES[name] = path
    return sys.modules[name]


def describe(error: BaseException) -> str:
    """An exception in one short line."""
    words = str(error) if isinstance(error, KillQuestError) else f"{type(error).__name__}: {error}"
    return "".join(each if each.isprintable() else " " for each in words[:300])
