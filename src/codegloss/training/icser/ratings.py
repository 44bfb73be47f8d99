"""The paper's human study: a blinded sheet of drafts and revisions, and the scores of the sheets that come back."""

import csv
import io
import random
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import permutations
from pathlib import Path
from statistics import fmean, median, pstdev
from typing import Any, NamedTuple

from codegloss.errors import CodeglossError, FileError
from codegloss.evaluation.statistics import paired
from codegloss.storage import digest
from codegloss.training.icser.cells import Results, chosen_interpreter

ASPECTS = ("naturalness", "adequacy", "usefulness")
_TWO_WORDS = re.compile(r"[A-Za-z]\w*\W+[A-Za-z]")  # which no spreadsheet takes for a formula, number or date


class Item(NamedTuple):
    language: str
    model: str
    row: int  # of the test set
    revised: bool
    code: str
    summary: str

    @property
    def label(self) -> str:
        """It tells a rater nothing, and the results lead back from it without a key file."""
        return f"item-{digest(*self)[:12]}"


def sheet(results: Results, model: str, functions: int, seed: int) -> str:
    """Return CSV with the draft and the revision of so many functions, in random order."""
    pairs, chance = [pair for pair in _pairs(results) if pair[0].model == model], random.Random(seed)
    if not pairs:
        raise CodeglossError(f"these results have no revision by {model}")
    items = [item for pair in chance.sample(pairs, min(functions, len(pairs))) for item in pair]
    chance.shuffle(items)
    writer = csv.writer(text := io.StringIO())
    writer.writerow(["item", "code", "summary", *ASPECTS])
    writer.writerows([item.label, _as_text(item.code), _as_text(item.summary), "", "", ""] for item in items)
    return text.getvalue()


def score_sheets(results: Results, files: Sequence[Path]) -> list[dict[str, Any]]:
    """Return, for each aspect, both systems' ratings, their difference and the raters' agreement."""
    pairs = list(_pairs(results))
    known, ratings = {item.label for pair in pairs for item in pair}, defaultdict(list)
    for file in dict.fromkeys(file.resolve() for file in files):
        for label, aspect, value in _read_sheet(file, known):
            ratings[label, aspect].append(value)
    scored = []
    for aspect in ASPECTS:
        both = [given for pair in pairs if all(given := [ratings.get((item.label, aspect), []) for item in pair])]
        if not both:
            raise CodeglossError(f"no function has both of its summaries rated for {aspect}")
        before, after = zip(*both, strict=True)
        gain = paired(list(map(fmean, after)), list(map(fmean, before)))
        scores = {"draft": _described(before), "revision": _described(after), "gain": gain._asdict()}
        scored.append({"aspect": aspect, "functions": len(both), **scores, "agreement": alpha([*before, *after])})
    return scored


def alpha(units: Sequence[Sequence[int]]) -> float | None:
    """Return Krippendorff's alpha for interval data, or None if no ratings can be compared."""
    units = [unit for unit in units if len(unit) > 1]
    values = [value for unit in units for value in unit]
    if len(set(values)) < 2:
        return None
    within = sum(sum((a - b) ** 2 for a, b in permutations(unit, 2)) / (len(unit) - 1) for unit in units)
    return 1 - within * (len(values) - 1) / (2 * len(values) ** 2 * pstdev(values) ** 2)


def _pairs(results: Results) -> Iterator[tuple[Item, Item]]:
    for (language, model), arms in results.rows.items():
        if best := chosen_interpreter(arms):
            texts = zip(
                results.tests[language].codes, arms["draft"][0].predictions, arms[best][0].predictions, strict=True
            )
            for row, (code, draft, revision) in enumerate(texts):
                yield Item(language, model, row, False, code, draft), Item(language, model, row, True, code, revision)


def _as_text(cell: str) -> str:
    return cell if _TWO_WORDS.match(cell) else f"'{cell}"


def _read_sheet(file: Path, known: set[str]) -> Iterator[tuple[str, str, int]]:
    """Only labels and digits are read, so the spreadsheet's choice of encoding does not matter."""
    text = file.read_text("utf-8-sig", errors="replace").lstrip()
    delimiter = max(",;\t", key=text.partition("\n")[0].count)  # a spreadsheet takes it from the rater's locale
    try:
        rows = list(csv.DictReader(io.StringIO(text), restval="", delimiter=delimiter))
    except csv.Error as error:
        raise FileError(file, f"not a CSV file: {error}") from error
    if not rows or not {"item", *ASPECTS} <= rows[0].keys():
        raise FileError(file, f"needs rows with the columns item, {', '.join(ASPECTS)}")
    seen = set()
    for number, row in enumerate(rows, 2):
        for aspect in (aspect for aspect in ASPECTS if row[aspect].strip()):
            if row["item"] not in known or (row["item"], aspect) in seen:
                raise FileError(file, f"row {number}: the item is repeated, or not from this experiment")
            if row[aspect].strip() not in ("1", "2", "3", "4", "5"):
                raise FileError(file, f"row {number}: {aspect} must be a whole number from 1 to 5")
            seen.add((row["item"], aspect))
            yield row["item"], aspect, int(row[aspect])


def _described(units: Sequence[Sequence[int]]) -> dict[str, float]:
    values = [value for unit in units for value in unit]
    return {"mean": fmean(values), "median": median(values), "deviation": pstdev(values)}
