"""The rows of the ablation that read bytecode in order. Each keeps the changes of the one before."""

from itertools import chain

import numpy as np
from gensim.models import KeyedVectors

from codegloss.topic_model.arrays import Matrix
from codegloss.topic_model.scores import cross_entropy
from codegloss.topic_model.vocabulary import Vocabulary
from codegloss.training.topics.fitting import Curves, fit
from codegloss.training.topics.gru import Gru, opcode_vectors
from codegloss.training.topics.task import Outcome, Task

_PATIENCE = 20


def vectors_of(task: Task) -> KeyedVectors:
    return opcode_vectors([task.library.compiled[row].opcodes for row in task.split.train], task.seed)


def paper(task: Task) -> Outcome:
    """In the paper's own setting it runs for all its epochs, to give the paper's curves."""
    gru, split, tested = _gru(task), task.split, []

    def validate() -> float:
        tested.append(cross_entropy(task.targets[split.test], gru.predict(split.test)))
        return cross_entropy(task.targets[split.valid], gru.predict(split.valid))

    patience = None if task.setting.is_the_papers else _PATIENCE
    curves = fit(gru.weights, lambda: gru.epoch(split.train, task.targets), validate, task.epochs, patience)
    return Outcome(_predictions(task, gru), Curves(curves.train, curves.valid, tested))


def with_convolution(task: Task) -> Outcome:
    return _trained(task, _gru(task, convolution=True))


def with_names(task: Task) -> Outcome:
    return _trained(task, _gru(task, convolution=True, names=True))


def _gru(task: Task, convolution: bool = False, names: bool = False) -> Gru:
    compiled, operands = task.library.compiled, []
    if names:
        known = Vocabulary.shared_by((chain(*compiled[row].operands) for row in task.split.train), 2).columns
        operands = [[[known[word] for word in step if word in known] for step in each.operands] for each in compiled]
    return Gru([each.opcodes for each in compiled], vectors_of(task), task.setting.topics, operands, convolution)


def _trained(task: Task, gru: Gru) -> Outcome:
    split = task.split
    curves = fit(
        gru.weights,
        lambda: gru.epoch(split.train, task.targets),
        lambda: cross_entropy(task.targets[split.valid], gru.predict(split.valid)),
        task.epochs,
        _PATIENCE,
        learning_rate=3e-3,
    )
    return Outcome(_predictions(task, gru), curves)


def _predictions(task: Task, gru: Gru) -> Matrix:
    return gru.predict(np.arange(len(task.library.functions)))
