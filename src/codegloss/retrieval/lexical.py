"""BM25 over the stems of a function's name, comment and code."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from codegloss.retrieval.postings import Postings, Terms
from codegloss.retrieval.terms import hashes
from codegloss.source.function import Function
from codegloss.source.words import content_words, stem

Bag = tuple[Terms, NDArray[np.float32]]  # with how often each occurs

_SATURATION, _LENGTH_EFFECT = 1.5, 0.75  # BM25's k1 and b
_NAME_WEIGHT = 3
_CHARACTERS = 8000
_HABITS = ("python", "java")  # from searching the web; in code they are rare, and would outweigh the rest
_SPELLED_AS_CODE = re.compile(r"\w*(?:_|[a-z][A-Z])\w*")


def bag_of(function: Function) -> Bag:
    texts = *[function.short_name] * _NAME_WEIGHT, function.owner, function.doc or "", function.code
    return _bag([*_stems(" ".join(text[:_CHARACTERS] for text in texts)), f"={function.short_name}"])


class Lexical:
    def __init__(self, bags: Sequence[Bag]) -> None:
        self._postings = postings = Postings([terms for terms, _ in bags], [counts for _, counts in bags])
        lengths = np.bincount(postings.rows, postings.weights, len(bags))
        half_at = _SATURATION * (1 - _LENGTH_EFFECT + _LENGTH_EFFECT * lengths * len(bags) / max(1, lengths.sum()))
        postings.weights /= postings.weights + half_at[postings.rows]

    def scores(self, query: str) -> NDArray[np.float64]:
        """Return every function's score as a share of the most that the query could give."""
        terms, _ = _bag([word for word in _stems(query) if word not in _HABITS])
        _, counts = self._postings.find(terms)
        idf = np.log((self._postings.size + 1) / (counts + 0.5))
        return self._postings.sums(terms, idf / (idf.sum() or 1))

    def named(self, query: str) -> list[int]:
        """Return the functions that a query may name: it is one word, or has words that are spelled as code."""
        names = re.findall(r"\w+", query)
        names = names[-1:] if len(query.split()) == 1 else list(filter(_SPELLED_AS_CODE.fullmatch, names))
        return [row for term in hashes(f"={name}" for name in names) for row in self._postings.rows_with(term)]


def _stems(text: str) -> list[str]:
    return list(map(stem, content_words(text)))


def _bag(words: Sequence[str]) -> Bag:
    counted = Counter(words)
    terms, places = np.unique(hashes(counted), return_index=True)
    return terms, np.array(list(counted.values()), np.float32)[places]
