"""Bytes to text."""

import io
import stat
from dataclasses import dataclass
from pathlib import Path

from codegloss.errors import FileError
from codegloss.source.languages import LANGUAGES, language_of

MAX_FILE_BYTES = 10_000_000


@dataclass(frozen=True, slots=True)
class Source:
    path: str
    language: str
    raw: bytes
    encoding: str
    text: str  # without a byte-order mark, and with every line end as "\n"


def read_source(path: str | Path) -> Source:
    """Read a Python or Java file."""
    raw = read_bytes(path)
    if not (language := language_of(path)):
        raise FileError(path, "not a Python or Java file")
    return decode_source(raw, str(path), language)


def read_bytes(path: str | Path) -> bytes:
    """Read a file, or enough of it to show that it is too large."""
    try:
        if not stat.S_ISREG(Path(path).stat().st_mode):
            raise FileError(path, "not a regular file")
        with Path(path).open("rb") as file:
            return file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise FileError(path, error.strerror or str(error)) from error


def check_size(raw: bytes, path: str) -> None:
    if len(raw) > MAX_FILE_BYTES:
        raise FileError(path, f"larger than the limit of {MAX_FILE_BYTES // 1_000_000} MB")


def decode_source(raw: bytes, path: str, language: str) -> Source:
    """Decode source code as its language prescribes."""
    check_size(raw, path)
    if b"\0" in raw:
        raise FileError(path, "binary or UTF-16 content, not source text")
    try:
        encoding = LANGUAGES[language].encoding(raw)
        text = io.TextIOWrapper(io.BytesIO(raw), encoding).read()
    except (SyntaxError, LookupError, UnicodeError) as error:
        raise FileError(path, f"cannot be decoded: {error}") from error
    return Source(path, language, raw, encoding, text)
