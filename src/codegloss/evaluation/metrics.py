"""Scores of one prediction against its reference, from 0 to 100. A data set's score is their mean."""

import math
import re
from collections import Counter
from collections.abc import Callable, Sequence

ORDERS = (1, 2, 3, 4)
ROUGE_BETA = 1.2
SMOOTHING_K = 5  # Chen and Cherry's method 4, as NLTK sets it

_WORD_OR_SYMBOL = re.compile(r"[^\W_]+|\S")
_MARKS = r".():\[\]{}=*;>+\-/\\"
_REFERENCE_TOKEN = re.compile(rf"[^\s,'\"`{_MARKS}]+|\(\)|\[\]|\{{\}}|([{_MARKS}])\1*")


def smoothed_bleu(reference: str, prediction: str) -> float:
    """Return CodeXGLUE's BLEU-4, which lower-cases and splits the sentences itself."""
    wanted, given = (_WORD_OR_SYMBOL.findall(text.lower()) for text in (reference, prediction))
    (matches, total), *longer = (_overlap(wanted, given, n) for n in ORDERS)
    if total and not matches:
        return 0.0
    precisions = [matches / total if total else 1.0, *((matches + 1) / (total + 1) for matches, total in longer)]
    return _bleu(precisions, (len(wanted) + 1) / (len(given) + 1))


def bleu_dc(reference: str, prediction: str) -> float:
    """Return NLTK's sentence BLEU-4 with smoothing method 4, on whitespace tokens."""
    wanted, given = reference.split(), prediction.split()
    if set(wanted).isdisjoint(given):
        return 0.0
    precisions = []
    stand_in = math.log(len(given)) / SMOOTHING_K
    for n in ORDERS:
        matches, total = _overlap(wanted, given, n)
        if not matches:
            stand_in /= 2
        precisions.append((matches or stand_in) / max(total, 1))
    # A one-token prediction has a stand-in of 0; NLTK leaves those orders out.
    return _bleu([precision for precision in precisions if precision], len(wanted) / len(given))


def rouge_l(reference: str, prediction: str) -> float:
    """Return the F-measure of the longest common subsequence of whitespace tokens."""
    wanted, given = reference.split(), prediction.split()
    common = _longest_common_subsequence(wanted, given)
    if not common:
        return 0.0
    precision, recall = common / len(given), common / len(wanted)
    return 100 * (1 + ROUGE_BETA**2) * precision * recall / (recall + ROUGE_BETA**2 * precision)


def like_a_reference(sentence: str) -> str:
    """Spell a sentence in CodeSearchNet's tokens, lower-cased: punctuation apart, no commas or quotes."""
    return " ".join(token.group() for token in _REFERENCE_TOKEN.finditer(sentence.lower()))


def _on_tokens(metric: Callable[[str, str], float]) -> Callable[[str, str], float]:
    return lambda reference, prediction: metric(like_a_reference(reference), like_a_reference(prediction))


# For sentences as people write them: split on white space alone, "name." would never match "name .".
SENTENCE_METRICS = {"smoothed_bleu": smoothed_bleu, "bleu_dc": _on_tokens(bleu_dc), "rouge_l": _on_tokens(rouge_l)}


def _bleu(precisions: Sequence[float], length_ratio: float) -> float:
    return 100 * math.exp(min(0.0, 1 - length_ratio) + math.fsum(map(math.log, precisions)) / len(ORDERS))


def _overlap(wanted: Sequence[str], given: Sequence[str], n: int) -> tuple[int, int]:
    """Count the n-grams of `given` that `wanted` has too, and all of them."""
    theirs, ours = (Counter(tuple(text[i : i + n]) for i in range(len(text) - n + 1)) for text in (wanted, given))
    return (theirs & ours).total(), ours.total()


def _longest_common_subsequence(first: Sequence[str], second: Sequence[str]) -> int:
    lengths = [0] * (len(second) + 1)
    for word in first:
        above = lengths.copy()
        for j, other in enumerate(second):
            lengths[j + 1] = above[j] + 1 if word == other else max(above[j + 1], lengths[j])
    return lengths[-1]
