"""How far a mean score, or the difference between two, can be trusted."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

RESAMPLES = 2000


class Estimate(NamedTuple):
    """A mean with its 95% interval."""

    mean: float
    low: float
    high: float


class Difference(NamedTuple):
    """The mean of paired differences, its 95% interval and the two-sided Wilcoxon signed-rank test."""

    mean: float
    low: float
    high: float
    p_value: float


def bootstrap(scores: Sequence[float], seed: int = 0) -> Estimate:
    """Return the mean with its percentile bootstrap interval."""
    values = np.asarray(scores, dtype=np.float64)
    random = np.random.default_rng(seed)
    means = [random.choice(values, len(values)).mean() for _ in range(RESAMPLES)]
    low, high = np.percentile(means, [2.5, 97.5])
    return Estimate(float(values.mean()), float(low), float(high))


def paired(scores: Sequence[float], baseline: Sequence[float], seed: int = 0) -> Difference:
    """Return by how much `scores` exceed `baseline` on the same rows."""
    from scipy.stats import wilcoxon  # takes a second to import

    differences = [score - other for score, other in zip(scores, baseline, strict=True)]
    p_value = float(wilcoxon(differences).pvalue) if any(differences) else 1.0
    return Difference(*bootstrap(differences, seed), p_value)
