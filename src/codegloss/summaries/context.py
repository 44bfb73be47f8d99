"""What the rest of a project says about a function: similar documented functions, and the functions it calls."""

from collections.abc import Iterator
from typing import NamedTuple

from codegloss.comments.prose import summary_of
from codegloss.retrieval.calls import resolve
from codegloss.retrieval.index import Index
from codegloss.source.function import Call, Function
from codegloss.summaries.protocol import Context, Neighbour, Subject

NEIGHBOURS = 4
_MOST_CALLS = 24


class Callee(NamedTuple):
    call: Call
    signature: str
    comment: str
    subject: Subject | None = None  # to draft, if it has no comment


class Job(NamedTuple):
    """Everything that a function's summary depends on."""

    subject: Subject
    callees: tuple[Callee, ...] = ()


class Project:
    def __init__(self, index: Index) -> None:
        self.index = index
        self._subjects: dict[int, Subject] = {}

    def job(self, function: Function) -> Job:
        subject = self.subject(function)
        return Job(subject, tuple(self._callees(subject)))

    def subject(self, function: Function, count: int = NEIGHBOURS) -> Subject:
        neighbours: dict[str, Neighbour] = {}
        for other, similarity in self.index.documented_neighbours(function):
            summary = summary_of(other.doc or "", other.language)
            if len(summary.split()) > 1 and summary not in neighbours:
                neighbours[summary] = Neighbour(_label(other, function), summary, similarity, other.path, other.line)
                if len(neighbours) == count:
                    break
        class_purpose, module_purpose = (
            summary_of(doc, function.language) for doc in (function.owner_doc, function.module_doc)
        )
        return Subject.of(
            function, Context(tuple(neighbours.values()), class_purpose, "" if class_purpose else module_purpose)
        )

    def _callees(self, caller: Subject) -> Iterator[Callee]:
        shown = [call for call in caller.function.calls if not caller.code[call.name_start].isspace()]
        for call in shown[:_MOST_CALLS]:
            if (row := resolve(self.index, caller.function, call)) is None:
                continue
            callee = self.index.functions[row]
            if self.index.documented[row] and (comment := summary_of(callee.doc or "", callee.language)):
                yield Callee(call, callee.signature, comment)
                continue
            if row not in self._subjects:
                self._subjects[row] = self.subject(callee)
            subject = self._subjects[row]
            # A callee's draft could carry the caller's own comment back to it.
            own = summary_of(caller.function.doc or "", callee.language)
            leaks = any(neighbour.summary == own for neighbour in subject.context.neighbours)
            yield Callee(call, callee.signature, "", None if leaks else subject)


def _label(other: Function, function: Function) -> str:
    """Name a neighbour by what sets it apart from the function."""
    if other.name == function.name:
        return f"{other.short_name}({other.signature.partition('(')[2][:60]}"
    return other.short_name if other.owner in ("", function.owner) else f"{other.owner}.{other.short_name}"
