"""One small network for every fighter of a team. It scores only legal actions and filled slots: see `features`."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from kq_env.api.team import Observations
from kq_env.arena.grid import RADIUS
from kq_env.arena.state import MOVES
from kq_env.rulesets.base import AnyRuleset
from kq_train.columns import Columns, Labels, Layout, Table
from kq_train.features import FeatureExtractor, Features, Slots, constant, places, take
from kq_train.relations import OF_ALLY, OF_ENEMY

SCALED_BOUND = 6  # what a wide field's bound is scaled to; most values lie far inside it

Scores = tuple[Tensor, Tensor, Tensor]


class Standardiser(nn.Module):
    """Scales each field by its declared bound, so that no scenario can put an input far out of range."""

    def __init__(self, bounds: Sequence[int]) -> None:
        super().__init__()
        self.scale = nn.Buffer(1 / (torch.tensor(bounds) / SCALED_BOUND).clamp(min=0.5))
        self.shift = nn.Buffer(torch.zeros(len(bounds)))

    def forward(self, rows: Tensor) -> Tensor:
        return torch.addcmul(self.shift, rows.float(), self.scale)


class Scorer(nn.Module):
    """A linear layer that starts at zero, with weights for each column and for each of the columns' traits."""

    def __init__(self, width: int, table: Table) -> None:
        super().__init__()
        traits = table.traits
        self.traits = constant(traits, torch.float32)
        self.by_column = nn.Parameter(torch.zeros(len(traits), width))
        self.by_trait = nn.Parameter(torch.zeros(traits.shape[1], width))
        self.bias = nn.Parameter(torch.zeros(len(traits)))

    def forward(self, hidden: Tensor) -> Tensor:
        return functional.linear(hidden, torch.addmm(self.by_column, self.traits, self.by_trait), self.bias).flatten()


class SlotNetwork(nn.Module):
    """The weights that all enemy slots share, or all teammates'."""

    def __init__(self, bounds: Sequence[int], width: int, owner_width: int, table: Table) -> None:
        super().__init__()
        self.standardise = Standardiser(bounds)
        self.encode, self.encode_owner = nn.Linear(len(bounds), width), nn.Linear(owner_width, width, bias=False)
        self.weigh, self.weigh_owner = nn.Linear(width, width), nn.Linear(owner_width, width, bias=False)
        self.scorer = Scorer(width, table)

    def summarise(self, slots: Slots, own: Tensor) -> tuple[Tensor, Tensor]:
        """Each slot as its owner sees it, and each fighter's sum of those."""
        each = self.encode(self.standardise(slots.fields)) + self.encode_owner(own).index_select(0, slots.owner)
        each = each.relu_()
        return each, each.new_zeros(own.shape[0], each.shape[1]).index_add_(0, slots.owner, each)

    def score(self, slots: Slots, each: Tensor, hidden: Tensor) -> Tensor:
        scores: Tensor = self.scorer((self.weigh(each) + self.weigh_owner(hidden).index_select(0, slots.owner)).relu_())
        return scores


class AimedHeads(nn.Module):
    """A head for each verb that is aimed at squares. It runs only for the fighters who may use one."""

    def __init__(self, verbs: int, owner_width: int, table: Table) -> None:
        super().__init__()
        width, limit = owner_width // 4, owner_width**-0.5
        self.heads = nn.Parameter(torch.empty(verbs, width, owner_width).uniform_(-limit, limit))
        self.scorer = Scorer(width, table)
        # At first all of a verb's squares together are as likely as one other action. Each has one range column.
        nn.init.constant_(self.scorer.bias[: RADIUS + 1], -math.log(MOVES))

    def forward(self, aims: Tensor, hidden: Tensor) -> Tensor:
        verbs, width, _ = self.heads.shape
        owner = aims.div(verbs, rounding_mode="trunc")
        every = functional.linear(hidden.index_select(0, owner), self.heads.flatten(0, 1)).view(-1, width)
        wanted = (torch.arange(aims.shape[0], device=aims.device) - owner) * verbs + aims
        scores: Tensor = self.scorer(every.index_select(0, wanted).relu())
        return scores


class NetworkOutput(NamedTuple):
    """A distribution over each fighter's choices, and its estimate of the team's return."""

    chooser: Tensor  # [choices]
    log_probability: Tensor  # [choices]
    value: Tensor  # [fighters, spare rows included]
    own_value: Tensor  # likewise: of the rewards that it does not share

    def choose(self, seed: int) -> Tensor:
        """The index of one choice for each fighter, by the Gumbel-max trick."""
        scores = self.log_probability.detach()
        noise = torch.empty_like(scores).uniform_(generator=torch.Generator(scores.device).manual_seed(seed))
        keys = scores - noise.clamp_(min=1e-12).log_().neg_().log_()
        return greatest(keys, self.chooser, self.value)

    def entropy(self) -> Tensor:
        return -_total(self.log_probability.exp() * self.log_probability, self.chooser, self.value)


def greatest(keys: Tensor, chooser: Tensor, like: Tensor) -> Tensor:
    """For each fighter, the index of its first choice with the highest key."""
    winners = places(keys == take(_most(keys, chooser, like), chooser))
    return -_most(-winners, take(chooser, winners), like)


def _most(values: Tensor, rows: Tensor, like: Tensor) -> Tensor:
    return values.new_zeros(like.shape).scatter_reduce(0, rows, values, "amax", include_self=False)


def _total(values: Tensor, rows: Tensor, like: Tensor) -> Tensor:
    return values.new_zeros(like.shape).scatter_add(0, rows, values)


class ActorCritic(nn.Module):
    """What the trainer needs of a network. Its features are any tuple with each choice's `chooser` and `action`."""

    def __init__(self) -> None:
        super().__init__()
        self.labels: Labels = {}

    def extract(self, observations: Mapping[str, Tensor]) -> Any:
        """The part of the work that has no weights."""
        raise NotImplementedError

    def logits(self, features: Any) -> Scores:
        """Each choice's logit, and each fighter's two values, as in `NetworkOutput`. They are float32."""
        raise NotImplementedError

    def training_logits(self, features: Any) -> Scores:
        """The same, in whatever precision is quickest."""
        return self.logits(features)

    def forward(self, features: Any) -> NetworkOutput:
        (logits, value, own_value), chooser = self.training_logits(features), features.chooser
        logits = logits - take(_most(logits.detach(), chooser, value), chooser)
        total = _total(logits.exp(), chooser, value).clamp(min=1)  # a spare row has no choices
        return NetworkOutput(chooser, logits - take(total.log(), chooser), value, own_value)

    def hidden_matrices(self) -> list[Tensor]:
        """The weights that Muon trains."""
        return []

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device


class Network(ActorCritic):
    """The built-in network."""

    def __init__(self, ruleset: AnyRuleset, width: int = 128, blind: bool = False) -> None:
        super().__init__()
        columns = Columns(Layout.of(ruleset))
        self.width, self.labels, self.extractor = width, columns.labels(), FeatureExtractor(columns, blind)
        bounds = {leaf.name: max(-leaf.low, leaf.high) for leaf in ruleset.observation.leaves()}
        for slot, related in (("enemies.0.", OF_ENEMY), ("allies.0.", OF_ALLY)):
            bounds |= {f"{slot}relation {name}": bound for name, bound in related.items()}
        own, enemy, ally = (
            [bounds.get(slot + name, 1) for name in self.labels[key]]
            for slot, key in (("", "inputs"), ("enemies.0.", "enemies.inputs"), ("allies.0.", "allies.inputs"))
        )
        self.standardise, self.encode = Standardiser(own), nn.Linear(len(own), width)
        self.enemies = SlotNetwork(enemy, width * 3 // 4, width, columns.enemy)
        self.allies = SlotNetwork(ally, width // 4, width, columns.ally)
        self.combine, self.refine = nn.Linear(2 * width, width), nn.Linear(width, width)
        self.scorer, self.critic = Scorer(width, columns.own), nn.Linear(width, 1)
        self.aimed = AimedHeads(len(columns.aimed_verbs), width, columns.aimed) if columns.aimed_verbs else None
        self.own_critic = nn.Linear(width, 1)
        for weights in self.own_critic.parameters():  # where all rewards are shared, it stays at zero
            nn.init.zeros_(weights)

    def extract(self, observations: Mapping[str, Tensor]) -> Features:
        features: Features = self.extractor(*(observations[key] for key in ("grid", "observation", "action_mask")))
        return features

    def hidden_matrices(self) -> list[Tensor]:
        return [each.weight for each in self.modules() if isinstance(each, nn.Linear) and each.out_features > 1]

    @torch.no_grad()
    def calibrate(self, observations: Mapping[str, Tensor]) -> None:
        """Centre the inputs on a sample of living fighters' observations.

        An input that never varies there starts with no weight, so that it adds no noise in a scenario where it does.
        """
        features, fighters = self.extract(observations), len(observations["grid"])
        samples: list[tuple[Network | SlotNetwork, Tensor]] = [(self, features.own[:fighters])]
        for network, slots in ((self.enemies, features.enemies), (self.allies, features.allies)):
            samples.append((network, slots.fields[slots.owner < fighters]))
        for part, rows in samples:
            if len(rows) > 1:
                part.standardise.shift.copy_(-rows.float().mean(0) * part.standardise.scale)
                part.encode.weight.mul_(rows.amin(0) != rows.amax(0))

    def logits(self, features: Features) -> Scores:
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
        if self.aimed is not None:
            tables.append(self.aimed(features.aims, hidden))
        entries = torch.cat([features.entry, features.sighting_entry, features.square_entries.flatten()])
        scores = take(torch.cat(tables).float(), entries)
        sizes = [features.entry.shape[0], features.sighting.shape[0], features.square_entries.numel()]
        logits, sightings, squares = torch.split(scores, sizes)
        logits = logits.scatter_add(0, features.sighting, sightings)
        logits = logits.scatter_add(0, features.square, squares.view(features.square_entries.shape).sum(0))
        return logits, self.critic(hidden).float().flatten(), self.own_critic(hidden).float().flatten()

    def training_logits(self, features: Features) -> Scores:
        device = features.own.device
        with torch.autocast(device.type, torch.bfloat16, enabled=has_bf16(device)):
            return self.logits(features)


def has_bf16(device: torch.device) -> bool:
    """Whether a processor multiplies bf16 itself. Emulated, it is several times slower than float32."""
    allowed = torch.backends.cpu.get_cpu_capability() == "AVX512"  # ATEN_CPU_CAPABILITY may hold torch to less
    return device.type == "cpu" and allowed and torch.cpu._is_avx512_bf16_supported()


def tensors(observations: Observations, device: torch.device | str = "cpu") -> dict[str, Tensor]:
    return {key: torch.from_numpy(array).to(device) for key, array in observations.items()}


def fighter_rows(observations: Observations, device: torch.device | str = "cpu") -> dict[str, Tensor]:
    """A team's observations in many games, with one row for each fighter."""
    return {key: each.flatten(0, 1) for key, each in tensors(observations, device).items()}


def deciders(observations: Mapping[str, Tensor]) -> tuple[Tensor, dict[str, Tensor]]:
    """The rows of fighters who may do more than wait, and their observations. The rest cost nothing further."""
    rows = (observations["action_mask"][:, 1:].amax(1) > 0).nonzero().flatten()
    return rows, {key: tensor.index_select(0, rows) for key, tensor in observations.items()}
