"""Choose the attention heads whose focuses agree best with those of deletion."""

from collections.abc import Sequence
from itertools import product

import numpy as np

from codegloss.runtime.engine import Head
from codegloss.runtime.shape import Shape
from codegloss.summaries.adapted import AdaptedModel
from codegloss.summaries.deletion import by_plain_deletion, innermost
from codegloss.summaries.protocol import Subject
from codegloss.summaries.removals import Removal, name_spans
from codegloss.summaries.sentences import meaningful_words

MOST_HEADS = 8


def choose_heads(model: AdaptedModel, shape: Shape, subjects: Sequence[Subject]) -> tuple[list[Head], dict[str, float]]:
    """Add heads one at a time. Return them, and how often they and the mean of all heads agree with deletion.

    Deleting the function's name from the code leaves its copies in the prompt. So it is also removed everywhere.
    """
    heads = list(product(range(shape.layers), range(shape.heads)))
    evidence = by_plain_deletion(model, model.draft(subjects))
    nameless = model.draft([Removal(name=True).from_subject(subject) for subject in subjects])
    cases = []  # for each word that deletion explains: [heads, tokens] of attention, and which tokens are right
    for subject, (_, _, words, spans, weights), found, unnamed in zip(
        subjects, model.attend(subjects, heads), evidence, nameless, strict=True
    ):
        for word, attention in zip(words, weights, strict=True):
            focuses = innermost([each.span for each in found if word in each.words])
            if word not in meaningful_words(unnamed.text):
                focuses += name_spans(subject.function)
            right = np.array([any(start <= token.start < end for start, end in focuses) for token in spans])
            if right.any() and not right.all():
                cases.append((attention, right))
    if not cases:
        return heads[-MOST_HEADS:], {}

    chosen: list[int] = []
    best = 0.0
    for _ in range(MOST_HEADS):
        scores = np.mean([right[(weights + weights[chosen].sum(0)).argmax(-1)] for weights, right in cases], axis=0)
        scores[chosen] = 0
        if chosen and scores.max() <= best:
            break
        chosen.append(int(scores.argmax()))
        best = float(scores.max())
    agreement = {
        "words": len(cases),
        "chosen heads": best,
        "all heads": float(np.mean([right[weights.sum(0).argmax()] for weights, right in cases])),
        "a random token": float(np.mean([right.mean() for _, right in cases])),
    }
    return [heads[index] for index in chosen], agreement
