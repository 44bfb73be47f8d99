"""Train the topic model that ships: LDA over a corpus's comments, then both predictors."""

import logging
from collections.abc import Sequence
from itertools import chain
from pathlib import Path

import numpy as np
import torch

from codegloss.errors import FileError
from codegloss.source.function import Function
from codegloss.topic_model.arrays import Matrix
from codegloss.topic_model.comments import CORPUS_POOL, Comments, CommentTopics
from codegloss.topic_model.opcodes import THIS_PYTHON
from codegloss.topic_model.scores import cross_entropy
from codegloss.topic_model.shipped import TopicModel
from codegloss.topic_model.vocabulary import Vocabulary
from codegloss.training.topics.compiling import lone_opcodes
from codegloss.training.topics.fitting import as_arrays, fit
from codegloss.training.topics.gru import Gru, opcode_vectors
from codegloss.training.topics.projects import Project, all_stems, corpus_functions
from codegloss.training.topics.recursive import Code, Recursive

log = logging.getLogger(__name__)

TOPICS = 80
_WIDTH, _MOST_STEMS, _MOST_COMPILED = 128, 12_000, 100_000
_LDA_ROUNDS, _EPOCHS, _GRU_EPOCHS = 250, 8, 4

_Examples = list[tuple[Project, Matrix]]


def train_topic_model(corpus: Path, out: Path, count: int = TOPICS, seed: int = 0) -> None:
    torch.manual_seed(seed)
    out.mkdir(parents=True, exist_ok=True)  # fail before the work, not after it
    log.info("Reading the corpus.")
    train, valid = (list(corpus_functions(corpus, split)) for split in ("train", "valid"))
    topics = corpus_topics(train, count)
    examples = [
        [(Project.of(each), topics.targets(Comments.of(each, CORPUS_POOL))) for each in split]
        for split in (train, valid)
    ]
    if not all(any(targets.any() for _, targets in split) for split in examples):
        raise FileError(corpus, "too small: it needs comments in both its training and its validation projects")
    vocabulary = Vocabulary.shared_by((all_stems(each.words) for each, _ in examples[0]), _spread(train), _MOST_STEMS)
    recursive = _train_recursive(examples[0], examples[1], vocabulary, count)
    opcodes, gru = _train_gru(corpus, examples[0], examples[1], count, seed)
    TopicModel(topics.words, vocabulary, recursive, THIS_PYTHON, opcodes, gru).save(out)


def corpus_topics(projects: Sequence[list[Function]], count: int = TOPICS) -> CommentTopics:
    log.info("Learning %d topics.", count)
    comments = Comments.of(list(chain.from_iterable(projects)), CORPUS_POOL)
    texts = iter(comments.stems())
    by_project = ([each for _ in functions for each in next(texts)] for functions in projects)
    return CommentTopics.learn(comments, Vocabulary.shared_by(by_project, _spread(projects)), count, _LDA_ROUNDS)


def _spread(projects: Sequence[object]) -> int:
    """Return how many projects must share a word. That keeps out each project's own jargon."""
    return max(1, len(projects) // 200)


def _train_recursive(train: _Examples, valid: _Examples, vocabulary: Vocabulary, count: int) -> dict[str, Matrix]:
    projects = [(project.code(vocabulary), targets) for project, targets in train]
    code = Code.joined([project.code(vocabulary) for project, _ in valid])
    targets = np.vstack([each for _, each in valid])
    network, known = Recursive(len(vocabulary), _WIDTH, count), targets.any(axis=1)
    log.info("Training the recursive predictor.")
    # A fifth of the projects come without their structure, so that one network also serves `--no-context`.
    curves = fit(
        network.weights,
        lambda: network.epoch(projects, alone=0.2, word_dropout=0.1),
        lambda: cross_entropy(targets[known], network.predict(code)[known]),
        _EPOCHS,
        learning_rate=3e-3,
        decay=True,
    )
    log.info("Validation loss by epoch: %s", np.round(curves.valid, 3))
    return as_arrays(network.weights)


def _train_gru(
    corpus: Path, train: _Examples, valid: _Examples, count: int, seed: int
) -> tuple[list[str], dict[str, Matrix]]:
    learnt, checked = _compiled(train, seed), _compiled(valid, seed)
    if not (learnt and checked):
        raise FileError(corpus, "the opcode model needs Python in both the training and the validation projects")
    sequences, targets = [each for each, _ in learnt + checked], np.array([each for _, each in learnt + checked])
    rows, held_out = np.split(np.arange(len(targets)), [len(learnt)])
    vectors = opcode_vectors(sequences[: len(learnt)], seed)
    gru = Gru(sequences, vectors, count)
    log.info("Training the opcode predictor.")
    curves = fit(
        gru.weights,
        lambda: gru.epoch(rows, targets),
        lambda: cross_entropy(targets[held_out], gru.predict(held_out)),
        _GRU_EPOCHS,
        learning_rate=5e-3,
        decay=True,
    )
    log.info("Validation loss by epoch: %s", np.round(curves.valid, 3))
    return vectors.index_to_key, as_arrays(gru.weights)


def _compiled(examples: _Examples, seed: int) -> list[tuple[list[str], Matrix]]:
    pairs = [
        (function, target)
        for project, targets in examples
        for function, target in zip(project.functions, targets, strict=True)
        if function.language == "python" and target.any()
    ]
    sample = (pairs[row] for row in np.random.default_rng(seed).permutation(len(pairs))[:_MOST_COMPILED])
    return [(opcodes, target) for function, target in sample if (opcodes := lone_opcodes(function))]
