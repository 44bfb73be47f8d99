"""The records that `topics` returns, and the survey of a code base that they are cut from."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from codegloss.retrieval.terms import module_of
from codegloss.settings import Level
from codegloss.source.function import Function
from codegloss.topic_model.arrays import Matrix, unit_rows
from codegloss.topic_model.structure import class_of, grouped

_CANDIDATES = 200


@dataclass(frozen=True, slots=True)
class Topic:
    id: int
    weight: float
    words: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Profile:
    """What a function, class, module or package is about."""

    path: str
    name: str
    line: int  # of a class, that of its first method; of a module or package, 1
    topics: tuple[Topic, ...]  # heaviest first
    functions: int  # how many it stands for
    basis: Literal["code", "comment", "both"]

    def to_json(self) -> dict[str, Any]:
        fields = {name: getattr(self, name) for name in ("path", "name", "line", "functions", "basis")}
        return fields | {
            "topics": [{"id": each.id, "weight": each.weight, "words": each.words} for each in self.topics]
        }


@dataclass(frozen=True)
class Survey:
    functions: Sequence[Function]
    weights: Matrix  # functions by topics
    words: Sequence[tuple[str, ...]]
    from_comment: NDArray[np.bool_]

    def profiles(self, level: Level, top: int) -> list[Profile]:
        """A class, module or package has the mean weights of the functions directly in it."""
        rows = [row for row, function in enumerate(self.functions) if level != "class" or function.owner]
        groups, members = grouped(row if level == "function" else _place(self.functions[row], level) for row in rows)
        by_group = members.T.tocsr()
        sizes, commented = np.diff(by_group.indptr).tolist(), (by_group @ self.from_comment[rows]).tolist()
        weights, profiles = unit_rows(by_group) @ self.weights[rows], []
        for group in range(len(groups)):
            first = self.functions[rows[by_group.indices[by_group.indptr[group]]]]
            line = first.line if level in ("function", "class") else 1
            basis: Any = "code" if not commented[group] else "comment" if commented[group] == sizes[group] else "both"
            heaviest = self._heaviest(weights[group], top)
            profiles.append(Profile(*_place(first, level), line, heaviest, sizes[group], basis))
        return profiles

    def shares(self, top: int) -> tuple[Topic, ...]:
        """Return the heaviest topics of the whole code base."""
        return self._heaviest(self.weights.mean(axis=0), top) if self.functions else ()

    def typical(self, topic: int, count: int) -> list[Function]:
        """Return functions that are mostly about a topic: no name twice, and no file twice if that can be helped."""
        rows = np.argsort(-self.weights[:, topic], kind="stable")[:_CANDIDATES]
        weights = self.weights[rows, topic]
        ranked = [self.functions[row] for row in rows[weights >= weights[0] / 2]]
        chosen: list[Function] = []
        for new_file in (True, False):
            for function in ranked:
                if len(chosen) < count and not any(
                    function.short_name == other.short_name or (new_file and function.path == other.path)
                    for other in chosen
                ):
                    chosen.append(function)
        return chosen

    def _heaviest(self, weights: Matrix, top: int) -> tuple[Topic, ...]:
        ids = np.argsort(-weights, kind="stable")[:top]
        pairs = zip(ids.tolist(), weights[ids].tolist(), strict=True)
        return tuple(Topic(id, round(weight, 4), self.words[id]) for id, weight in pairs)


def _place(function: Function, level: Level) -> tuple[str, str]:
    """Return the path and the name of the thing at a level that holds a function."""
    if level == "package":
        folder = PurePath(function.path).parent
        return str(folder), folder.name or Path.cwd().name
    if level == "module":
        return function.path, module_of(function.path)
    return function.path, class_of(function) if level == "class" else function.name
