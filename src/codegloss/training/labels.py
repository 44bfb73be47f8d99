"""Model-labelled summaries of functions that their authors left undocumented.

Authors' comments alone teach a model to copy its neighbours, which is right far less often where a comment is missing.
"""

import csv
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from codegloss.source.parsing import functions_in
from codegloss.source.reading import decode_source
from codegloss.training.manifest import Package
from codegloss.training.pairs import Pair

LABELS = Path(__file__).with_name("labels.tsv")


def labelled_pairs(package: Package) -> Iterator[Pair]:
    """Yield the package's labelled functions. They have no `doc`, so they never serve as context."""
    if not (by_path := _labels(LABELS).get((package.name, package.version))):
        return
    for path, raw in package.files():
        if by_line := by_path.get(path):
            for function in functions_in(decode_source(raw, path, package.language), tolerant=True):
                if summary := by_line.get((function.line, function.short_name)):
                    yield Pair.bare(function, summary)


@cache
def _labels(file: Path) -> dict[tuple[str, str], dict[str, dict[tuple[int, str], str]]]:
    labels: dict[tuple[str, str], dict[str, dict[tuple[int, str], str]]] = defaultdict(dict)
    with file.open(encoding="utf-8", newline="") as lines:
        for row in csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE):
            in_file = labels[row["package"], row["version"]].setdefault(row["path"], {})
            in_file[int(row["line"]), row["name"]] = row["summary"]
    return labels
