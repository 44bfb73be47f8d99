"""How functions hang together: the tree of packages, modules and classes, and the static call graph."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import PurePath

import numpy as np
from scipy import sparse

from codegloss.retrieval.calls import resolve
from codegloss.retrieval.index import Index
from codegloss.retrieval.terms import addresses, home_of
from codegloss.source.function import Function
from codegloss.topic_model.arrays import Sparse, incidence, one_hot, unit_rows

LEVELS = 3


@dataclass(frozen=True)
class Structure:
    parents: list[Sparse]  # functions by classes, classes by modules, modules by packages
    callees: Sparse  # functions by functions; a row averages those that one calls

    @classmethod
    def of(cls, functions: Sequence[Function]) -> Structure:
        """A module's free functions count as one more class of it."""
        classes, in_class = grouped((function.path, class_of(function)) for function in functions)
        modules, in_module = grouped(path for path, _ in classes)
        _, in_package = grouped(PurePath(path).parent for path in modules)
        return cls([in_class, in_module, in_package], unit_rows(incidence(_callees(functions), len(functions))))

    @classmethod
    def none(cls, count: int) -> Structure:
        """Each function stands alone."""
        return cls([one_hot(np.arange(count), count)] * LEVELS, incidence([()] * count, count))

    @classmethod
    def joined(cls, parts: Sequence[Structure]) -> Structure:
        matrices = zip(*([*part.parents, part.callees] for part in parts), strict=True)
        *parents, callees = (sparse.block_diag(each, format="csr") for each in matrices)
        return cls(parents, callees)


def class_of(function: Function) -> str:
    """Return the qualified name of a method's class; "" for any other function."""
    return function.name.rpartition(".")[0] if function.owner else ""


def grouped[K: Hashable](keys: Iterable[K]) -> tuple[list[K], Sparse]:
    """Return the distinct keys in order, and a matrix of items by those."""
    numbers: dict[K, int] = {}
    columns = np.array([numbers.setdefault(key, len(numbers)) for key in keys], np.intp)
    return list(numbers), one_hot(columns, len(numbers))


def _callees(functions: Sequence[Function]) -> list[list[int]]:
    # Resolving calls needs only the addresses, which cost far less than a whole index.
    index = Index(
        functions, [addresses(home_of(each), each.short_name) for each in functions], [False] * len(functions)
    )
    defined = {name for function in functions for name in (function.short_name, function.owner)}
    callees = []
    for function in functions:
        calls = {call[:3]: call for call in function.calls if call.name in defined}.values()
        callees.append([row for call in calls if (row := resolve(index, function, call)) is not None])
    return callees
