"""Fit stored weights to today's network by name, since a new version of the rules adds inputs and actions."""

import json
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from kq_env.arena.state import MOVES, NOBODY
from kq_env.rulesets.base import AnyRuleset
from kq_train.checkpoints import Arrays, Checkpoint
from kq_train.columns import Columns, Labels, Layout

LABELS_KEY, WEIGHT_PREFIX = "killquest.labels", "network."  # in a policy file's metadata and initializers
_RELEASED_LAYOUTS = Path(__file__).with_name("layouts-1.json")
_SINCE_FORMAT_1 = ("objective", "paths.", "relation ")  # how the names of all later inputs, columns and traits begin
# For each kind of array: which of its axes depends on the ruleset, and which of its module's labels name that axis.
_AXES = {
    "standardise.scale": (0, "inputs"),
    "standardise.shift": (0, "inputs"),
    "encode.weight": (1, "inputs"),
    "scorer.by_column": (0, "columns"),
    "scorer.bias": (0, "columns"),
    "scorer.by_trait": (0, "traits"),
    "heads": (0, "verbs"),
}
# Format 1's exporter folded the small scorers' two arrays into one, under these names.
_FOLDED = {"addmm": "scorer", "addmm_1": "enemies.scorer", "addmm_2": "allies.scorer"}


class Weights(NamedTuple):
    """A stored network's arrays, by their names in its `state_dict`. A user's own network has no labels."""

    arrays: Arrays
    labels: Labels

    def fitted(self, fresh: Arrays, labels: Labels) -> Arrays:
        """A new network's arrays, with the stored value in each place that has one. A new input gets no weight.

        Raises ValueError if the networks differ in more than their labels.
        """
        if self.arrays.keys() - fresh.keys() or not self.arrays:
            raise ValueError("the networks have different layers")
        return fresh | {name: self._fitted(name, fresh[name], labels) for name in self.arrays}

    def _fitted(self, name: str, fresh: NDArray[Any], labels: Labels) -> NDArray[Any]:
        stored, kind = self.arrays[name], next(filter(name.endswith, _AXES), None)
        if kind is None or not labels:
            if stored.shape != fresh.shape:
                raise ValueError(f"{name} has shape {stored.shape}, not {fresh.shape}")
            return stored
        axis, label = _AXES[kind]
        old, new = (each[name.removesuffix(kind) + label] for each in (self.labels, labels))
        place = {name: at for at, name in zip(range(stored.shape[axis]), old, strict=True)}
        kept = [at for at, name in enumerate(new) if name in place]
        fitted = np.zeros_like(fresh) if kind == "encode.weight" else fresh.copy()
        fitted.swapaxes(0, axis)[kept] = stored.swapaxes(0, axis)[[place[new[at]] for at in kept]]
        return fitted


def format_1_labels(ruleset: AnyRuleset) -> Labels:
    """Format 1 stored no labels. The built-in rulesets' layouts of that time are kept; another's is taken as it is."""
    layout = Layout.of(ruleset)
    if released := json.loads(_RELEASED_LAYOUTS.read_bytes()).get(ruleset.name):
        layout = Layout(**released, offsets=[*layout.offsets[:MOVES], *[NOBODY] * (len(released["names"]) - MOVES)])
    labels = Columns(layout).labels()
    return {key: [name for name in names if not name.startswith(_SINCE_FORMAT_1)] for key, names in labels.items()}


def weights_of_checkpoint(checkpoint: Checkpoint, ruleset: AnyRuleset) -> Weights:
    labels = checkpoint.state["labels"] if checkpoint.state else format_1_labels(ruleset)
    return Weights(checkpoint.groups.get("network", {}), labels)


def weights_of_policy(path: Path, ruleset: AnyRuleset) -> Weights | None:
    """The built-in network's weights, from a file that `kq train` wrote. None for any other policy."""
    import onnx

    model = onnx.load(path, format="protobuf", load_external_data=False)
    stored = {each.name: onnx.numpy_helper.to_array(each) for each in model.graph.initializer}
    arrays = {name.removeprefix(WEIGHT_PREFIX): stored[name] for name in stored if name.startswith(WEIGHT_PREFIX)}
    if labels := next((entry.value for entry in model.metadata_props if entry.key == LABELS_KEY), None):
        return Weights(arrays, json.loads(labels))
    arrays = {name: each for name, each in arrays.items() if not name.startswith("reader.") and "traits" not in name}
    arrays |= {f"{module}.by_column": stored[name] for name, module in _FOLDED.items() if name in stored}
    whole = all(f"{module}.by_column" in arrays for module in _FOLDED.values())
    return Weights(arrays, format_1_labels(ruleset)) if whole else None
