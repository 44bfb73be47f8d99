"""For each term, the functions that have it."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Terms = NDArray[np.uint32]  # sorted and distinct


class Postings:
    """A posting is one term of one function. They lie in order of term, and each has a weight."""

    def __init__(self, terms: Sequence[Terms], weights: Sequence[NDArray[np.float32]] = ()) -> None:
        flat = np.concatenate([np.empty(0, np.uint32), *terms])
        order = np.argsort(flat, kind="stable")
        self.size = len(terms)
        self.rows = np.repeat(np.arange(len(terms), dtype=np.int32), [len(each) for each in terms])[order]
        self.terms, self.starts, self.counts = np.unique(flat[order], return_index=True, return_counts=True)
        self.weights = np.concatenate(weights)[order] if weights else np.ones(len(flat), np.float32)

    def find(self, terms: Terms) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """Return where each term's postings start, and how many it has."""
        if not len(self.terms):
            return np.zeros(len(terms), np.intp), np.zeros(len(terms), np.intp)
        places = np.searchsorted(self.terms, terms).clip(max=len(self.terms) - 1)
        return self.starts[places], self.counts[places] * (self.terms[places] == terms)

    def sums(self, terms: Terms, weights: NDArray[np.floating]) -> NDArray[np.float64]:
        """Return every function's dot product with a query."""
        starts, counts = self.find(terms)
        postings = np.arange(counts.sum()) + np.repeat(starts - np.cumsum(counts) + counts, counts)
        products = self.weights[postings] * np.repeat(weights, counts)
        return np.bincount(self.rows[postings], products, self.size).astype(np.float64)

    def rows_with(self, term: int) -> list[int]:
        (start,), (count,) = self.find(np.array([term], np.uint32))
        return list(map(int, self.rows[start : start + count]))


def best_rows(scores: NDArray[np.float64], count: int, above: float = -np.inf) -> list[int]:
    """Return the rows with the highest scores, best first. Ties keep their order."""
    cutoff = np.partition(scores, -count)[-count] if len(scores) > count else above
    rows = np.flatnonzero((scores >= cutoff) & (scores > above))
    return list(map(int, rows[np.argsort(-scores[rows], kind="stable")][:count]))
