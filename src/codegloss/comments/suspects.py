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

NAME_WEIGHT = 2.0  # a word of the function's name says more than one in its body
MIN_LEAD = 0.05
RIVALS = 2

_stems = Stemmer.Stemmer("english").stemWords


class Suspect(NamedTuple):
    function: Function
    sentence: str
    fit: float  # the share of the comment's words that its own code has, from 0 to 1
    rivals: list[tuple[Function, float]]  # functions of the same file, with their fit, best first


class _Words(NamedTuple):
    name: set[str]
    code: set[str]


def suspects_in(judged: Sequence[Function], functions: Sequence[Function]) -> Iterator[Suspect]:
    """Yield the judged functions whose comment better fits another of the file's `functions`, or fits none."""
    if not judged:
        return
    words = [_Words(_stem_set(each.short_name), _stem_set(f"{each.name} {each.code}")) for each in functions]
    counts = Counter(word for each in words for word in each.code)
    by_offset = {function.offset: each for function, each in zip(functions, words, strict=True)}
    for function in judged:
        sentence = summary_of(function.doc or "", function.language)
        if len(content_words(sentence)) < 2:
            continue
        listed = parse_doc(function.doc or "", function.language).of_kind("param")
        told = _stem_set(" ".join([sentence, *(bare(entry.name) for entry in listed)]))
        weights = {word: math.log(1 + len(functions) / counts[word]) for word in told if word in counts}
        fit = _fit(weights, by_offset[function.offset])
        others = [
            (other, _fit(weights, theirs))
            for other, theirs in zip(functions, words, strict=True)
            if not _related(function, other)
        ]
        rivals = sorted(others, key=lambda pair: -pair[1])[:RIVALS]
        if rivals and (not fit or rivals[0][1] >= fit + MIN_LEAD):
            yield Suspect(function, sentence, fit, rivals)


def _related(function: Function, other: Function) -> bool:
    """Overloads, overrides and a function with those inside it may rightly share a comment."""
    inside = function.name.startswith(other.name + ".") or other.name.startswith(function.name + ".")
    return inside or function.short_name == other.short_name


def _fit(weights: dict[str, float], words: _Words) -> float:
    shared = sum(
        weight * (NAME_WEIGHT if word in words.name else word in words.code) for word, weight in weights.items()
    )
    return shared / (NAME_WEIGHT * sum(weights.values())) if shared else 0.0


def _stem_set(text: str) -> set[str]:
    return set(_stems(list(set(content_words(text)))))
