"""Trained policies as bots. A policy is an ONNX file: running one needs no torch and unpickles nothing."""

import functools
import hashlib
import os
import re
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydantic import ValidationError

from kq_agents.levels import Fallible
from kq_agents.stamp import STAMP_FORMAT, STAMP_KEY, Columns, Stamp
from kq_env.api.team import Observations, TeamView, blank_observations
from kq_env.errors import KillQuestError
from kq_env.rulesets.base import AnyRuleset

# onnxruntime reports to Microsoft unless this is set when it starts. Whatever in this project may import it, the
# exporter included, imports this module first.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

__all__ = ["CHAMPIONS", "STAMP_KEY", "Champion", "Stamp", "Trained"]

INPUTS = ("action_mask", "grid", "observation")
MAX_BYTES = 256_000_000
CHAMPIONS = Path(__file__).parent / "champions"
REDRAWS = 16  # see `protocol.lending`


class Trained:
    """A policy file. It takes the likeliest action, or if `sampled` draws one by the team's `luck`."""

    stateless = True

    def __init__(self, path: str | os.PathLike[str], sampled: bool = False) -> None:
        self.path, self.sampled, self.redraws = Path(path), sampled, REDRAWS * sampled
        try:
            with self.path.open("rb") as file:
                self._model = file.read(MAX_BYTES + 1)
        except OSError as error:
            raise KillQuestError(f"{path}: {error.strerror}") from None
        if len(self._model) > MAX_BYTES:
            raise KillQuestError(f"{path}: larger than the limit of {MAX_BYTES // 1_000_000} MB")
        self.version = _version([self._model], sampled)
        self.stamp = self._read_stamp()
        self._columns: dict[AnyRuleset, Columns] = {}

    def sampling(self) -> "Trained":
        return Trained(self.path, sampled=True)

    def __getstate__(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if key != "_session"} | {"_columns": {}}

    @functools.cached_property
    def _session(self) -> Any:
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # a pool would not survive a fork, and its sums would vary from run to run
        options.log_severity_level = 4
        # Weights in another file would be outside the policy's hash, so they are sought where no file can be.
        options.add_session_config_entry("session.model_external_initializers_file_folder_path", os.devnull)
        try:
            return onnxruntime.InferenceSession(self._model, options, ["CPUExecutionProvider"], enable_fallback=False)
        except Exception as error:  # onnxruntime's errors share no other base
            if re.search(f"external (data|tensor)|{os.devnull}\\b", str(error), re.IGNORECASE):
                raise KillQuestError(
                    f"{self.path}: takes weights from another file, and a policy must be one file: "
                    "save it again with onnx.save(onnx.load(OLD), NEW)"
                ) from None
            raise KillQuestError(f"{self.path}: not an ONNX model that can be run: {error}") from None

    def _read_stamp(self) -> Stamp:
        text = self._session.get_modelmeta().custom_metadata_map.get(STAMP_KEY)
        if text is None:
            raise KillQuestError(f"{self.path}: has no layout: its metadata lacks the {STAMP_KEY!r} stamp")
        try:
            stamp = Stamp.model_validate_json(text)
        except ValidationError as error:
            fault = error.errors()[0]
            raise KillQuestError(f"{self.path}: stamp {'.'.join(map(str, fault['loc']))}: {fault['msg']}") from None
        if stamp.format != STAMP_FORMAT:
            raise KillQuestError(f"{self.path}: this release reads stamp format {STAMP_FORMAT}, not {stamp.format}")
        return stamp

    def check(self, ruleset: AnyRuleset) -> None:
        if ruleset not in self._columns:
            try:
                columns = self.stamp.columns(ruleset)
            except KillQuestError as error:
                raise KillQuestError(f"{self.path}: {error}") from None
            self.logits(columns.inputs(idle_observations(ruleset, 1)))
            self._columns[ruleset] = columns

    def logits(self, observations: Observations) -> NDArray[np.float32]:
        """[fighters, actions], for observations in the policy's own layout, with one row for each fighter."""
        try:
            (logits,) = self._session.run(["logits"], {key: observations[key] for key in INPUTS})
        except Exception as error:
            raise KillQuestError(f"{self.path}: failed to run: {error}") from None
        legal = observations["action_mask"] != 0
        if np.shape(logits) != legal.shape or not np.isfinite(logits[legal]).all():
            raise KillQuestError(f"{self.path}: `logits` must hold a finite number for each fighter's legal actions")
        return np.where(legal, logits, np.float32(-np.inf))

    def act(self, team: TeamView) -> NDArray[np.int64]:
        self.check(team.ruleset)
        columns = self._columns[team.ruleset]
        observations = columns.inputs(team.observe(vision=self.stamp.vision))
        deciding = observations["action_mask"][..., 1:].any(axis=-1)
        actions = np.zeros(deciding.shape, np.int64)
        if deciding.any():
            logits = self.logits({key: array[deciding] for key, array in observations.items()})
            if self.sampled:
                weights = np.exp(logits - logits.max(axis=1, keepdims=True)).cumsum(axis=1)
                actions[deciding] = (weights > _draws(team)[deciding][:, None] * weights[:, -1:]).argmax(axis=1)
            else:
                actions[deciding] = logits.argmax(axis=1)
        return columns.actions[actions]


def idle_observations(ruleset: AnyRuleset, fighters: int) -> Observations:
    """What the fallen observe: zeros, and a mask that allows only waiting."""
    observations = {key: np.zeros_like(array[0]) for key, array in blank_observations(ruleset, 1, fighters)[0].items()}
    observations["action_mask"][:, 0] = 1
    return observations


def _draws(team: TeamView) -> NDArray[np.float64]:
    """[games, size]: a number from 0 up to 1 for each fighter, by SplitMix64 from its luck, the clock and its seat."""
    luck, rounds, step = (team.records[name].astype(np.uint64)[:, None] for name in ("luck", "round", "step"))
    word = (luck << 32 | rounds << 8 | step << 6 | np.arange(team.size, dtype=np.uint64)) * 0x9E3779B97F4A7C15
    word = (word ^ word >> 30) * 0xBF58476D1CE4E5B9
    word = (word ^ word >> 27) * 0x94D049BB133111EB
    draws: NDArray[np.float64] = (word >> 32) / 2**32
    return draws


def _version(models: list[bytes], sampled: bool) -> str:
    return f"{hashlib.sha256(b''.join(models)).hexdigest()[:12]}-{'sampled' if sampled else 'hard'}"


def from_spec(spec: str) -> Trained:
    return Trained(spec)


class Champion:
    """The shipped policy of whichever ruleset is being played."""

    stateless = True

    def __init__(self, sampled: bool = False) -> None:
        self.sampled, self.redraws = sampled, REDRAWS * sampled
        self._policies: dict[str, Trained] = {}

    def sampling(self) -> "Champion":
        return Champion(sampled=True)

    @functools.cached_property
    def version(self) -> str:
        return _version([file.read_bytes() for file in sorted(CHAMPIONS.glob("*.onnx"))], self.sampled)

    def _policy(self, ruleset: AnyRuleset) -> Trained:
        if ruleset.name not in self._policies:
            file = CHAMPIONS / f"{ruleset.name}.onnx"
            if not file.exists():
                raise KillQuestError(f"there is no champion for the {ruleset.name} rules; `kq train` can make a policy")
            self._policies[ruleset.name] = Trained(file, self.sampled)
        return self._policies[ruleset.name]

    def check(self, ruleset: AnyRuleset) -> None:
        self._policy(ruleset).check(ruleset)

    def act(self, team: TeamView) -> NDArray[np.int64]:
        return self._policy(team.ruleset).act(team)


class NormalChampion(Fallible):
    def __init__(self) -> None:
        super().__init__(Champion(), "normal")


class EasyChampion(Fallible):
    def __init__(self) -> None:
        super().__init__(Champion(), "easy")
