"""Write a network as a stamped ONNX policy. docs/policies.md describes the file."""

import copy
import logging
import warnings

import torch
from torch import Tensor, nn

from kq_agents.trained import INPUTS, STAMP_KEY, Stamp, idle_observations
from kq_env.rulesets.base import AnyRuleset
from kq_train.network import Network, tensors

MASKED_LOGIT = -1e9


class DensePolicy(nn.Module):
    """A network in float32 on the CPU, with a logit for every action."""

    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = copy.deepcopy(network).cpu()
        self.network.extractor.pad_to = 1

    def forward(self, action_mask: Tensor, grid: Tensor, observation: Tensor) -> tuple[Tensor, Tensor]:
        features = self.network.extractor(grid, observation, action_mask)
        logits, value = self.network.logits(features)
        fighters, actions = action_mask.shape
        every = torch.full((fighters * actions,), MASKED_LOGIT)
        return every.scatter(0, features.chooser * actions + features.action, logits).view(-1, actions), value[
            :fighters
        ]


def export(network: Network, ruleset: AnyRuleset) -> bytes:
    example, fighters = tensors(idle_observations(ruleset, 3)), torch.export.Dim("fighters", max=2**24)
    # The exporter remarks on its own internals, and on packages that it could use and we do not.
    for name in ("torch.onnx", "onnxscript", "onnx_ir"):
        logging.getLogger(name).setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"), torch.no_grad():
        program = torch.onnx.export(
            DensePolicy(network).eval(),
            tuple(example[key] for key in INPUTS),
            input_names=INPUTS,
            output_names=["logits", "value"],
            dynamic_shapes=[{0: fighters}] * len(INPUTS),
            opset_version=18,
            dynamo=True,
            verbose=False,
        )
    assert program is not None
    model = program.model_proto
    for part in (model.graph, *model.graph.node, *model.graph.value_info, *model.graph.input, *model.graph.output):
        del part.metadata_props[:]  # stack traces, with the paths of whoever trained it
    model.metadata_props.add(key=STAMP_KEY, value=Stamp.of(ruleset).model_dump_json())
    data: bytes = model.SerializeToString()
    return data
