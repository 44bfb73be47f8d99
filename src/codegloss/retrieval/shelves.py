"""What search keeps of each file. Only a function whose text is new goes through the encoder."""

from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from codegloss.comments.prose import summary_of
from codegloss.retrieval.encoder import WIDTH, Encoder, encoder_version, shipped_encoder
from codegloss.retrieval.lexical import Bag, bag_of
from codegloss.retrieval.passages import Passage
from codegloss.retrieval.projects import FileReader
from codegloss.source.function import Function
from codegloss.storage import Store, digest, stamp

_FILES_AHEAD = 32
_LONGEST_HEADLINE = 160


class Shelf(NamedTuple):
    version: str
    problem: str  # why the file could not be read
    labels: list[tuple[str, int, str]]  # each function's name, line and headline
    stubs: list[bool]  # of a function that the file also implements
    bags: list[Bag]
    passages: list[str]  # digests
    vectors: NDArray[np.int8]  # only their directions count


def shelves_of(files: Iterable[Path], reader: FileReader, threads: int, use_cache: bool) -> Iterator[Shelf]:
    """Yield each file's shelf in order. Files are parsed here while other threads encode."""
    store, pending = Store("search", use_cache), deque[tuple[str, Shelf, Iterable[Future[NDArray[np.int8]]]]]()

    def finished() -> Shelf:
        key, shelf, vectors = pending.popleft()
        if key:
            rows = [vector.result() for vector in vectors]
            store.save(key, shelf := shelf._replace(vectors=np.array(rows, np.int8).reshape(-1, WIDTH)))
        return shelf

    pool = ThreadPoolExecutor(threads)
    try:
        for file in files:
            key, version = digest(str(file), encoder_version()), digest(stamp(file))
            old: Shelf | None = store.load(key)
            if old and old.version == version:
                pending.append(("", old, ()))
            else:
                indexed = reader(file.resolve())
                functions = indexed.functions()
                texts = [Passage.of(function).text for function in functions]
                known = dict(zip(old.passages, old.vectors, strict=True)) if old else {}
                encode = partial(_vector, shipped_encoder(), known)
                labels, bags = list(map(_label, functions)), list(map(bag_of, functions))
                parts = labels, _stubs(functions), bags, list(map(digest, texts))
                shelf = Shelf(version, indexed.problem, *parts, np.empty(0, np.int8))
                pending.append((key, shelf, [pool.submit(encode, text) for text in texts]))
            if len(pending) > _FILES_AHEAD:
                yield finished()
        while pending:
            yield finished()
    finally:
        pool.shutdown(cancel_futures=True)


def _vector(encoder: Encoder, known: dict[str, NDArray[np.int8]], text: str) -> NDArray[np.int8]:
    if (old := known.get(digest(text))) is not None:
        return old
    vector = encoder(text)
    return np.asarray(np.rint(vector * (127 / np.abs(vector).max())), np.int8)


def _stubs(functions: list[Function]) -> list[bool]:
    implemented = {function.name for function in functions if not function.is_overload_stub}
    return [function.is_overload_stub and function.name in implemented for function in functions]


def _label(function: Function) -> tuple[str, int, str]:
    signature = function.signature.replace("( ", "(").replace(", )", ")").replace(" )", ")")
    headline = summary_of(function.doc or "", function.language) or signature
    shown = headline if len(headline) <= _LONGEST_HEADLINE else headline[: _LONGEST_HEADLINE - 3] + "..."
    return function.name, function.line, shown
