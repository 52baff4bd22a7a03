"""One small network for every fighter of a team. It scores only legal actions and filled slots: see `features`."""

from collections.abc import Mapping
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from kq_agents.trained import idle_observations
from kq_env.api.team import Observations
from kq_env.rulesets.base import AnyRuleset
from kq_train.columns import Columns, Traits
from kq_train.features import FeatureExtractor, Features, Slots, constant, take


class Standardiser(nn.Module):
    def __init__(self, fields: int) -> None:
        super().__init__()
        self.scale, self.shift = nn.Buffer(torch.ones(fields)), nn.Buffer(torch.zeros(fields))

    def fit(self, rows: Tensor) -> None:
        rows = rows.float()
        # The floors keep a field that is rare in the sample from swamping the rest when it does turn up.
        self.scale.copy_(1 / rows.std(0).maximum(rows.abs().amax(0) / 4).clamp(min=0.5))
        self.shift.copy_(-rows.mean(0) * self.scale)

    def forward(self, rows: Tensor) -> Tensor:
        return torch.addcmul(self.shift, rows.float(), self.scale)


class Scorer(nn.Module):
    """A linear layer that starts at zero, with weights for each column and for each of the columns' traits."""

    def __init__(self, width: int, traits: Traits) -> None:
        super().__init__()
        self.traits = constant(traits, torch.float32)
        self.by_column = nn.Parameter(torch.zeros(len(traits), width))
        self.by_trait = nn.Parameter(torch.zeros(traits.shape[1], width))
        self.bias = nn.Parameter(torch.zeros(len(traits)))

    def forward(self, hidden: Tensor) -> Tensor:
        return functional.linear(hidden, torch.addmm(self.by_column, self.traits, self.by_trait), self.bias).flatten()


class SlotNetwork(nn.Module):
    """The weights that all enemy slots share, or all teammates'."""

    def __init__(self, fields: int, width: int, owner_width: int, traits: Traits) -> None:
        super().__init__()
        self.standardise = Standardiser(fields)
        self.encode, self.encode_owner = nn.Linear(fields, width), nn.Linear(owner_width, width, bias=False)
        self.weigh, self.weigh_owner = nn.Linear(width, width), nn.Linear(owner_width, width, bias=False)
        self.scorer = Scorer(width, traits)

    def summarise(self, slots: Slots, own: Tensor) -> tuple[Tensor, Tensor]:
        """Each slot as its owner sees it, and each fighter's sum of those."""
        each = (
            self.encode(self.standardise(slots.fields)) + self.encode_owner(own).index_select(0, slots.owner)
        ).relu_()
        return each, each.new_zeros(own.shape[0], each.shape[1]).index_add_(0, slots.owner, each)

    def score(self, slots: Slots, each: Tensor, hidden: Tensor) -> Tensor:
        scores: Tensor = self.scorer((self.weigh(each) + self.weigh_owner(hidden).index_select(0, slots.owner)).relu_())
        return scores


class NetworkOutput(NamedTuple):
    """A distribution over each fighter's choices, and its estimate of the team's return."""

    chooser: Tensor  # [choices]
    log_probability: Tensor  # [choices]
    value: Tensor  # [fighters, spare rows included]

    def choose(self) -> Tensor:
        """The index of one choice for each fighter, by the Gumbel-max trick."""
        keys = self.log_probability - torch.rand_like(self.log_probability).clamp_(min=1e-12).log_().neg_().log_()
        winners = (keys == take(_most(keys, self.chooser, self.value), self.chooser)).nonzero().flatten()
        return _most(winners, take(self.chooser, winners), self.value)

    def entropy(self) -> Tensor:
        return -_total(self.log_probability.exp() * self.log_probability, self.chooser, self.value)


def _most(values: Tensor, rows: Tensor, like: Tensor) -> Tensor:
    return values.new_zeros(like.shape).scatter_reduce(0, rows, values, "amax", include_self=False)


def _total(values: Tensor, rows: Tensor, like: Tensor) -> Tensor:
    return values.new_zeros(like.shape).scatter_add(0, rows, values)


class Network(nn.Module):
    def __init__(self, ruleset: AnyRuleset, width: int = 128, blind: bool = False) -> None:
        super().__init__()
        columns = Columns(ruleset.actions)
        self.extractor = FeatureExtractor(ruleset, columns, blind)
        blank = self.extract(tensors(idle_observations(ruleset, 1)))
        self.standardise, self.encode = Standardiser(blank.own.shape[1]), nn.Linear(blank.own.shape[1], width)
        self.enemies = SlotNetwork(blank.enemies.fields.shape[1], width * 3 // 4, width, columns.enemy)
        self.allies = SlotNetwork(blank.allies.fields.shape[1], width // 4, width, columns.ally)
        self.combine, self.refine = nn.Linear(2 * width, width), nn.Linear(width, width)
        self.scorer, self.critic = Scorer(width, columns.own), nn.Linear(width, 1)

    def extract(self, observations: Mapping[str, Tensor]) -> Features:
        features: Features = self.extractor(
            observations["grid"], observations["observation"], observations["action_mask"]
        )
        return features

    def calibrate(self, observations: Mapping[str, Tensor]) -> None:
        """Standardise the inputs by a sample of living fighters' observations."""
        features, fighters = self.extract(observations), len(observations["grid"])
        self.standardise.fit(features.own[:fighters])
        for network, slots in ((self.enemies, features.enemies), (self.allies, features.allies)):
            if (slots.owner < fighters).sum() > 1:
                network.standardise.fit(slots.fields[slots.owner < fighters])

    def logits(self, features: Features) -> tuple[Tensor, Tensor]:
        """Each choice's logit, and each fighter's value."""
        own = self.encode(self.standardise(features.own)).relu_()
        enemies, all_enemies = self.enemies.summarise(features.enemies, own)
        allies, all_allies = self.allies.summarise(features.allies, own)
        hidden = self.combine(torch.cat([own, all_enemies, all_allies], 1)).relu_()
        hidden = hidden + self.refine(hidden).relu_()
        tables = [
            self.scorer(hidden),
            self.enemies.score(features.enemies, enemies, hidden),
            self.allies.score(features.allies, allies, hidden),
        ]
        entries = torch.cat([features.entry, features.sighting_entry, features.move_entries.flatten()])
        scores = take(torch.cat(tables).float(), entries)
        sizes = [features.entry.shape[0], features.sighting.shape[0], features.move_entries.numel()]
        logits, sightings, moves = torch.split(scores, sizes)
        logits = logits.scatter_add(0, features.sighting, sightings)
        logits = logits.scatter_add(0, features.move, moves.view(features.move_entries.shape).sum(0))
        return logits, self.critic(hidden).float().flatten()

    def forward(self, features: Features) -> NetworkOutput:
        device = features.own.device
        with torch.autocast(device.type, torch.bfloat16, enabled=has_bf16(device)):
            logits, value = self.logits(features)
        chooser = features.chooser
        logits = logits - take(_most(logits.detach(), chooser, value), chooser)
        total = _total(logits.exp(), chooser, value).clamp(min=1)  # a spare row has no choices
        return NetworkOutput(chooser, logits - take(total.log(), chooser), value)


def has_bf16(device: torch.device) -> bool:
    """Whether a processor multiplies bf16 itself. Emulated, it is several times slower than float32."""
    return device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()


def tensors(observations: Observations) -> dict[str, Tensor]:
    return {key: torch.from_numpy(array) for key, array in observations.items()}


def deciders(observations: Mapping[str, Tensor]) -> tuple[Tensor, dict[str, Tensor]]:
    """The rows of fighters who may do more than wait, and their observations. The rest cost nothing further."""
    rows = (observations["action_mask"][:, 1:].amax(1) > 0).nonzero().flatten()
    return rows, {key: tensor.index_select(0, rows) for key, tensor in observations.items()}
