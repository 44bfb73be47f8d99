"""The source files under a path, and a quick way to know that a new walk would find the same."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from codegloss.errors import FileError
from codegloss.storage import digest, stamp


class Listing(NamedTuple):
    files: list[str]  # below the path, with "" for the path itself
    problems: list[tuple[str, str]]  # likewise, each with its cause
    watched: dict[str, tuple[int, ...]]  # every folder and file that the walk looked at
    version: str  # of the files alone

    @classmethod
    def of(cls, top: Path, exclude: Sequence[str]) -> Listing:
        from codegloss.source.walk import source_files  # slow to import, and seldom needed

        watched, errors = {str(top): stamp(top)}, list[FileError]()

        def watch(path: Path) -> None:
            watched.setdefault(str(path), stamp(path))

        files = list(map(str, source_files([top], exclude, errors.append, watch)))
        start = len(os.path.join(top, ""))  # noqa: PTH118 (adds the separator)
        problems = [(str(error.path)[start:], error.cause) for error in errors]
        version = digest([(file, watched[file]) for file in files])
        return cls([file[start:] for file in files], problems, watched, version)

    def is_current(self) -> bool:
        """A file that comes, goes or moves changes its folder's stamp."""
        return list(map(stamp, self.watched)) == list(self.watched.values())
