"""One language's functions for training, validation and testing, from a corpus or CodeSearchNet's files."""

import random
import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from codegloss.errors import FileError
from codegloss.evaluation.datasets import Row, read_rows
from codegloss.research.summarizer import CODE_BUDGET
from codegloss.source.parsing import lone_function
from codegloss.summaries.protocol import Subject
from codegloss.training.icser.plan import Data
from codegloss.training.icser.toy import toy_rows
from codegloss.training.pairs import SPLITS

_FILE = re.compile(r"(?:(?P<language>\w+)_)?(?P<split>train|valid|test)(?:_\d+)?\.jsonl(?:\.gz)?")


class Sample(NamedTuple):
    subject: Subject
    summary: str


class Splits(NamedTuple):
    train: list[Sample]
    stage2: list[Sample]
    validation: list[Sample]
    test: list[Sample]


def load_splits(data: Data, language: str) -> Splits:
    """The draw is the same for every model and seed."""
    chance = random.Random(0)
    if data.source == "toy":
        parts = _by_method(toy_rows(language), data, chance)
    else:
        parts = _published(Path(data.source), language)
        if data.split == "method":
            parts = _by_method([row for part in parts for row in part], data, chance)
    sizes = data.train, data.validation, data.test
    train, validation, test = (
        list(map(_sample, chance.sample(rows, min(size or len(rows), len(rows)))))
        for rows, size in zip(parts, sizes, strict=True)
    )
    stage2 = train[: data.stage2 or len(train) // (1 + data.disjoint)]
    splits = Splits(train[len(stage2) :] if data.disjoint else train, stage2, validation, test)
    if empty := [name for name, samples in splits._asdict().items() if not samples]:
        raise FileError(data.source, f"has too few {language} functions: none is left for {empty[0]}")
    return splits


def _published(folder: Path, language: str) -> list[list[Row]]:
    parts: dict[str, list[Row]] = {split: [] for split in SPLITS}
    for file in sorted(folder.rglob("*.jsonl*")):
        if (name := _FILE.fullmatch(file.name)) and name["language"] in (None, language):
            rows = read_rows(file, language)
            parts[name["split"]] += (row for row in rows if row.language == language and row.reference.strip())
    if not parts["train"]:
        raise FileError(
            folder, f"holds no train.jsonl or {language}_train_0.jsonl, plain or gzipped, with {language} rows"
        )
    return list(parts.values())


def _by_method(rows: Sequence[Row], data: Data, chance: random.Random) -> list[list[Row]]:
    """Take whole projects, so that even a small draw has each project on both sides, as the paper's data has."""
    projects = defaultdict(list)
    for row in {row.code: row for row in rows}.values():
        projects[row.repo].append(row)
    pool = [row for repo in chance.sample(sorted(projects), len(projects)) for row in projects[repo]]
    tenth = (min(data.train, len(pool)) or len(pool)) // 10
    validation, test = data.validation or tenth, data.test or tenth
    pool = pool[: (data.train and data.train + validation + test) or None]
    chance.shuffle(pool)
    return [pool[validation + test :], pool[:validation], pool[validation : validation + test]]


def _sample(row: Row) -> Sample:
    function = lone_function(row.code, row.language, row.path, row.func_name)
    return Sample(Subject.of(function, budget=CODE_BUDGET), row.reference)
