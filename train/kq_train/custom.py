"""A user's own torch module, as a network for the trainer or the exporter. It takes observations in any `form`."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import embedding

from kq_agents.trained import idle_observations
from kq_env.api.forms import Form
from kq_env.api.names import unpack_grid
from kq_env.arena import square_values
from kq_env.arena.grid import RADIUS
from kq_env.arena.observation import PLANES
from kq_env.errors import KillQuestError
from kq_env.rulesets.base import AnyRuleset
from kq_train.features import constant, rows_and_columns
from kq_train.network import ActorCritic, Scores, tensors


class TorchForm(nn.Module):
    """What `Form` does, in operations that ONNX has, so that a policy file takes bytes whatever its form."""

    def __init__(self, ruleset: AnyRuleset, name: str) -> None:
        super().__init__()
        form = Form(ruleset, name)
        self.name, self.scale = form.name, constant(form.scale, torch.float32)
        self.nearby = slice(RADIUS - form.radius, RADIUS + form.radius + 1)
        self.edge_values = constant(np.stack([square_values.EAST, square_values.SOUTH], 1), torch.float32)
        self.feature_values = constant(square_values.FEATURE[:, None], torch.float32)
        self.occupant_values = constant(square_values.OCCUPANT[:, None], torch.float32)
        # Each byte of a square sets only its own plane's channels, so a square's channels are a sum of table rows.
        alone = np.arange(256, dtype=np.uint8)[:, None] * np.eye(len(PLANES), dtype=np.uint8)[:, None]
        self.channels = constant(unpack_grid(alone).reshape(256 * len(PLANES), -1), torch.float32)
        self.plane_start = constant(256 * np.arange(len(PLANES)))

    def forward(self, observations: Mapping[str, Tensor]) -> Any:
        if self.name == "bytes":
            return dict(observations)
        mask, fields = observations["action_mask"], observations["observation"].float() / self.scale
        grid = observations["grid"].long()
        if self.name == "compact":
            edges, _, marks, contents = grid[:, self.nearby, self.nearby].unbind(3)
            planes = [
                embedding(edges, self.edge_values),
                embedding(contents * 256 + marks, self.feature_values),
                embedding(contents, self.occupant_values),
            ]
            return {"action_mask": mask, "observation": torch.cat([fields, torch.cat(planes, 3).flatten(1)], 1)}
        bits = embedding(grid + self.plane_start, self.channels).sum(3)
        if self.name == "floats":
            return {"action_mask": mask, "grid": bits, "observation": fields}
        flat = torch.cat([fields, bits.flatten(1)], 1)
        return flat if self.name == "flat" else {"action_mask": mask.float(), "observations": flat}


class FormedModule(nn.Module):
    """A module that is given its own form of some fighters' observations, and returns logits or (logits, value)."""

    def __init__(self, module: nn.Module, ruleset: AnyRuleset, form: str) -> None:
        super().__init__()
        self.module, self.form = module.eval(), TorchForm(ruleset, form)
        name, wanted = type(module).__name__, (2, len(ruleset.actions))
        try:
            with torch.no_grad():
                logits, *values = self(tensors(idle_observations(ruleset, 2)))
        except (RuntimeError, TypeError, LookupError, AttributeError, ValueError) as error:
            raise KillQuestError(
                f"{name} failed on {ruleset.name} observations in form {self.form.name!r}: {error}"
            ) from error
        if logits.shape != wanted or [value.shape for value in values] not in ([], [(2,)]):
            shapes = [tuple(each.shape) for each in (logits, *values)]
            raise KillQuestError(f"{name} must give two fighters logits {wanted}, and any value (2,), not {shapes}")
        self.has_value = bool(values)

    def forward(self, observations: Mapping[str, Tensor]) -> tuple[Tensor, ...]:
        output = self.module(self.form(observations))
        logits, *values = output if isinstance(output, tuple | list) else [output]
        return logits.float(), *(value.float().flatten() for value in values)


class DenseFeatures(NamedTuple):
    observations: dict[str, Tensor]  # as bytes, and with one spare row, so that no batch is empty
    chooser: Tensor
    action: Tensor


class CustomNetwork(ActorCritic):
    def __init__(self, module: nn.Module, ruleset: AnyRuleset, form: str) -> None:
        super().__init__()
        self.formed = FormedModule(module, ruleset, form)
        if not self.formed.has_value:
            raise KillQuestError(f"{type(module).__name__} must return (logits, value) to be trained")

    def extract(self, observations: Mapping[str, Tensor]) -> DenseFeatures:
        padded = {key: torch.cat([each, each.new_ones(1, *each.shape[1:])]) for key, each in observations.items()}
        return DenseFeatures(padded, *rows_and_columns(observations["action_mask"]))

    def logits(self, features: DenseFeatures) -> Scores:
        logits, value = self.formed(features.observations)
        return logits[features.chooser, features.action], value, torch.zeros_like(value)
