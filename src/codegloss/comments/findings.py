"""What `check` reports, and the two ways to accept a finding: a comment in the code, or the baseline."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self

from codegloss.comments.records import FOLDER, Record, RecordFile, recorded_path
from codegloss.source.function import Function

MISMATCH = "mismatch"
RULES = {
    "missing-param": "The comment lists parameters, but not this one.",
    "extra-param": "The comment describes a parameter that the function does not take.",
    "renamed-param": "The comment describes a parameter under another name.",
    "extra-return": "The comment describes a return value, but the function gives none.",
    "stale-name": "The prose uses a name that the code once had and no longer has.",
    MISMATCH: "The summary seems to describe other code.",
}
BASELINE_FILE = FOLDER / "baseline.jsonl"

_BASELINE_FIELDS = ("path", "name", "rule", "subject")
_SILENCER = re.compile(r"(?:#|//|/\*)\s*codegloss:\s*ignore(?:\[([^\]\n]*)\])?")


@dataclass(frozen=True, slots=True)
class Finding:
    path: str
    name: str
    line: int
    rule: str
    message: str
    subject: str = ""  # the parameter, name or sentence at fault
    suggestion: str = ""  # for a mismatch: the summary that we would have written

    @classmethod
    def about(cls, function: Function, rule: str, message: str, subject: str = "") -> Self:
        return cls(function.path, function.name, function.line, rule, message, subject)

    @property
    def is_advice(self) -> bool:
        return self.rule == MISMATCH


class Coverage(NamedTuple):
    path: str
    documented: int
    functions: int

    @classmethod
    def total(cls, files: Sequence[Self]) -> Self:
        return cls("total", sum(file.documented for file in files), sum(file.functions for file in files))

    @property
    def percent(self) -> float:
        return 100 * self.documented / self.functions if self.functions else 100.0


def is_silenced(finding: Finding, function: Function, text: str) -> bool:
    """Look for `codegloss: ignore[rule:subject]` on the function's header or doc comment, or in comments above."""
    if "codegloss:" not in text:
        return False
    doc_start, doc_end = function.doc_span or (function.offset, function.offset)
    start = text.rfind("\n", 0, min(function.offset, doc_start)) + 1
    while start and text[(above := text.rfind("\n", 0, start - 1) + 1) : start].lstrip().startswith(("#", "//")):
        start = above
    end = (text + "\n").index("\n", max(function.offset + function.body_start, doc_end))
    accepted = {"", finding.rule, f"{finding.rule}:{finding.subject}"}
    listed = (entry for entries in _SILENCER.findall(text, start, end) for entry in entries.split(","))
    return any("".join(entry.split()) in accepted for entry in listed)


class Baseline:
    """Accepted findings. They hold no line numbers, so that edits elsewhere do not revive them."""

    def __init__(self, root: Path) -> None:
        self.root, self._file = root, RecordFile(root / BASELINE_FILE, _BASELINE_FIELDS)
        self._accepted = set(self._file.read())

    def __contains__(self, finding: Finding) -> bool:
        return bool(self._accepted) and self._record(finding) in self._accepted

    def renew(self, checked: Iterable[Function], rules: Iterable[str], findings: Iterable[Finding]) -> None:
        """Accept exactly these findings for the functions and rules that were checked; keep the rest."""
        renewed, rules = {(recorded_path(each.path, self.root), each.name) for each in checked}, set(rules)
        outdated = [
            (path, name, rule, subject)
            for path, name, rule, subject in self._file.read()
            if not (self.root / path).exists() or ((path, name) in renewed and rule in rules)
        ]
        self._file.update(map(self._record, findings), outdated)
        self._accepted = set(self._file.read())

    def _record(self, finding: Finding) -> Record:
        return recorded_path(finding.path, self.root), finding.name, finding.rule, finding.subject
