"""The scores of `evaluate`, as JSON and as tables."""

from collections.abc import Iterator, Sequence
from typing import Any

from codegloss.api.evaluate import Scores
from codegloss.reports.terminal import printable


def scores_json(scores: Scores) -> dict[str, Any]:
    return {
        "system": scores.system,
        "rows": scores.rows,
        **{metric: estimate.mean for metric, estimate in scores.means.items()},
        "meteor": scores.meteor,
        "intervals": {metric: [low, high] for metric, (_, low, high) in scores.means.items()},
        "behind_first": {metric: difference._asdict() for metric, difference in scores.behind_first.items()},
    }


def scores_tables(systems: Sequence[Scores]) -> Iterator[str]:
    """Yield the lines of one table for each metric."""
    names = [printable(scores.system) for scores in systems]
    width = max(len("meteor (pooled)"), *map(len, names)) + 2
    yield f"{systems[0].rows} rows; 95% bootstrap intervals; paired Wilcoxon tests against {names[0]}"
    for metric in systems[0].means:
        yield f"\n{metric:{width}}{'mean':>7}  {'interval':16}" + "  behind the first" * (len(systems) > 1)
        for name, scores in zip(names, systems, strict=True):
            mean, low, high = scores.means[metric]
            line = f"  {name:{width - 2}}{mean:7.2f}  {f'[{low:.2f}, {high:.2f}]':16}"
            if gap := scores.behind_first.get(metric):
                line += f" {gap.mean:+7.2f}  {f'[{gap.low:+.2f}, {gap.high:+.2f}]':18} p = {gap.p_value:.2g}"
            yield line.rstrip()
    if systems[0].meteor is not None:
        yield "\nmeteor (pooled)"
        yield from (f"  {name:{width - 2}}{scores.meteor:7.2f}" for name, scores in zip(names, systems, strict=True))
