"""An inverted index of a project's functions, ranked by a weighted sum of tf-idf cosines, one for each field."""

import copy
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from codegloss.retrieval.terms import FIELD_MASK, Terms, terms_of
from codegloss.source.function import Function

# In the order of `Field`. Fitted on training projects, so that the nearest comment is the best one to copy.
FIELD_WEIGHTS = np.array([0.05, 0.42, 0.14, 0.03, 0.13, 0.02, 0.21, 0.0])
_CANDIDATES = 24
_LONGEST_POSTINGS = 5000  # a commoner term says little, and would make each query as slow as the project is large


class Index:
    def __init__(self, functions: Sequence[Function], terms: Sequence[Terms], documented: Sequence[bool]) -> None:
        """`documented` marks the functions whose comment a person wrote."""
        self.functions, self.documented = functions, np.array(documented, bool)
        flat = np.concatenate([np.empty(0, np.uint32), *terms])
        rows = np.repeat(np.arange(len(terms), dtype=np.int32), [len(each) for each in terms])
        order = np.argsort(flat, kind="stable")
        flat, self._rows = flat[order], rows[order]
        self._terms, self._starts, self._counts = np.unique(flat, return_index=True, return_counts=True)
        self._idf = np.log1p(len(terms) / self._counts).astype(np.float32)
        self._weights = _unit_fields(np.repeat(self._idf, self._counts), self._rows * 8 + (flat & FIELD_MASK))

    @classmethod
    def of(cls, functions: Sequence[Function], documented: Sequence[bool] | None = None) -> "Index":
        marks = [bool(function.doc) for function in functions] if documented is None else documented
        return cls(functions, [terms_of(function) for function in functions], marks)

    def with_documented(self, documented: NDArray[np.bool_]) -> "Index":
        """Return the index as it would be if only some comments existed."""
        index = copy.copy(self)
        index.documented = self.documented & documented
        return index

    def similarities(self, function: Function) -> NDArray[np.float64]:
        """Return every function's similarity to one, from 0 to 1."""
        terms = terms_of(function)
        places = np.searchsorted(self._terms, terms).clip(max=len(self._terms) - 1)
        known = self._terms[places] == terms
        idf = np.where(known, self._idf[places], np.log1p(len(self.functions)))
        weights = _unit_fields(idf, terms & FIELD_MASK) * FIELD_WEIGHTS[terms & FIELD_MASK]
        used = known & (weights > 0) & (self._counts[places] <= _LONGEST_POSTINGS)
        starts, counts = self._starts[places[used]], self._counts[places[used]]
        postings = np.arange(counts.sum()) + np.repeat(starts - np.cumsum(counts) + counts, counts)
        products = self._weights[postings] * np.repeat(weights[used], counts)
        return np.bincount(self._rows[postings], products, len(self.functions)).astype(np.float64)

    def documented_neighbours(self, function: Function) -> Iterator[tuple[Function, float]]:
        """Yield the most similar documented functions, nearest first: never the function itself, or a copy of it."""
        if not self.documented.any():
            return
        scores = (self.similarities(function) * self.documented).round(6)
        cutoff = np.partition(scores, -_CANDIDATES)[-_CANDIDATES] if len(scores) > _CANDIDATES else 0
        rows = np.flatnonzero((scores >= cutoff) & (scores > 0))
        for row in rows[np.argsort(-scores[rows], kind="stable")][:_CANDIDATES]:
            if not function.same_as(other := self.functions[int(row)]):
                yield other, float(scores[row])

    def rows_with(self, term: int) -> list[int]:
        place = int(np.searchsorted(self._terms, np.uint32(term)))
        if place == len(self._terms) or self._terms[place] != term:
            return []
        return list(map(int, self._rows[self._starts[place] :][: self._counts[place]]))


def _unit_fields(weights: NDArray[np.floating], groups: NDArray[np.integer]) -> NDArray[np.float32]:
    """Scale the weights so that each group has length 1."""
    lengths = np.sqrt(np.bincount(groups, weights**2)).astype(np.float32)
    return np.asarray(weights / lengths[groups], np.float32)
