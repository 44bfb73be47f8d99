"""The arrays that the topic models pass around."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

type Matrix = NDArray[np.float32]
type Rows = NDArray[np.intp]
type Sparse = Any  # a `scipy.sparse.csr_array`, which has no type stubs
type Tensor = Any  # NumPy's at run time, PyTorch's in training


def incidence(members: Sequence[Iterable[int]], width: int) -> Sparse:
    """Return a matrix with a 1 wherever a row has a column among its members."""
    rows = [sorted(set(row)) for row in members]
    starts = np.cumsum([0, *map(len, rows)])
    columns = np.fromiter(chain.from_iterable(rows), np.int32)
    return sparse.csr_array((np.ones(len(columns), np.float32), columns, starts), shape=(len(rows), width))


def one_hot(columns: Rows, width: int) -> Sparse:
    starts = np.arange(len(columns) + 1)
    return sparse.csr_array((np.ones(len(columns), np.float32), columns, starts), shape=(len(columns), width))


def unit_rows(matrix: Sparse, power: int = 1) -> Sparse:
    """Scale each row that is not empty to sum 1 or, with a power of 2, to length 1."""
    matrix = sparse.csr_array(matrix, dtype=np.float32, copy=True)
    sizes = matrix.power(power).sum(axis=1) ** (1 / power)
    matrix.data /= np.repeat(sizes, np.diff(matrix.indptr))
    return matrix


def shares(weights: NDArray[np.floating]) -> Matrix:
    """Scale each row to sum 1. A row of zeros becomes uniform."""
    positive = weights.astype(np.float32) + np.float32(1e-20)
    return np.asarray(positive / positive.sum(axis=-1, keepdims=True), np.float32)


def softmax(logits: NDArray[np.floating]) -> Matrix:
    return shares(np.exp(logits - logits.max(axis=-1, keepdims=True)))
