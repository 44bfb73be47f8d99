"""Run every cell of a plan that is not finished yet."""

import json
import logging
import multiprocessing
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import asdict
from functools import lru_cache, partial
from pathlib import Path
from statistics import fmean

import torch
from filelock import FileLock, Timeout

from codegloss.errors import FileError
from codegloss.evaluation import meteor
from codegloss.evaluation.metrics import SENTENCE_METRICS, like_a_reference
from codegloss.research.tree import tree_of, within
from codegloss.source.function import Span
from codegloss.training.icser.cells import FORMAT, RESULTS, Cell, Results, TestSet
from codegloss.training.icser.plan import Arm, Data, Group
from codegloss.training.icser.splits import Sample, load_splits
from codegloss.training.icser.stages import Stages, write_json

_log = logging.getLogger("codegloss")
_splits = lru_cache(1)(load_splits)


def run_experiment(
    groups: Sequence[Group], arms: Sequence[Arm], data: Data, out: Path, threads: int, workers: int | None = None
) -> Results:
    out.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(out / ".lock").acquire(blocking=False)
    except Timeout as error:
        raise FileError(out, "another experiment is running in it") from error
    with lock:
        _claim(out / "data.json", asdict(data) | {"format": FORMAT})
        for group in groups:
            _claim(out / group.name / "sizes.json", asdict(group.sizes))
        # The slowest first, and each language's together, so that its functions are seldom read again.
        waiting = [group for group in groups if not all(_cell_file(out, group, arm).exists() for arm in arms)]
        waiting.sort(key=lambda group: (group.model != "t5", group.language))
        # Small networks gain little from threads, so each core takes a group. Two large ones could fill a GPU.
        workers = min(workers or (1 if torch.cuda.is_available() else threads), len(waiting))
        work = partial(_run_group, arms, data, out, max(1, threads // max(1, workers)))
        if workers > 1:
            with ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _log_to_standard_error) as pool:
                list(pool.map(work, waiting))
        else:
            list(map(work, waiting))
        files = [_cell_file(out, group, arm) for group in groups for arm in arms]
        cells = [Cell(**json.loads(file.read_text())) for file in files]
        tests: dict[str, TestSet] = {
            each.language: TestSet(**json.loads((out / each.name / "test.json").read_text())) for each in groups
        }
        _add_meteor(cells, files, tests)
        results = Results(tests, cells)
        write_json(out / RESULTS, {"format": FORMAT, **asdict(results)})
        return results


def _claim(file: Path, settings: dict[str, object]) -> None:
    """Results of other settings must not pass for these."""
    file.parent.mkdir(exist_ok=True)
    if not file.exists():
        write_json(file, settings)
        return
    stored, wanted = {"most_functions": 0} | json.loads(file.read_text()), json.loads(json.dumps(settings))
    # The hardware has its say in the arithmetic anyway, so a study may go on in another.
    if changed := [name for name, value in wanted.items() if name != "bfloat16" and stored.get(name) != value]:
        name = changed[0]
        raise FileError(file, f"holds a run with {name} = {stored.get(name)}, not {wanted[name]}; name another --out")


def _log_to_standard_error() -> None:
    _log.addHandler(logging.StreamHandler())
    _log.setLevel(logging.INFO)


def _cell_file(out: Path, group: Group, arm: Arm) -> Path:
    return out / group.name / f"{arm}-cell.json"


def _run_group(arms: Sequence[Arm], data: Data, out: Path, threads: int, group: Group) -> None:
    torch.set_num_threads(threads)
    stages = Stages(group, splits := _splits(data, group.language), out / group.name)
    test = TestSet(
        codes=[sample.subject.function.code for sample in splits.test],
        references=[sample.summary for sample in splits.test],
        commonest=TestSet.commonest_of([sample.summary for sample in splits.train]),
        sizes={name: len(samples) for name, samples in splits._asdict().items()},
    )
    write_json(out / group.name / "test.json", asdict(test))
    for arm in arms:
        if not (file := _cell_file(out, group, arm)).exists():
            write_json(file, asdict(cell := _cell(stages, arm, test)))
            _log.info("%s %s: BLEU-DC %.2f", group.name, arm, cell.bleu_dc)


def _cell(stages: Stages, arm: Arm, test: TestSet) -> Cell:
    model, group, splits = stages.model(arm), stages.group, stages.splits
    predictions, focuses = stages.predictions(model, arm, "test"), stages.focuses(arm, "test")
    references = [sample.summary for sample in splits.validation]
    return Cell(
        model=group.model,
        arm=arm,
        language=group.language,
        seed=group.seed,
        checkpoint=model.drafter.tables.get("checkpoint", ""),
        bleu_dc=fmean(test.scores(predictions)),
        rouge_l=fmean(test.scores(predictions, "rouge_l")),
        meteor=None,
        validation_bleu_dc=fmean(
            map(SENTENCE_METRICS["bleu_dc"], references, stages.predictions(model, arm, "validation"), strict=True)
        ),
        epochs=len(json.loads((stages.folder / f"{arm}-losses.json").read_text())),
        focus_share=fmean(map(_share, splits.test, focuses.spans, strict=True)) if focuses else 0,
        seconds_each=focuses.seconds / len(predictions) if focuses else 0,
        predictions=predictions,
    )


def _share(sample: Sample, spans: Sequence[Span]) -> float:
    tokens = [node for node in tree_of(sample.subject) if node.text]
    return len(within(tokens, spans)) / max(1, len(tokens))


def _add_meteor(cells: Sequence[Cell], files: Sequence[Path], tests: dict[str, TestSet]) -> None:
    if reason := meteor.missing():
        _log.info("%s. Run this command again once it is there.", reason)
        return
    for language, test in tests.items():
        wanted = [
            (cell, file)
            for cell, file in zip(cells, files, strict=True)
            if cell.language == language and cell.meteor is None
        ]
        references, *systems = (
            list(map(like_a_reference, texts)) for texts in (test.references, *(cell.predictions for cell, _ in wanted))
        )
        for (cell, file), score in zip(wanted, meteor.meteor(references, systems) if wanted else (), strict=True):
            cell.meteor = score.pooled
            write_json(file, asdict(cell))
