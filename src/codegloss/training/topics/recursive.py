"""Training of the recursive predictor."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from scipy import sparse

from codegloss.topic_model.arrays import Matrix, Sparse
from codegloss.topic_model.features import Words
from codegloss.topic_model.recursive import recursive_logits
from codegloss.topic_model.structure import Structure
from codegloss.training.topics.fitting import glorot, zeros

_INPUTS = {"read": len(Words._fields), "gather": 1, "descend": 2, "call": 2}
_PROJECTS_IN_BATCH = 6


class Code(NamedTuple):
    """Functions as the network reads them."""

    fields: list[Sparse]
    structure: Structure

    @classmethod
    def joined(cls, parts: Sequence[Code]) -> Code:
        fields = [sparse.vstack(each, format="csr") for each in zip(*(part.fields for part in parts), strict=True)]
        return cls(fields, Structure.joined([part.structure for part in parts]))

    def alone(self) -> Code:
        return Code(self.fields, Structure.none(self.fields[0].shape[0]))


class Recursive:
    def __init__(self, stems: int, width: int, topics: int) -> None:
        self.weights = {"stems": (0.02 * torch.randn(stems, width)).requires_grad_()}
        for name, inputs in _INPUTS.items():
            self.weights |= {f"{name}.{place}": glorot(width, width) for place in range(inputs)}
            self.weights[f"{name}.bias"] = zeros(width)
        self.weights |= {"output": glorot(width, topics), "output.bias": zeros(topics)}

    def logits(self, code: Code, dropout: float = 0, word_dropout: float = 0) -> torch.Tensor:
        fields = [field.copy() for field in code.fields]
        for field in fields:
            field.data *= _mask(torch.Size([field.nnz]), word_dropout).numpy()
        logits: torch.Tensor = recursive_logits(
            self.weights, fields, code.structure, _SparseProduct.apply, lambda x: x * _mask(x.shape, dropout)
        )
        return logits

    @torch.no_grad()
    def predict(self, code: Code) -> Matrix:
        return self.logits(code).softmax(dim=1).numpy()

    def epoch(
        self, projects: Sequence[tuple[Code, Matrix]], alone: float = 0, word_dropout: float = 0
    ) -> Iterator[tuple[torch.Tensor, Matrix]]:
        """Yield a few whole projects at a time, a share of them with each function `alone`.

        A function whose target is all zeros serves as context only.
        """
        order = torch.randperm(len(projects)).tolist()
        for start in range(0, len(order), _PROJECTS_IN_BATCH):
            batch = [projects[number] for number in order[start : start + _PROJECTS_IN_BATCH]]
            code = Code.joined([code.alone() if torch.rand(()) < alone else code for code, _ in batch])
            targets = np.vstack([each for _, each in batch])
            if len(rows := np.flatnonzero(targets.any(axis=1))):
                yield self.logits(code, 0.1, word_dropout)[torch.from_numpy(rows)], targets[rows]


def _mask(shape: torch.Size, rate: float) -> torch.Tensor:
    return (torch.rand(shape) >= rate) / (1 - rate) if rate else torch.ones(())


class _SparseProduct(torch.autograd.Function):
    """Lets gradients pass through a product with one of SciPy's matrices."""

    @staticmethod
    def forward(context: Any, matrix: Sparse, dense: torch.Tensor) -> torch.Tensor:
        context.matrix = matrix
        return torch.from_numpy(matrix @ dense.detach().numpy())

    @staticmethod
    def backward(context: Any, *gradients: torch.Tensor) -> tuple[None, torch.Tensor]:
        return None, torch.from_numpy(context.matrix.T @ gradients[0].numpy())
