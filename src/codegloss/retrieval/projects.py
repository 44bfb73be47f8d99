"""Index the files of a project, parsing only those that changed since last time."""

import pickle
import zlib
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple, overload

from codegloss.comments.ledger import Ledger, text_digest
from codegloss.errors import FileError
from codegloss.retrieval.index import Index
from codegloss.retrieval.postings import Terms
from codegloss.retrieval.terms import terms_of
from codegloss.source.function import Function
from codegloss.source.parsing import functions_in
from codegloss.source.reading import read_source
from codegloss.storage import Store, digest, stamp


class IndexedFile(NamedTuple):
    version: str
    packed: bytes  # its functions; most are never looked at
    terms: list[Terms]
    documented: list[bool]
    docs: set[str]  # digests
    problem: str  # why it could not be read

    def functions(self) -> list[Function]:
        functions: list[Function] = pickle.loads(zlib.decompress(self.packed))
        return functions


class FileReader:
    """Parses a file once for both summaries and search, and again only when it changes."""

    def __init__(self, root: Path | None, use_cache: bool) -> None:
        self._store, self._ledger = Store("index", use_cache), Ledger(root)

    def __call__(self, file: Path) -> IndexedFile:
        key, stamped = digest(str(file)), stamp(file)
        entry: IndexedFile | None = self._store.load(key)
        if not (entry and entry.version == self._version(stamped, entry.docs)):
            self._store.save(key, entry := self._read(file, stamped))
        return entry

    def _version(self, stamped: tuple[int, ...], docs: set[str]) -> str:
        """Only its own comments' records count, so that `write` on one file does not outdate the others."""
        return digest(stamped, self._ledger.about(docs))

    def _read(self, file: Path, stamped: tuple[int, ...]) -> IndexedFile:
        try:
            functions, problem = functions_in(read_source(file), tolerant=True), ""
        except FileError as error:
            functions, problem = [], error.cause
        documented = [bool(function.doc) and not self._ledger.wrote(function) for function in functions]
        packed = zlib.compress(pickle.dumps(functions), 1)
        docs = {text_digest(function.doc) for function in functions if function.doc}
        terms = list(map(terms_of, functions))
        return IndexedFile(self._version(stamped, docs), packed, terms, documented, docs, problem)


def index_files(files: Iterable[Path], root: Path | None, use_cache: bool = True) -> Index:
    """Index files under their real paths. Those that cannot be read give no context."""
    entries = list(map(FileReader(root, use_cache), sorted({file.resolve() for file in files})))
    return Index(
        _Functions(entries),
        [terms for entry in entries for terms in entry.terms],
        [mark for entry in entries for mark in entry.documented],
    )


class _Functions(Sequence[Function]):
    def __init__(self, files: list[IndexedFile]) -> None:
        packed = [file._replace(terms=[]) for file in files]
        self._starts = [0, *accumulate(len(file.terms) for file in files)]
        self._unpack = lru_cache(1024)(lambda number: packed[number].functions())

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
