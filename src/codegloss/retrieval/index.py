"""An inverted index of a project's functions, ranked by a weighted sum of tf-idf cosines, one for each field."""

import copy
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from codegloss.retrieval.postings import Postings, Terms, best_rows
from codegloss.retrieval.terms import FIELD_MASK, terms_of
from codegloss.source.function import Function

# In the order of `Field`. Fitted on training projects, so that the nearest comment is the best one to copy.
FIELD_WEIGHTS = np.array([0.05, 0.42, 0.14, 0.03, 0.13, 0.02, 0.21, 0.0])
_CANDIDATES = 24
_LONGEST_POSTINGS = 5000  # a commoner term says little, and would make each query as slow as the project is large


class Index:
    def __init__(self, functions: Sequence[Function], terms: Sequence[Terms], documented: Sequence[bool]) -> None:
        """`documented` marks the functions whose comment a person wrote."""
        self.functions, self.documented = functions, np.array(documented, bool)
        self.postings = postings = Postings(terms)
        idf = np.repeat(np.log1p(len(terms) / postings.counts).astype(np.float32), postings.counts)
        fields = np.repeat(postings.terms & FIELD_MASK, postings.counts)
        postings.weights = _unit_fields(idf, postings.rows * 8 + fields)

    @classmethod
    def of(cls, functions: Sequence[Function], documented: Sequence[bool] | None = None) -> Index:
        marks = [bool(function.doc) for function in functions] if documented is None else documented
        return cls(functions, [terms_of(function) for function in functions], marks)

    def with_documented(self, documented: NDArray[np.bool_]) -> Index:
        """Return the index as it would be if only some comments existed."""
        index = copy.copy(self)
        index.documented = self.documented & documented
        return index

    def similarities(self, function: Function) -> NDArray[np.float64]:
        """Return every function's similarity to one, from 0 to 1."""
        terms = terms_of(function)
        _, counts = self.postings.find(terms)
        idf = np.log1p(len(self.functions) / np.maximum(counts, 1)).astype(np.float32)
        weights = _unit_fields(idf, terms & FIELD_MASK) * FIELD_WEIGHTS[terms & FIELD_MASK]
        used = (weights > 0) & (counts <= _LONGEST_POSTINGS)
        return self.postings.sums(terms[used], weights[used])

    def documented_neighbours(self, function: Function) -> Iterator[tuple[Function, float]]:
        """Yield the most similar documented functions, nearest first: never the function itself, or a copy of it."""
        if not self.documented.any():
            return
        scores = (self.similarities(function) * self.documented).round(6)
        for row in best_rows(scores, _CANDIDATES, above=0):
            if not function.same_as(other := self.functions[row]):
                yield other, float(scores[row])


def _unit_fields(weights: NDArray[np.floating], groups: NDArray[np.integer]) -> NDArray[np.float32]:
    """Scale the weights so that each group has length 1."""
    lengths = np.sqrt(np.bincount(groups, weights**2)).astype(np.float32)
    return np.asarray(weights / lengths[groups], np.float32)
