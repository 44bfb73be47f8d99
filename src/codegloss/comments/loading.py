"""Parse many files on several cores. Parsing is nearly all the time that the exact rules take."""

import signal
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from codegloss.errors import FileError
from codegloss.source.function import Function
from codegloss.source.parsing import functions_in
from codegloss.source.reading import Source, read_source

FILES_FOR_A_PROCESS = 40  # fewer do not repay its start

Loaded = tuple[Source, list[Function]]


def load_files(paths: Sequence[Path], processes: int) -> list[Loaded | FileError]:
    processes = min(processes, len(paths) // FILES_FOR_A_PROCESS)
    if processes < 2:
        return list(map(_load, paths))
    # Ctrl-C is the parent's to handle.
    with ProcessPoolExecutor(processes, initializer=signal.signal, initargs=(signal.SIGINT, signal.SIG_IGN)) as pool:
        return list(pool.map(_load, paths, chunksize=4))


def _load(path: Path) -> Loaded | FileError:
    try:
        source = read_source(path)
        return source, functions_in(source)
    except FileError as error:
        return error
