"""The paper's experiment and the ablation of its future work."""

import logging
from collections.abc import Callable, Iterable
from dataclasses import asdict
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from safetensors import SafetensorError
from safetensors.numpy import load_file, save_file

from codegloss.errors import FileError
from codegloss.source.function import Function
from codegloss.storage import digest
from codegloss.topic_model.comments import comment_words
from codegloss.training.topics import sequence_rows, word_rows
from codegloss.training.topics.fitting import Curves
from codegloss.training.topics.libraries import Library
from codegloss.training.topics.projects import Project, corpus_functions
from codegloss.training.topics.task import Outcome, Setting, Task

log = logging.getLogger(__name__)


class Row(NamedTuple):
    title: str
    run: Callable[[Task], Outcome]


ROWS = {
    "paper": Row("The paper's GRU on opcodes", sequence_rows.paper),
    "convolution": Row("+ convolution", sequence_rows.with_convolution),
    "names": Row("+ names and constants", sequence_rows.with_names),
    "flat": Row("Network on sets of those words", word_rows.flat),
    "recursive": Row("+ containment tree and call graph", word_rows.recursive),
    "more_data": Row("+ more data", word_rows.with_more_data),
    "linear": Row("Rival: linear on identifiers", word_rows.linear),
    "blend": Row("Recursive and linear, blended", word_rows.blended),
}
SETTINGS = (Setting(20), Setting(40), Setting(20, by_module=True), Setting(20, clean=True))


def run_study(library: Library, corpus: Path | None, out: Path, epochs: int, seed: int) -> list[Task]:
    """Run every row in every setting. Finished rows are kept in `out`, so an interrupted study goes on."""
    (out / "rows").mkdir(parents=True, exist_ok=True)
    more = _other_projects(corpus, library.functions) if corpus else []
    tasks = [Task(setting, library, more, epochs, seed) for setting in SETTINGS]
    for task in tasks:
        for name, row in ROWS.items():
            if more or name != "more_data":
                log.info("%s: %s", task.setting, row.title)
                task.outcomes[name] = _kept_or_run(task, name, out / "rows")
    return tasks


def _kept_or_run(task: Task, name: str, folder: Path) -> Outcome:
    more = [len(project.functions) for project in task.more] if name in ("more_data", "blend") else []
    key = digest(task.epochs, task.seed, task.targets.round(3).tobytes(), more)
    file = folder / f"{name}-{key}.safetensors"
    try:
        arrays = load_file(file)
        return Outcome(arrays.pop("predictions"), Curves(**{part: each.tolist() for part, each in arrays.items()}))
    except OSError, SafetensorError:
        torch.manual_seed(task.seed)
        outcome = ROWS[name].run(task)
    curves = {part: np.array(losses) for part, losses in asdict(outcome.curves).items()}
    save_file({"predictions": outcome.predictions, **curves}, file)
    return outcome


def _other_projects(corpus: Path, own: Iterable[Function]) -> list[Project]:
    """Many projects copy numpy's comments. Leave out every function whose comment has the words of one of ours."""
    log.info("Reading the corpus.")
    ours = {frozenset(comment_words(function)) for function in own}
    kept = (
        [each for each in functions if each.language == "python" and frozenset(comment_words(each)) not in ours]
        for functions in corpus_functions(corpus, "train")
    )
    if not (projects := [Project.of(functions) for functions in kept if functions]):
        raise FileError(corpus, "this corpus has no Python to learn from")
    return projects
