"""Which comments we wrote: they must not feed later summaries, and only they may be rewritten."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from platformdirs import user_data_path

from codegloss.comments.records import FOLDER, RecordFile, recorded_path
from codegloss.source.function import Function

LEDGER_FILE = FOLDER / "written.jsonl"


def ledger_path(root: Path | None) -> Path:
    """Files outside any project are recorded in the user's own data folder."""
    return root / LEDGER_FILE if root else user_data_path("codegloss") / LEDGER_FILE.name


class Written(NamedTuple):
    path: str
    name: str
    doc: str  # digests
    code: str


class Ledger:
    def __init__(self, root: Path | None) -> None:
        self.root, self._file = root, RecordFile(ledger_path(root), Written._fields)
        self._by_doc: defaultdict[str, set[Written]] = defaultdict(set)
        for record in map(Written._make, self._file.read()):
            self._by_doc[record.doc].add(record)
        self._tidy = root is not None  # the shared file would otherwise keep every deleted file's records

    def about(self, docs: Iterable[str]) -> list[Written]:
        """Return all that `wrote` would consult for comments with these `text_digest`s."""
        return sorted(record for doc in docs for record in self._by_doc.get(doc, ()))

    def wrote(self, function: Function) -> bool:
        """Tell whether the function's doc comment is our own, unedited."""
        return bool(self._matches(function))

    def outdated(self, function: Function) -> bool:
        """Tell whether the comment is our own and was written for other code."""
        matches = self._matches(function)
        return bool(matches) and all(record.code != _code_digest(function) for record in matches)

    def record(self, written: Iterable[Function], replaced: Iterable[Function] = ()) -> None:
        """Store our new comments and forget those they replaced, keeping what another run stored meanwhile."""
        added = list(map(self._describe, written))
        removed = [
            record
            for function in replaced
            for record in self._matches(function)
            if record.path == recorded_path(function.path, self.root)
        ]
        if not self._tidy:
            removed += (record for each in self._by_doc.values() for record in each if not Path(record.path).exists())
        self._file.update(added, removed)
        self._tidy = True
        for record in removed:
            self._by_doc[record.doc].discard(record)
        for record in added:
            self._by_doc[record.doc].add(record)

    def _describe(self, function: Function) -> Written:
        path = recorded_path(function.path, self.root)
        return Written(path, function.name, text_digest(function.doc or ""), _code_digest(function))

    def _matches(self, function: Function) -> list[Written]:
        """A person may write the same sentence elsewhere, so two of file, name and code must agree as well."""
        same_text = self._by_doc.get(text_digest(function.doc)) if function.doc and self._by_doc else None
        if not same_text:
            return []
        now = self._describe(function)
        return [
            was for was in same_text if (was.path == now.path) + (was.name == now.name) + (was.code == now.code) > 1
        ]


def _code_digest(function: Function) -> str:
    return text_digest(function.code.replace(function.short_name, ""))


def text_digest(text: str) -> str:
    """Hash a text without its spacing, which formatters change."""
    return hashlib.sha256("".join(text.split()).encode(errors="replace")).hexdigest()[:16]
