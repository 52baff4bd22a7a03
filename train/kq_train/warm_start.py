"""What `init` names: an earlier run, a policy file or a bot. Reading one needs no torch."""

from pathlib import Path
from typing import NamedTuple

from kq_agents.trained import CHAMPIONS, Champion, Trained
from kq_env.api.bots import Bot, load_bot
from kq_env.errors import KillQuestError
from kq_env.native import digest
from kq_env.rulesets.base import AnyRuleset
from kq_env.scenarios.files import read_json
from kq_train.checkpoints import CHECKPOINT, POLICY, SETTINGS, load_checkpoint
from kq_train.migration import Weights, weights_of_checkpoint, weights_of_policy

_MAX_SETTINGS_BYTES = 1_000_000


class WarmStart(NamedTuple):
    """Weights to copy, or failing that a teacher to imitate."""

    weights: Weights | None
    teacher: Bot | None

    @property
    def width(self) -> int | None:
        """Of the built-in network, if these are its weights."""
        if self.weights is None or not self.weights.labels or "refine.weight" not in self.weights.arrays:
            return None
        return len(self.weights.arrays["refine.weight"])

    @property
    def version(self) -> str:
        if self.weights is None:
            return str(getattr(self.teacher, "version", ""))
        return digest([], [each.tobytes() for each in self.weights.arrays.values()])


def load_warm_start(source: str, ruleset: AnyRuleset) -> WarmStart:
    folder = Path(source)
    if (folder / SETTINGS).is_file():
        if not (folder / CHECKPOINT).is_file():
            raise KillQuestError(f"init: {folder} has no {CHECKPOINT}; of several seeds, name one seed's folder")
        settings = read_json(folder / SETTINGS, _MAX_SETTINGS_BYTES)
        rules = str(settings.get("rules")).rpartition(" ")[0] if isinstance(settings, dict) else None
        if rules != ruleset.name:
            raise KillQuestError(f"init: {folder} was trained on the {rules} rules, not {ruleset.name}")
        teacher = load_bot(folder / POLICY, ruleset) if (folder / POLICY).is_file() else None
        return WarmStart(weights_of_checkpoint(load_checkpoint(folder), ruleset), teacher)
    try:
        bot = load_bot(source, ruleset)
    except KillQuestError as error:
        raise KillQuestError(f"init: {source} is neither a run's folder nor a bot: {error}") from None
    if isinstance(bot, Champion | Trained):
        path = bot.path if isinstance(bot, Trained) else CHAMPIONS / f"{ruleset.name}.onnx"
        return WarmStart(weights_of_policy(path, ruleset), bot)
    return WarmStart(None, bot)
