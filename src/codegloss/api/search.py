"""Find functions by meaning: those that answer a query, or those like a given one."""

import os
from collections.abc import Sequence
from dataclasses import asdict, dataclass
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
    query: str,
    path: str | Path = ".",
    *,
    top: int = TOP,
    topic: int | str | None = None,
    on_error: OnError = fail,
    **options: Unpack[Options],
) -> list[Hit]:
    """Return the functions under `path` that best answer a query. `on_error` gets each bad file."""
    check_query(query)
    return Searcher(Path(path), Settings.load([path], **options), top, topic, on_error).search(query)


def similar(
    target: str,
    path: str | Path | None = None,
    *,
    top: int = TOP,
    topic: int | str | None = None,
    on_error: OnError = fail,
    **options: Unpack[Options],
) -> list[Hit]:
    """Return the functions most like `FILE::NAME` or `FILE:LINE`, by default from its own project."""
    function, where = function_and_path(target, path)
    return Searcher(where, Settings.load([where], **options), top, topic, on_error).similar(function, target)


def check_query(query: str) -> None:
    if not query.strip():
        raise CodeglossError("the query is empty")


def function_and_path(target: str, path: str | Path | None) -> tuple[Function, Path]:
    from codegloss.api.locate import locate  # the parsers are slow to import

    function = locate(target)
    root = project_root(function.path)
    if path or not root:
        return function, Path(path or function.path)
    return function, root if Path(function.path).is_absolute() else Path(os.path.relpath(root))


class Searcher:
    """The functions under a path, as they were when it was opened."""

    def __init__(
        self,
        path: Path,
        settings: Settings,
        top: int,
        topic: int | str | None = None,
        on_error: OnError = fail,
        progress: Progress = unseen,
    ) -> None:
        if top < 1:
            raise CodeglossError("top must be at least 1")
        self.path, self.top = path, top
        self.topics: dict[int, Sequence[str]] = {}  # those asked for, with their words
        if topic is not None:
            from codegloss.api.topic_filter import heaviest_topics, topics_meant

            self.topics = topics_meant(topic)
        self.files, self.catalog = open_catalog(path, settings, on_error, progress)
        self._barred = self.catalog.stubs
        if topic is not None:
            heaviest = heaviest_topics(path, self.files, self.catalog, settings)
            self._barred = self._barred | ~np.isin(heaviest, list(self.topics))

    def search(self, query: str) -> list[Hit]:
        return self._hits(query, self.catalog.for_query(query))

    def similar(self, function: Function, query: str) -> list[Hit]:
        scores = self.catalog.for_function(function)
        for row, (name, line, _) in enumerate(self.catalog.labels):
            if (name, line) == (function.name, function.line) and self._file(row).samefile(function.path):
                scores[row] = -np.inf
        return self._hits(query, scores)

    def _hits(self, query: str, scores: NDArray[np.float64]) -> list[Hit]:
        scores[self._barred] = -np.inf
        hits = []
        for rank, row in enumerate(best_rows(scores, self.top), 1):
            name, line, headline = self.catalog.labels[row]
            hits.append(Hit(query, rank, str(self._file(row)), name, line, round(float(scores[row]), 4), headline))
        return hits

    def _file(self, row: int) -> Path:
        file = self.path / self.files[int(self.catalog.files[row])]
        return Path(os.path.relpath(file)) if set(self.path.parts) == {".."} else file
