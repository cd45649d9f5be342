"""Muon for the inner convolutions and AdamW for the rest.

torch.optim.Muon takes only matrices, and reads its rate on the processor, which a recorded GPU step cannot.
"""

import torch
from torch import Tensor, nn

MOMENTUM = 0.9
WEIGHT_DECAY = 0.05


def _orthogonalise(matrix: Tensor) -> Tensor:
    """Five Newton-Schulz steps, for a matrix that is no taller than wide."""
    x = (matrix / (matrix.norm() + 1e-7)).to(torch.bfloat16 if matrix.is_cuda else torch.float32)
    for _ in range(5):
        gram = x @ x.T
        x = 3.4445 * x + (2.0315 * gram @ gram - 4.775 * gram) @ x
    return x.float()


class Optimiser:
    def __init__(self, network: nn.Sequential, rate: Tensor) -> None:
        self._network, self._rate = network, rate
        self._inner = [(layer.conv.weight, torch.zeros_like(layer.conv.weight)) for layer in network[1:-1]]
        others = [p for p in network.parameters() if all(p is not weight for weight, _ in self._inner)]
        self._adam = torch.optim.AdamW(others, rate, weight_decay=0, fused=True, capturable=rate.is_cuda)

    def descend(self, loss: Tensor) -> None:
        self._network.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(self._network.parameters(), 2)
        self._adam.step()
        with torch.no_grad():
            for weight, velocity in self._inner:
                velocity.lerp_(weight.grad, 1 - MOMENTUM)
                direction = _orthogonalise(weight.grad.lerp(velocity, MOMENTUM).flatten(1))
                # This factor gives the step the size that AdamW's would have.
                step = direction.view(weight.shape) * (0.2 * direction.shape[1] ** 0.5)
                weight -= self._rate * (step + WEIGHT_DECAY * weight)
