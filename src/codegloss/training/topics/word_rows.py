"""The rows of the ablation that read a function as a set of words."""

from functools import partial

from codegloss.topic_model.linear import identifier_features, predict_linearly
from codegloss.topic_model.vocabulary import Vocabulary
from codegloss.training.topics.fitting import fit
from codegloss.training.topics.projects import all_stems
from codegloss.training.topics.recursive import Code, Recursive
from codegloss.training.topics.task import Outcome, Task

_WIDTH, _PATIENCE, _PRETRAINING_EPOCHS = 96, 15, 4


def linear(task: Task) -> Outcome:
    rows = task.split.train
    features = identifier_features(task.library.functions, task.project.words, rows)
    tried = (predict_linearly(features, rows, task.targets[rows], penalty) for penalty in (0.03, 0.1, 0.3, 1))
    return Outcome(min(tried, key=task.validation_loss))


def recursive(task: Task, alone: bool = False) -> Outcome:
    vocabulary = _own_vocabulary(task)
    code = task.project.code(vocabulary)
    network = Recursive(len(vocabulary), _WIDTH, task.setting.topics)
    return _trained(task, network, code.alone() if alone else code, learning_rate=5e-3)


flat = partial(recursive, alone=True)


def with_more_data(task: Task) -> Outcome:
    """Learn first from other projects, whose comments the same LDA turns into targets."""
    shared = Vocabulary.shared_by((all_stems(project.words) for project in task.more), 5)
    vocabulary = Vocabulary(dict.fromkeys([*_own_vocabulary(task).stems, *shared.stems]))
    projects = [(project.code(vocabulary), task.topics.of_comments(project.functions)) for project in task.more]
    code, network = task.project.code(vocabulary), Recursive(len(vocabulary), _WIDTH, task.setting.topics)
    fit(
        network.weights,
        lambda: network.epoch(projects),
        lambda: task.validation_loss(network.predict(code)),
        min(task.epochs, _PRETRAINING_EPOCHS),
        learning_rate=3e-3,
    )
    return _trained(task, network, code, learning_rate=3e-3)


def blended(task: Task) -> Outcome:
    """Mix the linear model with the last recursive one, in the proportion that validates best."""
    first, second = task.outcomes["linear"], task.outcomes.get("more_data") or task.outcomes["recursive"]
    mixtures = (share / 10 * first.predictions + (1 - share / 10) * second.predictions for share in range(11))
    return Outcome(min(mixtures, key=task.validation_loss))


def _own_vocabulary(task: Task) -> Vocabulary:
    return Vocabulary.shared_by((all_stems([task.project.words[row]]) for row in task.split.train), 2)


def _trained(task: Task, network: Recursive, code: Code, learning_rate: float) -> Outcome:
    rows = task.split.train
    curves = fit(
        network.weights,
        lambda: [(network.logits(code, dropout=0.5, word_dropout=0.3)[rows], task.targets[rows])],
        lambda: task.validation_loss(network.predict(code)),
        task.epochs,
        _PATIENCE,
        learning_rate,
    )
    return Outcome(network.predict(code), curves)
