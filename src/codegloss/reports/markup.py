"""An explanation cut into pieces of text, each tied to the words that it is or supports. Both views draw from this."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from codegloss.api.explain import Explanation
from codegloss.source.excerpt import GAP
from codegloss.source.function import Function, Span
from codegloss.summaries.evidence import Basis, Support
from codegloss.summaries.removals import Comment
from codegloss.summaries.sentences import meaningful_words

_QUOTE_LENGTH = 40


class Word(NamedTuple):
    basis: Basis
    colour: int  # a word keeps its colour from the draft to the summary
    source: str  # what it rests on, in words


class Piece(NamedTuple):
    text: str
    words: tuple[int, ...] = ()  # indices into `Marked.words`, the most specific first


class Line(NamedTuple):
    number: int
    pieces: list[Piece]
    seen: bool  # by the model, which reads only the most telling lines of a long function


class MarkedComment(NamedTuple):
    label: str
    piece: Piece


class Marked(NamedTuple):
    words: list[Word]
    sentences: dict[str, list[Piece]]  # the summary; and the draft, if there was a second stage
    lines: list[Line]
    comments: list[MarkedComment]


def mark_up(explanation: Explanation) -> Marked:
    supports = list(dict.fromkeys([*explanation.summary_evidence, *explanation.draft_evidence]))
    distinct = dict.fromkeys(support.word for support in supports if support.basis != "nothing")
    colours = {word: colour for colour, word in enumerate(distinct)}
    words = [Word(each.basis, colours.get(each.word, 0), _source(each, explanation)) for each in supports]

    def sentence(text: str, evidence: Sequence[Support]) -> list[Piece]:
        starts = meaningful_words(text)
        places = (Span(starts[each.word], starts[each.word] + len(each.word)) for each in evidence)
        return _cut(text, zip(places, map(supports.index, evidence), strict=True))

    sentences = {"summary": sentence(explanation.summary, explanation.summary_evidence)}
    if explanation.draft_evidence or explanation.draft != explanation.summary:
        sentences["draft"] = sentence(explanation.draft, explanation.draft_evidence)
    code = _cut(explanation.function.code, ((span, n) for n, each in enumerate(supports) for span in each.spans))
    comments = [
        MarkedComment(
            _label(comment),
            Piece(comment.text, tuple(n for n, each in enumerate(supports) if comment in each.comments)),
        )
        for comment in explanation.comments
    ]
    return Marked(words, sentences, _lines(code, explanation.function, explanation.shown), comments)


def _cut(text: str, marks: Iterable[tuple[Span, int]]) -> list[Piece]:
    """Cut a text wherever a mark starts or ends."""
    narrowest_first = sorted(marks, key=lambda mark: mark[0].end - mark[0].start)
    edges = sorted({0, len(text), *(min(edge, len(text)) for span, _ in narrowest_first for edge in span)})
    return [
        Piece(text[start:end], tuple(dict.fromkeys(n for span, n in narrowest_first if span.start <= start < span.end)))
        for start, end in pairwise(edges)
    ]


def _lines(code: Sequence[Piece], function: Function, shown: str) -> list[Line]:
    """Split code into lines without the function's own indentation. Blank lines go: the doc comment left some."""
    lines: defaultdict[int, list[Piece]] = defaultdict(list)
    first, indent = function.start
    number, read = first, shown.split("\n")
    for text, words in code:
        head, *others = text.split("\n")
        lines[number].append(Piece(head, words))
        for other in others:
            number += 1
            kept = re.sub(rf"^[ \t]{{0,{indent}}}", "", other)
            margin = len(kept) - len(kept.lstrip())
            lines[number] += Piece(kept[:margin]), Piece(kept[margin:], words)
    return [
        Line(number, [piece for piece in pieces if piece.text], read[number - first].strip() not in ("", GAP))
        for number, pieces in lines.items()
        if any(piece.text.strip() for piece in pieces)
    ]


def _label(comment: Comment) -> str:
    return f"calls {_owner(comment)}" if comment.kind == "callee" else _owner(comment)


def _owner(comment: Comment) -> str:
    """Name what a comment belongs to."""
    if comment.kind == "callee":
        return "".join(comment.name.partition("(")[0].split()[-1:]) + "()"
    return {"class": f"class {comment.name}", "module": "the module"}.get(comment.kind, comment.name)


def _source(support: Support, explanation: Explanation) -> str:
    function = explanation.function
    owners = [_owner(comment) for comment in support.comments if comment.kind != "callee"]
    sources = [f"the comment{'s' * (len(owners) > 1)} of {', '.join(owners)}"] if owners else []
    # A callee without a comment is represented by the model's own draft for it.
    sources += [f"the summary of {_owner(comment)}" for comment in support.comments if comment.kind == "callee"]
    if support.basis == "name":
        sources.insert(0, f"the name {function.name}")
    if support.basis == "code":
        lines: dict[str, int] = {}
        for start, end in support.spans:
            text = " ".join(function.code[start:end].split())
            text = text if len(text) <= _QUOTE_LENGTH else text[: _QUOTE_LENGTH - 3] + "..."
            lines.setdefault(text, function.position(start).line)
        sources = [f"`{text}` (line {line})" for text, line in lines.items()]
    return ", ".join(sources) or "nothing that we could find"
