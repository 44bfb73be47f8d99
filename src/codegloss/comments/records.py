"""The files in a project's `.codegloss/`: a version line, then sorted JSON lines, which merge well in git."""

import json
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from contextlib import ExitStack, suppress
from pathlib import Path

from codegloss.comments.replace import replace_file
from codegloss.errors import CodeglossError, FileError
from codegloss.storage import cache_folder, digest

FOLDER = Path(".codegloss")
VERSION = 1
_HEADER = json.dumps({"version": VERSION}).encode() + b"\n"

Record = tuple[str, ...]


class RecordFile:
    """One such file. It is parsed again only if another run changed it, so that many small updates stay cheap."""

    def __init__(self, path: Path, fields: tuple[str, ...]) -> None:
        self.path, self._fields = path, fields
        self._content: bytes | None = None
        self._records: list[Record] = []  # sorted
        self._lines: list[bytes] = []  # of each record, once the file has been written

    def read(self) -> list[Record]:
        """Return each record's fields; a missing file has no records."""
        try:
            content = self.path.read_bytes() if self.path.exists() else None
        except OSError as error:
            raise FileError(self.path, f"cannot be read: {error.strerror}") from error
        if content != self._content:
            self._records, self._lines = [] if content is None else sorted(self._parsed(content)), []
            self._content = content
        return self._records

    def update(self, added: Iterable[Record], removed: Iterable[Record] = ()) -> None:
        """Keep what another run stored meanwhile. Runs that share the file take turns."""
        from filelock import FileLock  # slow to import

        with ExitStack() as turn:
            with suppress(CodeglossError, OSError):  # without a cache to lock in, `replace_file` still refuses a clash
                turn.enter_context(FileLock(cache_folder("locks") / digest(str(self.path.resolve()))))
            records = self.read().copy()
            lines = self._lines.copy() or list(map(self._line, records))
            for record, wanted in (dict.fromkeys(removed, False) | dict.fromkeys(added, True)).items():
                place = slice(bisect_left(records, record), bisect_right(records, record))
                records[place], lines[place] = ([record], [self._line(record)]) if wanted else ([], [])
            self._write(content := b"".join([_HEADER, *lines]))
            self._content, self._records, self._lines = content, records, lines

    def _parsed(self, content: bytes) -> set[Record]:
        try:
            header, *rows = (json.loads(line) for line in content.decode("utf-8-sig").split("\n") if line.strip())
            if (version := header["version"]) != VERSION:
                raise FileError(self.path, f"has format version {version!r}, not {VERSION}; upgrade codegloss")
            return {tuple(str(row[field]) for field in self._fields) for row in rows}
        except (ValueError, KeyError, TypeError) as error:
            raise FileError(self.path, "is damaged; restore it from version control or delete it") from error

    def _line(self, record: Record) -> bytes:
        return json.dumps(dict(zip(self._fields, record, strict=True))).encode() + b"\n"

    def _write(self, content: bytes) -> None:
        if self.path.is_symlink() or self.path.parent.is_symlink():  # a clone must not choose where we write
            raise FileError(self.path, "is reached through a symbolic link")
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise FileError(self.path, f"cannot be written: {error.strerror}") from error
        if content != self._content:
            replace_file(self.path, content, self._content)


def recorded_path(path: str, root: Path | None) -> str:
    """Return a file's name as the records spell it: the same in every checkout."""
    absolute = Path(path).resolve()
    if root and absolute.is_relative_to(root.resolve()):
        return absolute.relative_to(root.resolve()).as_posix()
    return absolute.as_posix()
