"""Muon (Jordan and others, 2024) for a network's hidden matrices, and Adam for the rest.

torch has its own Muon only from 2.9, as a second optimiser, and Stable-Baselines3 steps just one.
"""

from typing import Any

import torch
from torch import Tensor

from kq_train.network import ActorCritic, has_bf16

BETAS = 0.9, 0.99
STEP_SIZE = 0.3  # the root mean square of a matrix's step, in learning rates: much as Adam's is
_NEWTON_SCHULZ, _ITERATIONS = (3.4445, -4.775, 2.0315), 4


def orthogonalised(matrix: Tensor) -> Tensor:
    """The matrix with all its singular values brought near to 1."""
    if matrix.shape[0] > matrix.shape[1]:
        return orthogonalised(matrix.T).T
    linear, cubic, quintic = _NEWTON_SCHULZ
    x: Tensor = (matrix / (matrix.norm() + 1e-12)).to(torch.bfloat16 if has_bf16(matrix.device) else matrix.dtype)
    for _ in range(_ITERATIONS):
        gram = x @ x.T
        x = torch.addmm(x, torch.addmm(gram, gram, gram, beta=cubic, alpha=quintic), x, beta=linear)
    return x.to(matrix.dtype)


class MuonAdam(torch.optim.Adam):
    """A matrix's momentum is kept as Adam's first moment, so checkpoints hold one kind of state."""

    def __init__(self, network: ActorCritic, learning_rate: float) -> None:
        super().__init__(network.parameters(), learning_rate, BETAS, eps=1e-7, fused=True)
        self._matrices = network.hidden_matrices()

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        rate = self.param_groups[0]["lr"] * STEP_SIZE
        for matrix in self._matrices:
            if matrix.grad is not None:
                state = self.state[matrix]
                momentum = state.setdefault("exp_avg", torch.zeros_like(matrix)).lerp_(matrix.grad, 1 - BETAS[0])
                state.setdefault("step", torch.zeros(()))  # Adam's loader looks for it
                matrix.add_(
                    orthogonalised(matrix.grad.lerp(momentum, BETAS[0])), alpha=-rate * max(matrix.shape) ** 0.5
                )
                matrix.grad = None  # so that Adam passes it by
        super().step()
