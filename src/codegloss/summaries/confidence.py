"""The probability that a summary agrees with what the function's author would write."""

import math
from collections.abc import Mapping

from codegloss.source.words import content_words, stem
from codegloss.summaries.method import Outcome
from codegloss.summaries.protocol import Neighbour

DEFAULT_MIN_CONFIDENCE = 0.65
AGREEMENT = 0.5  # the `overlap` from which two summaries count as saying the same
COPY = 0.9  # and from which one is a copy of the other
# They suit nearly any function, so they are evidence neither of agreement nor of invention.
_GENERIC = "return get given specified method function whether true false object instance value new current provided"
# For a model that has no calibration of its own: a supported summary passes from a mean log-probability of -1/3.
_UNCALIBRATED = {"bias": 1.12, "mean_logprob": 1.5, "unsupported": -2.0}


def confidence(outcome: Outcome, weights: Mapping[str, float]) -> float:
    if not outcome.final.text:
        return 0.0
    values = signals(outcome)
    odds = sum(weight * values[name] for name, weight in (weights or _UNCALIBRATED).items())
    return 1 / (1 + math.exp(-max(-30, odds)))


def signals(outcome: Outcome) -> dict[str, float]:
    final, subject = outcome.final, outcome.final.subject
    neighbours = subject.context.neighbours
    said, name, code = stems(final.text), stems(subject.name), stems(subject.code)
    lookups = outcome.hints.lookups if outcome.hints else ()
    told = [*subject.context[1:], *(near.summary for near in neighbours), *(lookup.summary for lookup in lookups)]
    context = stems(" ".join(map(str, told)))
    logprobs = final.logprobs or [-1.0]
    size = max(1, len(said))
    return {
        "bias": 1.0,
        "mean_logprob": sum(logprobs) / len(logprobs),
        "total_logprob": sum(logprobs) / 10,
        "lowest_logprob": min(logprobs),
        "words": math.log(size),
        "stages_agree": overlap(outcome.draft.text, (outcome.rejected or final).text),
        "unsupported": len(said - name - code - context) / size,
        "only_in_context": len(said & context - name - code) / size,
        "from_name": len(said & name) / size,
        "name_covered": len((own := stems(subject.name.rpartition(".")[2])) & said) / max(1, len(own)),
        "nearest": max((near.closeness for near in neighbours), default=0) / 10,
        "has_neighbours": bool(neighbours),
        "borrowed": math.log1p(len(said & context - name - code)),
        "copied": any(overlap(final.text, near.summary) >= COPY for near in neighbours),
        "twin": max((_taken_for_a_twin(final.text, own, near) for near in neighbours), default=0),
        "code_words": math.log1p(len(code)),
        "cut_off": not final.complete,
    }


def _taken_for_a_twin(text: str, own_name: set[str], near: Neighbour) -> float:
    """Tell how far a summary repeats a neighbour's comment and leaves out what sets its own name apart."""
    apart = own_name - stems(near.name.partition("(")[0].rpartition(".")[2])
    return overlap(text, near.summary) * len(apart - stems(text)) / max(1, len(apart))


def overlap(one: str, other: str) -> float:
    """Return the F-measure of two texts' telling words."""
    first, second = stems(one), stems(other)
    return 2 * len(first & second) / (len(first) + len(second)) if first or second else 1.0


def stems(text: str) -> set[str]:
    return {stem(word) for word in content_words(text)} - _GENERIC_STEMS


_GENERIC_STEMS = frozenset(map(stem, _GENERIC.split()))
