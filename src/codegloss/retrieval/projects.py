"""Index the files of a project, parsing only those that changed since last time."""

import pickle
import zlib
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple, overload

from codegloss.comments.ledger import Ledger, ledger_path
from codegloss.errors import FileError
from codegloss.retrieval.index import Index
from codegloss.retrieval.terms import Terms, terms_of
from codegloss.source.function import Function
from codegloss.source.parsing import functions_in
from codegloss.source.reading import read_source
from codegloss.storage import Store, code_version, digest, stamp


class _File(NamedTuple):
    packed: bytes  # its functions; most are never looked at
    terms: list[Terms]
    documented: list[bool]


def index_files(files: Iterable[Path], root: Path | None, use_cache: bool = True) -> Index:
    """Index files under their real paths. Those that cannot be read give no context."""
    store, ledger = Store("index"), Ledger.load(root)
    state = code_version(), stamp(ledger_path(root))
    entries = []
    for file in sorted({file.resolve() for file in files}):
        version = digest(state, stamp(file)).encode()
        stored = store.get(digest(str(file))) if use_cache else None
        if stored and stored.startswith(version):
            entries.append(pickle.loads(stored[len(version) :]))
        else:
            entries.append(_read(file, ledger))
            if use_cache:
                store.put(digest(str(file)), version + pickle.dumps(entries[-1]))
    return Index(
        _Functions(entries),
        [terms for entry in entries for terms in entry.terms],
        [mark for entry in entries for mark in entry.documented],
    )


def _read(file: Path, ledger: Ledger) -> _File:
    try:
        functions = functions_in(read_source(file), tolerant=True)
    except FileError:
        functions = []
    documented = [bool(function.doc) and not ledger.wrote(function) for function in functions]
    return _File(zlib.compress(pickle.dumps(functions), 1), list(map(terms_of, functions)), documented)


class _Functions(Sequence[Function]):
    def __init__(self, files: list[_File]) -> None:
        packed = [file.packed for file in files]
        self._starts = [0, *accumulate(len(file.terms) for file in files)]
        self._unpack = lru_cache(1024)(lambda number: pickle.loads(zlib.decompress(packed[number])))

    def __len__(self) -> int:
        return self._starts[-1]

    @overload
    def __getitem__(self, row: int) -> Function: ...
    @overload
    def __getitem__(self, row: slice) -> Sequence[Function]: ...
    def __getitem__(self, row: int | slice) -> Function | Sequence[Function]:
        rows = range(len(self))[row]
        if isinstance(rows, range):
            return [self[each] for each in rows]
        number = bisect_right(self._starts, rows) - 1
        function: Function = self._unpack(number)[rows - self._starts[number]]
        return function
