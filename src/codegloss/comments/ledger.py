"""Which comments we wrote: they must not feed later summaries, and only they may be rewritten."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple, Self

from platformdirs import user_data_path

from codegloss.comments.records import FOLDER, Record, read_records, recorded_path, update_records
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
    def __init__(self, root: Path | None, records: Iterable[Written] = ()) -> None:
        self.root = root
        self._by_doc: defaultdict[str, set[Written]] = defaultdict(set)
        for record in records:
            self._by_doc[record.doc].add(record)

    @classmethod
    def load(cls, root: Path | None) -> Self:
        return cls(root, map(Written._make, read_records(ledger_path(root), Written._fields)))

    def wrote(self, function: Function) -> bool:
        """Tell whether the function's doc comment is our own, unedited."""
        return bool(self._matches(function))

    def outdated(self, function: Function) -> bool:
        """Tell whether the comment is our own and was written for other code."""
        matches = self._matches(function)
        return bool(matches) and all(record.code != _code_digest(function) for record in matches)

    def record(self, written: Iterable[Function], replaced: Iterable[Function] = ()) -> None:
        """Store our new comments and forget those they replaced, keeping what another run stored meanwhile."""

        def change(stored: list[Record]) -> Iterable[Written]:
            self._by_doc = Ledger(self.root, map(Written._make, stored))._by_doc
            for function in replaced:
                for record in self._matches(function):
                    if record.path == recorded_path(function.path, self.root):
                        self._by_doc[record.doc].discard(record)
            for record in map(self._describe, written):
                self._by_doc[record.doc].add(record)
            records: set[Written] = set().union(*self._by_doc.values())
            return records if self.root else (record for record in records if Path(record.path).exists())

        update_records(ledger_path(self.root), Written._fields, change)

    def _describe(self, function: Function) -> Written:
        path = recorded_path(function.path, self.root)
        return Written(path, function.name, _digest(function.doc or ""), _code_digest(function))

    def _matches(self, function: Function) -> list[Written]:
        """A person may write the same sentence elsewhere, so two of file, name and code must agree as well."""
        same_text = self._by_doc.get(_digest(function.doc)) if function.doc and self._by_doc else None
        if not same_text:
            return []
        now = self._describe(function)
        return [
            was for was in same_text if (was.path == now.path) + (was.name == now.name) + (was.code == now.code) > 1
        ]


def _code_digest(function: Function) -> str:
    return _digest(function.code.replace(function.short_name, ""))


def _digest(text: str) -> str:
    """Hash a text without its spacing, which formatters change."""
    return hashlib.sha256("".join(text.split()).encode(errors="replace")).hexdigest()[:16]
