"""The errors that a user can cause and mend. Each is one line that names the cause."""

from collections.abc import Callable
from pathlib import Path


class CodeglossError(Exception):
    """Bad usage, or something we need cannot be had."""


class FileError(CodeglossError):
    """One file could not be handled. The others can still be done."""

    def __init__(self, path: str | Path, cause: str) -> None:
        super().__init__(str(path), cause)
        self.path = str(path)
        self.cause = cause

    def __str__(self) -> str:
        return f"{self.path}: {self.cause}"


OnError = Callable[[FileError], None]


def fail(error: FileError) -> None:
    """Stop at the first bad file."""
    raise error


def ignore(error: FileError) -> None:
    """Pass over a bad file that the user did not ask about."""
