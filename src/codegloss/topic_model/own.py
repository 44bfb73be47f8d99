"""A project's own topics: learnt from its comments, and predicted for the functions that have none."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from codegloss.errors import CodeglossError
from codegloss.source.function import Function
from codegloss.topic_model.arrays import Matrix
from codegloss.topic_model.comments import Comments, CommentTopics
from codegloss.topic_model.features import words_of
from codegloss.topic_model.linear import identifier_features, predict_linearly
from codegloss.topic_model.vocabulary import Vocabulary

FEWEST_COMMENTS = 20
_PENALTY = 0.15


class OwnTopics(NamedTuple):
    topics: CommentTopics
    weights: Matrix  # functions by topics
    from_comment: NDArray[np.bool_]


def fit_topics(functions: Sequence[Function], count: int | None = None) -> OwnTopics:
    """Without a `count`, the number of topics grows with the number of comments."""
    comments = Comments.of(functions)
    texts = comments.stems()
    vocabulary = Vocabulary.shared_by(texts, 2)
    usable = sum(any(each in vocabulary.columns for each in text) for text in texts)
    if usable < max(FEWEST_COMMENTS, count or 0):
        raise CodeglossError(
            f"--fit needs {max(FEWEST_COMMENTS, count or 0)} doc comments that share words with another, and found "
            f"{usable}; without --fit, the shipped topics need none"
        )
    topics = CommentTopics.learn(comments, vocabulary, count or min(40, max(3, round(usable**0.5 / 2))))
    targets = topics.targets(comments)
    from_comment = np.asarray(targets.any(axis=1))
    if from_comment.all():
        return OwnTopics(topics, targets, from_comment)
    rows = np.flatnonzero(from_comment)
    features = identifier_features(functions, list(map(words_of, functions)), rows)
    predicted = predict_linearly(features, rows, targets[rows], _PENALTY)
    return OwnTopics(topics, np.where(from_comment[:, None], targets, predicted), from_comment)
