"""Write a network as a stamped ONNX policy. docs/policies.md describes the file."""

import copy
import json
import logging
import os
import warnings
from collections.abc import Mapping, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any

import onnx
import torch
from stable_baselines3.common.base_class import BaseAlgorithm
from torch import Tensor, nn

from kq_agents.trained import INPUTS, MAX_BYTES, STAMP_KEY, Stamp, idle_observations
from kq_env.api.forms import Form
from kq_env.api.tasks import Playable, find_task
from kq_env.api.team import is_own_vision
from kq_env.errors import KillQuestError
from kq_env.native import cache_key, cached
from kq_env.rulesets import get_ruleset, ruleset_names
from kq_env.rulesets.base import AnyRuleset
from kq_env.scenarios.files import check_writable, write_atomically
from kq_train.custom import CustomNetwork, FormedModule
from kq_train.migration import LABELS_KEY, WEIGHT_PREFIX
from kq_train.network import ActorCritic, Network, tensors
from kq_train.sb3_policy import SB3Module, matching_forms
from kq_train.vec_env import TeamVecEnv

MASKED_LOGIT = -1e9
OUTPUTS = ("logits", "value")
_GRAPH_SOURCES = [
    Path(__file__).with_name(f"{name}.py")
    for name in ("export", "network", "features", "columns", "squares", "relations")
]


class DensePolicy(nn.Module):
    """The built-in network in float32 on the CPU, with a logit for every action."""

    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = copy.deepcopy(network).cpu()
        self.network.extractor.pad_to = 1

    def forward(self, action_mask: Tensor, grid: Tensor, observation: Tensor) -> tuple[Tensor, Tensor]:
        features = self.network.extractor(grid, observation, action_mask)
        logits, value, _ = self.network.logits(features)
        fighters, actions = action_mask.shape
        every = torch.full((fighters * actions,), MASKED_LOGIT)
        every = every.scatter(0, features.chooser * actions + features.action, logits)
        return every.view(-1, actions), value[:fighters]


class _WeightsAsInputs(nn.Module):
    """Its graph serves every network of one shape."""

    def __init__(self, policy: DensePolicy) -> None:
        super().__init__()
        self.policy, self.names = policy, list(policy.state_dict())

    def forward(self, action_mask: Tensor, grid: Tensor, observation: Tensor, weights: list[Tensor]) -> Any:
        named = dict(zip(self.names, weights, strict=True))
        return torch.func.functional_call(self.policy, named, (action_mask, grid, observation))


class _MaskedModule(nn.Module):
    def __init__(self, formed: FormedModule) -> None:
        super().__init__()
        self.formed = formed

    def forward(self, action_mask: Tensor, grid: Tensor, observation: Tensor) -> tuple[Tensor, ...]:
        logits, *values = self.formed({"action_mask": action_mask, "grid": grid, "observation": observation})
        return torch.where(action_mask.bool(), logits, MASKED_LOGIT), *values


def _traced(module: nn.Module, ruleset: AnyRuleset, outputs: Sequence[str], weights: Mapping[str, Tensor]) -> bytes:
    example, fighters = tensors(idle_observations(ruleset, 3)), torch.export.Dim("fighters", max=2**24)
    inputs: list[Any] = [example[key] for key in INPUTS]
    shapes: list[Any] = [{0: fighters}] * len(INPUTS)
    if weights:
        inputs.append([each.clone() for each in weights.values()])
        shapes.append([None] * len(weights))
    # The exporter remarks on its own internals, and on packages that it could use and we do not.
    for name in ("torch.onnx", "onnxscript", "onnx_ir"):
        logging.getLogger(name).setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"), torch.no_grad():
        program = torch.onnx.export(
            module.eval(),
            tuple(inputs),
            input_names=[*INPUTS, *weights],
            output_names=outputs,
            dynamic_shapes=shapes,
            opset_version=18,
            dynamo=True,
            verbose=False,
        )
    assert program is not None
    model = program.model_proto
    graph = model.graph
    for part in (graph, *graph.node, *graph.value_info, *graph.input, *graph.output, *graph.initializer):
        del part.metadata_props[:]  # stack traces, with the paths of whoever trained it
    data: bytes = model.SerializeToString()
    return data


def _built_in(network: Network, ruleset: AnyRuleset) -> onnx.ModelProto:
    """Tracing takes many seconds and does not depend on the weights, so the graph is cached without them."""
    policy = DensePolicy(network)
    weights = policy.state_dict()
    assert all(name.startswith(WEIGHT_PREFIX) for name in weights)
    terms = network.width, network.extractor.blind, [version(name) for name in ("torch", "onnxscript")]
    key = cache_key([*_GRAPH_SOURCES, *ruleset.sources], ruleset.name, terms)
    graph = cached(f"graph-{key}", lambda: _traced(_WeightsAsInputs(policy), ruleset, OUTPUTS, weights), bytes, bytes)
    model = onnx.load_from_string(graph)
    del model.graph.input[len(INPUTS) :]
    used = {name for node in model.graph.node for name in node.input}  # onnxruntime would warn of the own critic's
    model.graph.initializer.extend(
        onnx.numpy_helper.from_array(each.numpy(), name) for name, each in weights.items() if name in used
    )
    model.metadata_props.add(key=LABELS_KEY, value=json.dumps(network.labels))
    return model


def export(network: ActorCritic | FormedModule, ruleset: AnyRuleset, vision: str = "team") -> bytes:
    """The bytes of a policy file."""
    if isinstance(network, Network):
        model = _built_in(network, ruleset)
    else:
        formed = copy.deepcopy(network.formed).cpu() if isinstance(network, CustomNetwork) else network
        assert isinstance(formed, FormedModule)
        try:
            model = onnx.load_from_string(_traced(_MaskedModule(formed), ruleset, OUTPUTS[: 1 + formed.has_value], {}))
        except torch.onnx.OnnxExporterError as error:
            cause = str(error.__cause__ or error).strip().splitlines()[0]
            raise KillQuestError(f"torch cannot export {type(formed.module).__name__} to ONNX: {cause}") from error
    model.metadata_props.add(key=STAMP_KEY, value=json.dumps(Stamp.of(ruleset).model_dump() | {"vision": vision}))
    data: bytes = model.SerializeToString()
    if len(data) > MAX_BYTES:
        raise KillQuestError(f"the policy takes {len(data) // 10**6} MB, and the limit is {MAX_BYTES // 10**6} MB")
    return data


def export_policy(
    model: BaseAlgorithm | nn.Module,
    path: str | os.PathLike[str],
    *,
    scenario: Playable | None = None,
    form: str | None = None,
    vision: str | None = None,
) -> Path:
    """Write a trained model as a policy file, which `kq play`, `kq league`, `kq serve` and every `opponent` accept.

    The file converts observations to the model's form and applies the action mask itself. The model is not changed.

    Args:
        model: A Stable-Baselines3 model whose agent is one fighter, such as MaskablePPO, PPO, A2C or DQN on a
            `TeamVecEnv`. Or a torch module that takes a batch of fighters' observations, as tensors, and returns
            logits `[fighters, actions]`, or those and a value for each fighter.
        path: Where to write. It must end in `.onnx`, and a file that is there is replaced.
        scenario: Any of the model's ruleset. An SB3 model's spaces show this; a module's default is `skirmish`.
        form: The observation form that the model takes. An SB3 model's spaces show this; a module's default is `bytes`.
        vision: "own" if it was trained so. That of an SB3 model's `TeamVecEnv` is the default, and otherwise "team".

    Returns:
        The path.

    Raises:
        KillQuestError: If the model does not fit the ruleset and form, or cannot be exported. Nothing is written.
    """
    path = Path(path)
    if path.suffix.lower() != ".onnx":
        raise KillQuestError(f"{path}: a policy file's name must end in .onnx")
    check_writable(path)
    if isinstance(model, BaseAlgorithm):
        module: nn.Module = SB3Module(model)
        rulesets = map(get_ruleset, ruleset_names()) if scenario is None else [find_task(scenario).scenario.ruleset]
        fits = ((each, name) for each in rulesets for name in matching_forms(model, each))
        found = next((fit for fit in fits if form is None or Form(fit[0], form).name == fit[1]), None)
        if found is None:
            raise KillQuestError(
                f"the model's spaces are not those of {scenario or 'any ruleset'} in {form or 'any'} form. "
                "If a wrapper changed the observations, export a torch module that does the same"
            )
        ruleset, form = found
        env = getattr(model.env, "unwrapped", None)
        vision = vision or ("own" if isinstance(env, TeamVecEnv) and env.engine.own_vision else None)
    elif isinstance(model, nn.Module):
        module, ruleset = copy.deepcopy(model).cpu(), find_task(scenario or "skirmish").scenario.ruleset
    else:
        raise KillQuestError(f"model must be a Stable-Baselines3 model or a torch module, not {type(model).__name__}")
    vision = "own" if is_own_vision(vision or "team") else "team"
    write_atomically(path, export(FormedModule(module, ruleset, form or "bytes"), ruleset, vision))
    return path
