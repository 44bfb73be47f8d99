"""Take one thing out of a prompt: the function's name, some of the comments it was given, or some of its code."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

from codegloss.source.function import Function, Span
from codegloss.source.syntax import blank
from codegloss.summaries.hints import focus_text
from codegloss.summaries.protocol import Context, Evidence, Hints, Lookup, Subject

NAMELESS = "f"


class Comment(NamedTuple):
    """A sentence from elsewhere in the project that a prompt held."""

    kind: Literal["similar", "class", "module", "callee"]
    name: str
    text: str
    path: str = ""  # known for similar functions
    line: int = 0


class Removal(NamedTuple):
    name: bool = False
    comments: frozenset[Comment] = frozenset()
    code: tuple[Span, ...] = ()

    def from_subject(self, subject: Subject) -> Subject:
        kept = [comment for comment in comments_in(subject) if comment not in self.comments]
        neighbours = tuple(
            near._replace(name=self._text(near.name, subject), summary=self._text(near.summary, subject))
            for near, comment in zip(subject.context.neighbours, comments_in(subject), strict=False)
            if comment in kept
        )
        purposes = {comment.kind: self._text(comment.text, subject) for comment in kept}
        return replace(
            subject,
            name=NAMELESS if self.name else subject.name,
            code=self._text(blank(subject.code, self.code), subject),
            context=Context(neighbours, purposes.get("class", ""), purposes.get("module", "")),
        )

    def from_hints(self, hints: Hints, subject: Subject, focuses: Sequence[Evidence]) -> Hints:
        lookups = tuple(
            Lookup(*(self._text(text, subject) for text in lookup))
            for lookup in hints.lookups
            if Comment("callee", *lookup) not in self.comments
        )
        return Hints(self._text(focus_text(blank(subject.code, self.code), focuses), subject), lookups, hints.spans)

    def _text(self, text: str, subject: Subject) -> str:
        return _name_pattern(subject.function).sub(NAMELESS, text) if self.name else text


def comments_in(subject: Subject, lookups: Sequence[Lookup] = ()) -> list[Comment]:
    """Return the comments in a prompt, similar functions first."""
    context = subject.context
    return [
        *(Comment("similar", near.name, near.summary, near.path, near.line) for near in context.neighbours),
        *([Comment("class", subject.function.owner, context.class_purpose)] if context.class_purpose else []),
        *([Comment("module", "", context.module_purpose)] if context.module_purpose else []),
        *(Comment("callee", *lookup) for lookup in lookups),
    ]


def name_spans(function: Function) -> tuple[Span, ...]:
    """Return every place in a function's code where its own name stands."""
    return tuple(Span(*match.span()) for match in _name_pattern(function).finditer(function.code))


def _name_pattern(function: Function) -> re.Pattern[str]:
    return re.compile(rf"(?<![\w$]){re.escape(function.short_name)}(?![\w$])")
