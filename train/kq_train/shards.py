"""Data parallelism on threads. The number of games alone sets the shards, so no result depends on the cores."""

import functools
import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

import torch
from torch import Tensor

SHARD_GAMES = 512  # in smaller shards, Python's share of the work would keep the threads waiting on each other

Shard = TypeVar("Shard")
Done = TypeVar("Done")


def shard_count(games: int) -> int:
    return -(-games // SHARD_GAMES)


@functools.cache
def _pool(process: int, cores: int) -> ThreadPoolExecutor:
    """Each process has its own, as a forked child has none of its parent's threads."""
    return ThreadPoolExecutor(cores, "shard")


def share(cores: int, work: Callable[[Shard], Done], shards: Sequence[Shard]) -> list[Done]:
    """`work(shard)` for each, in order. Playing and updating draw on the same threads, which keeps them busy."""
    return list(map(work, shards) if min(cores, len(shards)) == 1 else _pool(os.getpid(), cores).map(work, shards))


def joined(
    cores: int, work: Callable[[Shard], Sequence[Tensor]], shards: Sequence[Shard], weights: Sequence[Tensor]
) -> Sequence[Tensor]:
    """Each of `work`'s outputs, joined over the shards. The backward pass is shared among the cores too."""
    if len(shards) == 1:
        return work(shards[0])
    outputs: Sequence[Tensor] = _Joined.apply(cores, work, shards, *(each for each in weights if each.requires_grad))  # type: ignore[no-untyped-call]
    return outputs


class _Joined(torch.autograd.Function):
    """Torch would run the whole backward pass on one thread. Here each shard has a graph of its own."""

    @staticmethod
    def forward(context: Any, cores: int, work: Any, shards: Sequence[Any], *weights: Tensor) -> tuple[Tensor, ...]:
        context.cores, context.weights = cores, weights
        context.outputs = share(cores, torch.enable_grad()(work), shards)
        return tuple(torch.cat(parts) for parts in zip(*context.outputs, strict=True))

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor | None, ...]:
        outputs, weights = context.outputs, context.weights
        del context.outputs
        pieces = [torch.split(whole, [len(each[at]) for each in outputs]) for at, whole in enumerate(gradients)]

        def of_shard(shard: int) -> Sequence[Tensor | None]:
            used = [at for at, output in enumerate(outputs[shard]) if output.requires_grad]
            ends, slopes = [outputs[shard][at] for at in used], [pieces[at][shard] for at in used]
            return list(torch.autograd.grad(ends, weights, slopes, allow_unused=True))

        by_weight = zip(*share(context.cores, of_shard, range(len(outputs))), strict=True)
        return None, None, None, *map(_summed, by_weight)


def _summed(gradients: Sequence[Tensor | None]) -> Tensor | None:
    """In the shards' order, since floating-point sums depend on it."""
    given = [each for each in gradients if each is not None]
    return functools.reduce(torch.add, given) if given else None
