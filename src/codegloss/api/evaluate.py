"""Score files of predictions against a data set's references."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from codegloss.errors import FileError, OnError, fail
from codegloss.evaluation import meteor
from codegloss.evaluation.datasets import Row, read_predictions, read_rows
from codegloss.evaluation.metrics import SENTENCE_METRICS, like_a_reference
from codegloss.evaluation.statistics import Difference, Estimate, bootstrap, paired


@dataclass(frozen=True, slots=True)
class Scores:
    """How well one system did."""

    system: str
    rows: int
    means: dict[str, Estimate]  # by metric
    meteor: float | None  # pooled
    behind_first: dict[str, Difference]  # the first system's score minus this one's; empty for the first


def evaluate(
    data: str | Path,
    predictions: Sequence[str | Path],
    *,
    with_meteor: bool = False,
    seed: int = 0,
    on_error: OnError = fail,
) -> list[Scores]:
    """Score each file's summaries and drafts, then the data's published peers, and compare all with the first."""
    rows = _scorable_rows(data)
    systems: dict[str, list[str]] = {}
    for path in predictions:
        try:
            systems |= _systems_in(path, data, len(rows))
        except FileError as error:
            on_error(error)
    if not systems:
        return []
    systems |= _peers(rows)

    references = [row.reference for row in rows]
    sentences = {
        system: {name: list(map(metric, references, texts, strict=True)) for name, metric in SENTENCE_METRICS.items()}
        for system, texts in systems.items()
    }
    pooled = {}
    if with_meteor:
        wanted, *given = ([like_a_reference(text) for text in texts] for texts in (references, *systems.values()))
        for system, result in zip(systems, meteor.meteor(wanted, given), strict=True):
            pooled[system], sentences[system]["sentence_meteor"] = result

    first = next(iter(sentences.values()))
    return [
        Scores(
            system=system,
            rows=len(rows),
            means={name: bootstrap(values, seed) for name, values in scores.items()},
            meteor=pooled.get(system),
            behind_first={} if scores is first else {name: paired(first[name], scores[name], seed) for name in scores},
        )
        for system, scores in sentences.items()
    ]


def _scorable_rows(data: str | Path) -> list[Row]:
    rows = read_rows(data)
    if not rows:
        raise FileError(data, "has no rows")
    for row in rows:
        if not row.reference.strip():
            raise FileError(data, f'line {row.line}: no "reference" or "docstring_tokens" to score against')
    return rows


def _systems_in(path: str | Path, data: str | Path, rows: int) -> dict[str, list[str]]:
    columns = read_predictions(path)
    if (count := len(columns["summary"])) != rows:
        raise FileError(path, f"has {count} predictions, but {data} has {rows} rows")
    return {str(path) if name == "summary" else f"{path} ({name})": texts for name, texts in columns.items()}


def _peers(rows: Sequence[Row]) -> dict[str, list[str]]:
    """Return the published systems that answered every row; only those can be compared in pairs."""
    complete = [name for name in rows[0].peers if all(name in row.peers for row in rows)]
    return {f"{name} (published)": [row.peers[name] for row in rows] for name in complete}
