"""The one training loop of the topic predictors."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field

import numpy as np
import torch

from codegloss.topic_model.arrays import Matrix


@dataclass
class Curves:
    """Mean loss after each epoch."""

    train: list[float] = field(default_factory=list)
    valid: list[float] = field(default_factory=list)
    test: list[float] = field(default_factory=list)  # only to draw the paper's figure; it decides nothing

    @property
    def best_epoch(self) -> int:
        return int(np.argmin(self.valid)) + 1


def fit(
    weights: Mapping[str, torch.Tensor],
    batches: Callable[[], Iterable[tuple[torch.Tensor, Matrix]]],
    validate: Callable[[], float],
    epochs: int,
    patience: int | None = None,
    learning_rate: float = 1e-3,
    decay: bool = False,
) -> Curves:
    """Minimize cross-entropy with Adam, and leave the weights as they were in the best epoch.

    `batches` yields one epoch's logits and targets. With `decay`, the learning rate falls from epoch to epoch.
    """
    torch.set_flush_denormal(True)  # gradients that fade over 200 steps would otherwise slow every product
    learnt = [weight for weight in weights.values() if weight.requires_grad]
    optimizer = torch.optim.Adam(learnt, learning_rate, fused=True)
    curves, best = Curves(), learnt
    for epoch in range(1, epochs + 1):
        if decay:
            optimizer.param_groups[0]["lr"] = learning_rate * (1 - (epoch - 1) / epochs) ** 1.5
        losses, sizes = [], []
        for logits, targets in batches():
            loss = torch.nn.functional.cross_entropy(logits, torch.from_numpy(targets))
            optimizer.zero_grad()
            torch.autograd.backward(loss)
            optimizer.step()
            losses.append(loss.item())
            sizes.append(len(targets))
        curves.train.append(float(np.average(losses, weights=sizes)))
        with torch.no_grad():
            curves.valid.append(validate())
        if curves.best_epoch == epoch:
            best = [weight.detach().clone() for weight in learnt]
        elif patience and epoch - curves.best_epoch >= patience:
            break
    for weight, value in zip(learnt, best, strict=True):
        weight.data.copy_(value)
    return curves


def glorot(*shape: int) -> torch.Tensor:
    return torch.nn.init.xavier_uniform_(torch.empty(shape)).requires_grad_()


def zeros(*shape: int) -> torch.Tensor:
    return torch.zeros(shape, requires_grad=True)


def as_arrays(weights: Mapping[str, torch.Tensor]) -> dict[str, Matrix]:
    return {name: weight.detach().numpy() for name, weight in weights.items()}
