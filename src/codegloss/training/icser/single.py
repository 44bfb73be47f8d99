"""`train` for one of the five summarizers: both stages, into one model folder."""

import shutil
from dataclasses import replace
from pathlib import Path
from statistics import fmean
from typing import Any

import torch

from codegloss.errors import FileError
from codegloss.evaluation.metrics import SENTENCE_METRICS
from codegloss.runtime.folders import CARD, RESEARCH_CARD
from codegloss.storage import cache_folder, digest, stamp
from codegloss.training.icser.plan import Arm, Data, Group
from codegloss.training.icser.splits import load_splits
from codegloss.training.icser.stages import Stages


def train_summarizer(
    source: Path, group: Group, data: Data, arm: Arm, out: Path, threads: int
) -> dict[str, Any] | None:
    """Return the validation scores; under `accelerate launch`, in the main process only."""
    if (out / CARD).exists() or (out / RESEARCH_CARD).exists():
        raise FileError(out, "already holds a model; name another folder")
    torch.set_num_threads(threads)
    splits = load_splits(data := replace(data, source=str(source.resolve())), group.language)
    inputs = [stamp(file) for file in sorted(source.rglob("*.jsonl*"))]
    stages = Stages(group, splits, cache_folder("training", digest(group, data, inputs, str(out.resolve()))))
    out.mkdir(parents=True, exist_ok=True)
    references, scores = [sample.summary for sample in splits.validation], dict[str, object]()
    for each in dict.fromkeys(list[Arm](["draft", arm])):
        predictions = stages.predictions(stages.model(each), each, "validation")
        scores[each] = {
            name: round(fmean(map(metric, references, predictions, strict=True)), 2)
            for name, metric in SENTENCE_METRICS.items()
        }
    stages.processes.wait_for_everyone()
    if not stages.processes.is_main_process:
        return None
    for file in sorted((stages.folder / arm).iterdir(), key=lambda file: file.name == RESEARCH_CARD):
        shutil.copyfile(file, out / file.name)
    shutil.rmtree(stages.folder)
    return {"training functions": len(stages.splits.train), "validation functions": len(references), **scores}
