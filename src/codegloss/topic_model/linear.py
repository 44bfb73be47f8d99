"""A linear predictor on identifiers. It needs no PyTorch to learn, so it is what `--fit` trains."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from scipy import sparse

from codegloss.source.function import Function
from codegloss.topic_model.arrays import Matrix, Rows, Sparse, softmax, unit_rows
from codegloss.topic_model.features import Words
from codegloss.topic_model.vocabulary import Vocabulary

_MOST_TERMS = 12_000  # of one kind, which bounds the time and memory of fitting
_STEPS, _RATE, _MOMENTUM = 60, 0.3, 0.8


def identifier_features(functions: Sequence[Function], words: Sequence[Words], training: Rows) -> Sparse:
    """Return tf-idf vectors of the terms that the training rows have."""
    names = [f"^{function.short_name.strip('_').lower()}$" for function in functions]
    kinds: list[tuple[Sequence[Sequence[str]], float, int]] = [  # terms, weight, fewest uses
        ([each.name for each in words], 1, 1),
        ([each.signature for each in words], 0.5, 1),
        ([each.body for each in words], 1, 1),
        ([each.home for each in words], 0.5, 1),
        ([[name] for name in names], 0.5, 1),
        ([list(map(" ".join, pairwise(each.body))) for each in words], 1, 2),
        ([[name[start : start + 4] for start in range(len(name) - 3)] for name in names], 1, 2),
    ]
    blocks = []
    for terms, weight, least in kinds:
        marks = Vocabulary.shared_by((terms[row] for row in training), least, _MOST_TERMS).matrix(terms)
        marks.data = np.log1p(len(training) / marks[training].sum(axis=0))[marks.indices]
        blocks.append(weight * unit_rows(marks, 2))
    return sparse.hstack(blocks, format="csr")


def predict_linearly(features: Sparse, training: Rows, targets: Matrix, penalty: float) -> Matrix:
    """Fit a softmax regression to the training rows' `targets`, and predict every row.

    AdaGrad with momentum reaches the loss of SciPy's L-BFGS in a fraction of its time and memory.
    """
    known, bias = features[training], np.log(targets.mean(axis=0) + 1e-6)
    weights, velocity = np.zeros((2, features.shape[1], len(bias)), np.float32)
    squares = np.full((len(weights), 1), 1e-8, np.float32)
    for _ in range(_STEPS):
        gradient = known.T @ (softmax(known @ weights + bias) - targets) + penalty * weights
        squares += np.square(gradient).mean(axis=1, keepdims=True)
        velocity = _MOMENTUM * velocity + gradient * (_RATE / np.sqrt(squares))
        weights -= velocity
    return softmax(features @ weights + bias)
