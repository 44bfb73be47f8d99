"""All functions under a path, ranked by meaning and by words together."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from codegloss.retrieval.encoder import WIDTH, shipped_encoder
from codegloss.retrieval.lexical import Lexical
from codegloss.retrieval.passages import Passage
from codegloss.source.function import Function

if TYPE_CHECKING:
    from codegloss.retrieval.shelves import Shelf

LEXICAL_WEIGHT = 0.1  # beside the cosine's 1; chosen on validation projects
_NAMED_BONUS = 0.3


class Catalog:
    def __init__(self, version: str, shelves: Sequence[Shelf]) -> None:
        self.version = version
        self.problems = {number: shelf.problem for number, shelf in enumerate(shelves) if shelf.problem}
        self.labels = [label for shelf in shelves for label in shelf.labels]
        self.stubs = np.array([stub for shelf in shelves for stub in shelf.stubs], bool)
        self.files = np.repeat(np.arange(len(shelves), dtype=np.int32), [len(shelf.labels) for shelf in shelves])
        self.lexical = Lexical([bag for shelf in shelves for bag in shelf.bags])
        self._levels = np.concatenate([np.empty((0, WIDTH), np.int8), *(shelf.vectors for shelf in shelves)])
        self._lengths = np.sqrt(np.einsum("rw,rw->r", self._levels, self._levels, dtype=np.float32))

    def for_query(self, query: str) -> NDArray[np.float64]:
        scores = self.cosines(query) + LEXICAL_WEIGHT * self.lexical.scores(query)
        scores[self.lexical.named(query)] += _NAMED_BONUS
        return scores

    def for_function(self, function: Function) -> NDArray[np.float64]:
        text = Passage.of(function).text
        return self.cosines(text) + LEXICAL_WEIGHT * self.lexical.scores(text)

    def cosines(self, text: str) -> NDArray[np.float32]:
        return np.asarray(self._vectors @ shipped_encoder()(text) / self._lengths)

    @cached_property
    def _vectors(self) -> NDArray[np.float32]:
        return self._levels.astype(np.float32)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_vectors"}
