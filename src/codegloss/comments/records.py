"""The files in a project's `.codegloss/`: a version line, then sorted JSON lines, which merge well in git."""

import json
from collections.abc import Callable, Iterable
from contextlib import ExitStack, suppress
from pathlib import Path

from codegloss.comments.replace import replace_file
from codegloss.errors import CodeglossError, FileError
from codegloss.storage import cache_folder, digest

FOLDER = Path(".codegloss")
VERSION = 1

Record = tuple[str, ...]


def read_records(path: Path, fields: tuple[str, ...]) -> list[Record]:
    """Return each record's fields; a missing file has no records."""
    if not path.exists():
        return []
    try:
        header, *rows = (json.loads(line) for line in path.read_text("utf-8-sig").split("\n") if line.strip())
        if header["version"] != VERSION:
            raise FileError(path, f"has format version {header['version']!r}, not {VERSION}; upgrade codegloss")
        return [tuple(str(row[field]) for field in fields) for row in rows]
    except OSError as error:
        raise FileError(path, f"cannot be read: {error.strerror}") from error
    except (ValueError, KeyError, TypeError) as error:
        raise FileError(path, "is damaged; restore it from version control or delete it") from error


def update_records(path: Path, fields: tuple[str, ...], change: Callable[[list[Record]], Iterable[Record]]) -> None:
    """Replace the records by what `change` makes of them. Runs that share the file take turns."""
    from filelock import FileLock  # slow to import

    with ExitStack() as turn:
        with suppress(CodeglossError, OSError):  # without a cache to lock in, `replace_file` still refuses a clash
            turn.enter_context(FileLock(cache_folder("locks") / digest(str(path.resolve()))))
        _write_records(path, fields, change(read_records(path, fields)))


def _write_records(path: Path, fields: tuple[str, ...], records: Iterable[Record]) -> None:
    rows = [{"version": VERSION}, *(dict(zip(fields, record, strict=True)) for record in sorted(records))]
    if path.is_symlink() or path.parent.is_symlink():  # a cloned repository must not choose where we write
        raise FileError(path, "is reached through a symbolic link")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        old = path.read_bytes() if path.exists() else None
    except OSError as error:
        raise FileError(path, f"cannot be written: {error.strerror}") from error
    new = "".join(json.dumps(row) + "\n" for row in rows).encode()
    if new != old:
        replace_file(path, new, old)


def recorded_path(path: str, root: Path | None) -> str:
    """Return a file's name as the records spell it: the same in every checkout."""
    absolute = Path(path).resolve()
    if root and absolute.is_relative_to(root.resolve()):
        return absolute.relative_to(root.resolve()).as_posix()
    return absolute.as_posix()
