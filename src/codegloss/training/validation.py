"""Score a model on held-out functions, and calibrate its confidence there."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

from codegloss.evaluation.metrics import smoothed_bleu
from codegloss.summaries.attention import by_attention
from codegloss.summaries.confidence import AGREEMENT, overlap, signals
from codegloss.summaries.method import Outcome, TwoStages
from codegloss.summaries.protocol import Hints, Sentence, Summarizer
from codegloss.summaries.sentences import finish
from codegloss.summaries.stream import in_batches
from codegloss.training.examples import Lesson

# The signals overlap, so a small validation set could otherwise make invention raise the confidence.
_GOOD_SIGNS = ("mean_logprob", "total_logprob", "lowest_logprob", "stages_agree", "nearest")
_BAD_SIGNS = ("unsupported", "borrowed", "copied", "twin", "cut_off")
_REPEAT = 0.7  # the `overlap` from which a comment repeats another


def outcomes_of(model: Summarizer, lessons: Sequence[Lesson], revise: bool = True) -> list[Outcome]:
    method = TwoStages(model, by_attention if revise else None)
    return in_batches(model, method, [lesson.job for lesson in lessons])


def plain_revisions(model: Summarizer, outcomes: Sequence[Outcome]) -> list[Sentence]:
    """Return the paper's revision, from the focuses alone. It differs only where calls were looked up."""
    differing = {
        index: Hints(each.hints.focus) for index, each in enumerate(outcomes) if each.hints and each.hints.lookups
    }

    def revise(indices: Sequence[int]) -> list[Sentence]:
        return model.revise([outcomes[index].draft for index in indices], [differing[index] for index in indices])

    replaced = dict(zip(differing, in_batches(model, revise, list(differing)), strict=True))
    return [replaced.get(index, outcome.final) for index, outcome in enumerate(outcomes)]


def bleu_of(sentences: Sequence[Sentence], lessons: Sequence[Lesson]) -> list[float]:
    texts = (finish(sentence.text, sentence.complete) for sentence in sentences)
    return [smoothed_bleu(lesson.summary, text) for lesson, text in zip(lessons, texts, strict=True)]


def calibrate(outcomes: Sequence[Outcome], lessons: Sequence[Lesson]) -> dict[str, float]:
    """Fit a logistic regression from the signals to agreement with the author.

    Functions whose author repeated a neighbour's comment are left out. They would teach that copying is safe, and
    among undocumented functions it is not.
    """
    cases = list(zip(outcomes, lessons, strict=True))
    cases = [case for case in cases if not _repeats_a_neighbour(case[1])] or cases
    rows = [signals(outcome) for outcome, _ in cases]
    inputs = np.array([list(row.values()) for row in rows], float)
    agrees = [overlap(each.final.text, lesson.summary) >= AGREEMENT for each, lesson in cases]

    def loss(weights: NDArray[np.float64]) -> float:
        odds = inputs @ weights
        return float((np.logaddexp(0, odds) - odds * agrees).sum() + weights @ weights / 2)

    bounds = [(0 if name in _GOOD_SIGNS else None, 0 if name in _BAD_SIGNS else None) for name in rows[0]]
    fitted = minimize(loss, np.zeros(len(bounds)), bounds=bounds).x
    return dict(zip(rows[0], fitted.round(3).tolist(), strict=True))


def _repeats_a_neighbour(lesson: Lesson) -> bool:
    subject = lesson.job.subject
    repeats = (overlap(near.summary, lesson.summary) >= _REPEAT for near in subject.context.neighbours)
    return bool(subject.function.doc) and any(repeats)
