"""A cell of the study: one model, language, seed and arm, with its scores."""

import json
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from statistics import fmean
from typing import Any

from codegloss.errors import FileError
from codegloss.evaluation.metrics import SENTENCE_METRICS

FORMAT = 1
RESULTS = "results.json"
METRICS = ("bleu_dc", "rouge_l", "meteor")


@dataclass(frozen=True)
class TestSet:
    codes: list[str]
    references: list[str]
    commonest: str  # of the training summaries
    sizes: dict[str, int]

    @staticmethod
    def commonest_of(summaries: list[str]) -> str:
        return Counter(summaries).most_common(1)[0][0]

    def scores(self, predictions: list[str], metric: str = "bleu_dc") -> list[float]:
        return list(map(SENTENCE_METRICS[metric], self.references, predictions, strict=True))


@dataclass
class Cell:
    model: str
    arm: str
    language: str
    seed: int
    checkpoint: str  # of a pretrained model
    bleu_dc: float
    rouge_l: float
    meteor: float | None  # pooled; it needs Java
    validation_bleu_dc: float
    epochs: int
    focus_share: float  # of the code's tokens
    seconds_each: float  # to draft and interpret a function
    predictions: list[str]

    @property
    def title(self) -> str:
        """A pretrained model goes by its checkpoint's own name."""
        return self.checkpoint or self.model

    def to_json(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "predictions"}


@dataclass
class Results:
    tests: dict[str, TestSet]  # by language
    cells: list[Cell]

    @classmethod
    def load(cls, folder: Path) -> Results:
        try:
            stored = json.loads((folder / RESULTS).read_text("utf-8"))
            if stored["format"] != FORMAT:
                raise FileError(folder, f"results of format {stored['format']}; upgrade codegloss to read them")
            tests = {language: TestSet(**each) for language, each in stored["tests"].items()}
            return cls(tests, [Cell(**each) for each in stored["cells"]])
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise FileError(folder, f"not a finished `experiment icser`: {error}") from error

    @cached_property
    def rows(self) -> dict[tuple[str, str], dict[str, list[Cell]]]:
        """Return the cells of all seeds by language and model, and then by arm."""
        rows: dict[tuple[str, str], dict[str, list[Cell]]] = {}
        for cell in sorted(self.cells, key=lambda each: each.language):
            rows.setdefault((cell.language, cell.model), {}).setdefault(cell.arm, []).append(cell)
        return rows


def chosen_interpreter(arms: dict[str, list[Cell]]) -> str | None:
    """Choose on validation data, never on the test."""
    ran = [arm for arm in ("attention", "deletion") if arm in arms]
    return max(ran, key=lambda arm: fmean(cell.validation_bleu_dc for cell in arms[arm]), default=None)
