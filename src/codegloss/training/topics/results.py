"""The study's figures, as plain data."""

from dataclasses import asdict
from typing import Any

import numpy as np

from codegloss.evaluation.statistics import RESAMPLES
from codegloss.topic_model import scores
from codegloss.topic_model.arrays import Matrix, shares
from codegloss.topic_model.opcodes import STEPS
from codegloss.topic_model.structure import grouped
from codegloss.training.topics.sequence_rows import vectors_of
from codegloss.training.topics.targets import first_paragraph, paper_stems
from codegloss.training.topics.task import Task

_NEAREST = 10


def data_facts(task: Task) -> dict[str, Any]:
    library = task.library
    sequences = [library.compiled[row].opcodes for row in library.documented]
    return {
        "functions": len(library.functions),
        "documented": len(sequences),
        "skipped_files": library.skipped,
        "opcodes": len({name for sequence in sequences for name in sequence}),
        "mean_length": float(np.mean(list(map(len, sequences)))),
        "share_cut": float(np.mean([len(sequence) > STEPS for sequence in sequences])),
        "more_data": sum(len(project.functions) for project in task.more),
    }


def setting_results(task: Task) -> dict[str, Any]:
    split, functions = task.split, task.library.functions
    targets = task.targets[split.test]
    mean = np.broadcast_to(task.targets[split.train].mean(axis=0), targets.shape)
    baselines = {"uniform": shares(np.ones_like(targets)), "mean": mean, "entropy": targets}
    comments = [paper_stems(first_paragraph(functions[row])) for row in task.library.documented]
    return {
        "setting": str(task.setting),
        "sizes": {part: len(rows) for part, rows in asdict(split).items()},
        "words": task.topics.words,
        "coherence": scores.coherence(task.topics.stems, comments),
        "baselines": {name: _scored(task, each, mean) for name, each in baselines.items()},
        # gensim's usual call leaves out these small weights, which lowers every loss.
        "mean_on_cut_targets": scores.cross_entropy(targets * (targets >= 0.01), mean),
        "best": min(task.outcomes, key=lambda name: task.validation_loss(task.outcomes[name].predictions)),
        "rows": {
            name: _scored(task, outcome.predictions[split.test], mean) | {"curves": asdict(outcome.curves)}
            for name, outcome in task.outcomes.items()
        },
    }


def _scored(task: Task, predictions: Matrix, mean: Matrix) -> dict[str, Any]:
    targets = task.targets[task.split.test]
    return {
        "loss": scores.cross_entropy(targets, predictions),
        "gap_closed": scores.gap_closed(targets, predictions, mean),
        "interval": _interval(task, predictions, mean),
        "top3": scores.top_agreement(targets, predictions),
    }


def _interval(task: Task, predictions: Matrix, mean: Matrix) -> list[float]:
    """Bootstrap the gap closed, drawing what the split drew: functions or whole modules."""
    rows, targets = task.split.test, task.targets[task.split.test]
    _, members = grouped(task.library.functions[row].path if task.setting.by_module else row for row in rows)
    baseline, loss, floor = (members.T @ scores.cross_entropies(targets, each) for each in (mean, predictions, targets))
    drawn = np.random.default_rng(task.seed).integers(len(loss), size=(RESAMPLES, len(loss)))
    closed = (baseline - loss)[drawn].sum(axis=1) / (baseline - floor)[drawn].sum(axis=1).clip(1e-9)
    return list(map(float, np.percentile(closed, [2.5, 97.5])))


def nearest_opcodes(task: Task) -> list[tuple[str, float, list[float]]]:
    """Return addition and its neighbours, each with its similarity and vector."""
    vectors = vectors_of(task)
    first = "BINARY_OP +" if "BINARY_OP +" in vectors else vectors.index_to_key[0]
    found = [(first, 1.0), *vectors.most_similar(first, topn=_NEAREST)]
    return [(name, similarity, vectors[name].tolist()) for name, similarity in found]


def similar_functions(task: Task) -> dict[str, list[tuple[str, float, str]]]:
    """Return the functions nearest to the paper's example, by the topics of comments and by those predicted."""
    rows = task.library.documented
    functions = [task.library.functions[row] for row in rows]
    first = next((place for place, function in enumerate(functions) if function.name == "linkage"), 0)
    found = {}
    for basis, weights in (("comments", task.targets), ("code", task.outcomes["blend"].predictions)):
        units = weights[rows] / np.linalg.norm(weights[rows], axis=1, keepdims=True)
        cosines = units @ units[first]
        others = [place for place in np.argsort(-cosines, kind="stable")[:_NEAREST] if place != first]
        found[basis] = [
            (
                f"{functions[place].path}::{functions[place].name}",
                float(cosines[place]),
                first_paragraph(functions[place]),
            )
            for place in (first, *others)
        ]
    return found
