"""CodeSearchNet files, and files of predictions for them."""

import gzip
import json
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from codegloss.errors import FileError

_JSON_NAMES = {str: "a string", list: "a list of strings", dict: "an object of strings"}


@dataclass(frozen=True, slots=True)
class Row:
    """One function of a data set. Text that the file does not give is empty."""

    line: int
    repo: str
    path: str
    func_name: str
    language: str  # lower case
    code: str  # in Python it holds the docstring
    docstring: str
    reference: str  # the true summary
    peers: dict[str, str] = field(default_factory=dict)  # other systems' published summaries, by system


@dataclass(frozen=True, slots=True)
class _Record:
    """One line of a JSON lines file."""

    path: str | Path
    line: int
    fields: dict[str, Any]

    def get[T: (str, list[Any], dict[str, Any])](self, name: str, kind: type[T], required: bool = False) -> T:
        value = self.fields.get(name)
        if value is None and not required:
            return kind()
        if value is None:
            raise FileError(self.path, f'line {self.line}: no "{name}" field')
        parts = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
        if not isinstance(value, kind) or not all(isinstance(part, str) for part in parts):
            raise FileError(self.path, f'line {self.line}: "{name}" must be {_JSON_NAMES[kind]}')
        return value


def read_rows(path: str | Path, language: str = "") -> list[Row]:
    """Read a `.jsonl` or `.jsonl.gz` file. Only `code` is required; `language` serves the rows that name none."""
    return [
        Row(
            line=record.line,
            repo=record.get("repo", str),
            path=record.get("path", str),
            func_name=record.get("func_name", str),
            language=(record.get("language", str) or language).lower(),
            code=record.get("code", str, required=True),
            docstring=record.get("docstring", str),
            reference=record.get("reference", str) or " ".join(record.get("docstring_tokens", list)),
            peers=record.get("peers", dict),
        )
        for record in _records(path)
    ]


def read_predictions(path: str | Path) -> dict[str, list[str]]:
    """Return a file's `summary` of each row, and its `draft` if every row has one. A `.txt` file has one a line."""
    if Path(path).suffix.lower() == ".txt":
        return {"summary": [text.strip() for text in _lines(path)]}
    records = list(_records(path))
    has_drafts = records and all(record.fields.get("draft") is not None for record in records)
    names = ["summary", "draft"] if has_drafts else ["summary"]
    return {name: [record.get(name, str, required=True) for record in records] for name in names}


def _records(path: str | Path) -> Iterator[_Record]:
    for line, text in enumerate(_lines(path), 1):
        if not text.strip():
            continue
        try:
            fields = json.loads(text)
            json.dumps(fields, ensure_ascii=False).encode()  # JSON can spell half a surrogate pair; no text holds one
        except json.JSONDecodeError as error:
            raise FileError(path, f"line {line}: not JSON: {error.msg} (column {error.pos + 1})") from error
        except (ValueError, RecursionError) as error:
            raise FileError(path, f"line {line}: {error}") from error
        if not isinstance(fields, dict):
            raise FileError(path, f"line {line}: expected one JSON object on each line")
        yield _Record(path, line, fields)


def _lines(path: str | Path) -> Iterator[str]:
    opener: Any = gzip.open if Path(path).suffix.lower() == ".gz" else open
    try:
        with opener(path, "rt", encoding="utf-8-sig") as file:
            yield from file
    except UnicodeDecodeError as error:
        raise FileError(path, "not UTF-8 text") from error
    except (OSError, EOFError, zlib.error) as error:
        raise FileError(path, getattr(error, "strerror", None) or str(error)) from error
