"""Find functions by meaning: those that answer a query, or those like a given one."""

import os
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from itertools import islice
from pathlib import Path
from typing import Any, Unpack

import numpy as np
from numpy.typing import NDArray

from codegloss.api.finder import Progress, open_catalog, unseen
from codegloss.errors import CodeglossError, OnError, fail
from codegloss.retrieval.postings import best_rows
from codegloss.settings import Options, Settings
from codegloss.source.function import Function
from codegloss.source.project import project_root

TOP = 10


@dataclass(frozen=True, slots=True)
class Hit:
    query: str
    rank: int  # from 1
    path: str
    name: str
    line: int
    score: float
    headline: str  # the first sentence of its comment, or else its signature

    def to_json(self) -> dict[str, Any]:
        return asdict(self)


def search(
    query: str, path: str | Path = ".", *, top: int = TOP, on_error: OnError = fail, **options: Unpack[Options]
) -> list[Hit]:
    """Return the functions under `path` that best answer a query. `on_error` gets each bad file."""
    check_query(query)
    return Searcher(Path(path), Settings.load([path], **options), top, on_error).search(query)


def similar(
    target: str, path: str | Path | None = None, *, top: int = TOP, on_error: OnError = fail, **options: Unpack[Options]
) -> list[Hit]:
    """Return the functions most like `FILE::NAME` or `FILE:LINE`, by default from its own project."""
    function, where = function_and_path(target, path)
    return Searcher(where, Settings.load([where], **options), top, on_error).similar(function, target)


def check_query(query: str) -> None:
    if not query.strip():
        raise CodeglossError("the query is empty")


def function_and_path(target: str, path: str | Path | None) -> tuple[Function, Path]:
    from codegloss.api.locate import locate  # the parsers are slow to import

    function = locate(target)
    root = project_root(function.path)
    return function, Path(path or (os.path.relpath(root) if root else function.path))


class Searcher:
    """The functions under a path, as they were when it was opened."""

    def __init__(
        self, path: Path, settings: Settings, top: int, on_error: OnError = fail, progress: Progress = unseen
    ) -> None:
        if top < 1:
            raise CodeglossError("top must be at least 1")
        self.path, self.top = path, top
        self.files, self.catalog = open_catalog(path, settings, on_error, progress)

    def search(self, query: str) -> list[Hit]:
        scores = self.catalog.for_query(query)
        return self._hits(query, scores, self._ranking(scores))

    def similar(self, function: Function, query: str) -> list[Hit]:
        scores = self.catalog.for_function(function)
        return self._hits(query, scores, (row for row in self._ranking(scores) if not self._is(row, function)))

    def _ranking(self, scores: NDArray[np.float64]) -> Iterator[int]:
        """Yield all rows, best first, sorting only as far as they are asked for."""
        done = 0
        while done < len(scores):
            rows = best_rows(scores, 8 * done + self.top + 1)[done:]
            yield from rows
            done += len(rows)

    def _hits(self, query: str, scores: NDArray[np.float64], rows: Iterator[int]) -> list[Hit]:
        hits = []
        for rank, row in enumerate(islice(rows, min(self.top, len(scores))), 1):
            name, line, headline = self.catalog.labels[row]
            hits.append(Hit(query, rank, str(self._file(row)), name, line, round(float(scores[row]), 4), headline))
        return hits

    def _file(self, row: int) -> Path:
        return self.path / self.files[int(self.catalog.files[row])]

    def _is(self, row: int, function: Function) -> bool:
        same_place = self.catalog.labels[row][:2] == (function.name, function.line)
        return same_place and self._file(row).samefile(function.path)
