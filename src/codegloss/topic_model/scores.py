"""How near predicted topics come to those of the comments, and how well a topic's words hang together."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from codegloss.topic_model.arrays import Matrix
from codegloss.topic_model.vocabulary import Vocabulary


def cross_entropies(targets: Matrix, predictions: Matrix) -> Matrix:
    return np.asarray(-(targets * np.log(predictions.clip(1e-12))).sum(axis=1), np.float32)


def cross_entropy(targets: Matrix, predictions: Matrix) -> float:
    return float(cross_entropies(targets, predictions).mean())


def gap_closed(targets: Matrix, predictions: Matrix, mean: Matrix) -> float:
    """Return how far predictions get from the mean distribution (0) towards the targets' own entropy (1)."""
    baseline, floor = cross_entropy(targets, mean), cross_entropy(targets, targets)
    return (baseline - cross_entropy(targets, predictions)) / max(baseline - floor, 1e-9)


def top_agreement(targets: Matrix, predictions: Matrix, top: int = 3) -> float:
    """Return the share of the comments' heaviest topics that are among as many of the predicted heaviest.

    A short comment has fewer than three topics, and LDA leaves the rest tied at its prior. Those do not count.
    """
    present = _among_top(targets, top) & (targets > 1 / targets.shape[1] + 1e-4)
    return float((present & _among_top(predictions, top)).sum() / max(present.sum(), 1))


def _among_top(weights: Matrix, top: int) -> NDArray[np.bool_]:
    return np.argsort(np.argsort(-weights, axis=1, kind="stable"), axis=1) < top


def coherence(topics: Sequence[Sequence[str]], texts: Sequence[Sequence[str]]) -> float:
    """Return the mean normalized pointwise mutual information (NPMI) of each topic's pairs of words.

    It runs from -1, for words that no text has together, through 0, for chance, to 1.
    """
    vocabulary = Vocabulary.shared_by(topics, 1)
    marks = vocabulary.matrix(texts)
    joint = (marks.T @ marks).toarray() / len(texts)
    with np.errstate(divide="ignore", invalid="ignore"):
        npmi = np.log(joint / np.outer(joint.diagonal(), joint.diagonal())) / -np.log(joint)
    npmi[joint == 0], npmi[joint == 1] = -1, 1
    columns = ([vocabulary.columns[word] for word in topic] for topic in topics)
    return float(np.mean([npmi[np.ix_(each, each)][np.triu_indices(len(each), 1)].mean() for each in columns]))


def purity(clusters: Sequence[int], classes: Sequence[str]) -> float:
    """Return the share of items that are of the commonest class in their cluster."""
    table = np.zeros((max(clusters) + 1, len(set(classes))))
    np.add.at(table, (np.array(clusters), np.unique(classes, return_inverse=True)[1]), 1)
    return float(table.max(axis=1).sum() / len(classes))
