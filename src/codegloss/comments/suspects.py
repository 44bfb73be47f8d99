"""Pick, by words alone, the few comments worth asking the model about, and the code they may belong to."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import Stemmer

from codegloss.comments.parse import parse_doc
from codegloss.comments.prose import summary_of
from codegloss.comments.signature import bare
from codegloss.source.function import Function
from codegloss.source.words import content_words

MIN_DOUBT = -0.3  # lets about one sound comment in five through
_REACH = 250  # functions either way in which to look for a rival, so that a huge file does not cost its square

_stems = Stemmer.Stemmer("english").stemWords


class Suspect(NamedTuple):
    function: Function
    sentence: str
    doubt: float  # log-odds, from words alone, that the comment is another function's rather than its own
    rival: Function  # the likeliest of them
    is_copy: bool  # one of them has the very same comment


class _Code(NamedTuple):
    name: set[str]
    signature: set[str]
    whole: set[str]
    parameters: set[str]


class _Comment(NamedTuple):
    summary: dict[str, float]  # each stem with its rarity in the file
    rest: dict[str, float]
    parameters: set[str]


def suspects_in(judged: Sequence[Function], functions: Sequence[Function]) -> Iterator[Suspect]:
    """Yield the judged functions whose comment might as well belong to another of the file's `functions`."""
    codes = {function.offset: _code_words(function) for function in functions} if judged else {}
    counts = Counter(word for code in codes.values() for word in code.whole)
    places = {function.offset: at for at, function in enumerate(functions)}
    for function in judged:
        sentence = summary_of(function.doc or "", function.language)
        at = places[function.offset]
        nearby = functions[max(0, at - _REACH) : at + _REACH]
        others = [other for other in nearby if not _related(function, other)]
        if len(content_words(sentence)) < 2 or not others:
            continue
        rarity = {word: math.log((len(codes) + 1) / (counts[word] + 0.5)) for word in _stem_set(function.doc or "")}
        opening = _stem_set(sentence)
        comment = _Comment(
            {word: weight for word, weight in rarity.items() if word in opening},
            {word: weight for word, weight in rarity.items() if word not in opening},
            {bare(entry.name) for entry in parse_doc(function.doc or "", function.language).of_kind("param")},
        )
        fits = {other.offset: _fit(comment, codes[other.offset]) for other in others}
        doubt = _log_mean_exp(list(fits.values())) - _fit(comment, codes[function.offset])
        if doubt >= MIN_DOUBT:
            rival = max(others, key=lambda other: fits[other.offset])
            yield Suspect(function, sentence, doubt, rival, any(other.doc == function.doc for other in others))


def _related(function: Function, other: Function) -> bool:
    """Overloads, overrides and a function with those inside it may rightly share a comment."""
    inside = function.name.startswith(other.name + ".") or other.name.startswith(function.name + ".")
    return inside or function.short_name == other.short_name


def _fit(comment: _Comment, code: _Code) -> float:
    """Score how well some code matches a comment. The weights make a softmax over a file pick the comment's owner."""

    def shared(weights: dict[str, float], words: set[str]) -> float:
        return sum(weights[word] for word in weights.keys() & words)

    size = math.log(5 + len(code.whole))  # long code shares words by chance
    return (
        2.6 * len(comment.summary.keys() & code.name) / max(len(code.name), 1)
        + 0.55 * shared(comment.summary, code.signature)
        + 1.5 * shared(comment.summary, code.whole) / size
        + 3.6 * shared(comment.rest, code.whole) / size / math.sqrt(1 + len(comment.rest))
        + 11 * len(comment.parameters & code.parameters) / max(len(comment.parameters | code.parameters), 1)
    )


def _log_mean_exp(values: list[float]) -> float:
    top = max(values)
    return top + math.log(sum(math.exp(value - top) for value in values) / len(values))


def _code_words(function: Function) -> _Code:
    return _Code(
        _stem_set(function.short_name),
        _stem_set(f"{function.name} {function.signature}"),
        _stem_set(f"{function.name} {function.code}"),
        {bare(parameter.name) for parameter in function.parameters},
    )


def _stem_set(text: str) -> set[str]:
    return set(_stems(list(set(content_words(text)))))
