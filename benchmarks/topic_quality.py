"""Score the shipped topic model on a corpus's test projects, beside a linear rival trained on the same data.

python benchmarks/topic_quality.py CORPUS
"""

import sys
from itertools import chain
from pathlib import Path

import numpy as np

from codegloss.source.words import stem
from codegloss.topic_model import scores
from codegloss.topic_model.comments import CORPUS_POOL, Comments
from codegloss.topic_model.features import words_of
from codegloss.topic_model.linear import identifier_features, predict_linearly
from codegloss.topic_model.opcodes import numbered, predict_from_opcodes
from codegloss.topic_model.shipped import TopicModel
from codegloss.training.topics.compiling import lone_opcodes
from codegloss.training.topics.corpus_model import corpus_topics
from codegloss.training.topics.projects import corpus_functions


def main(corpus: Path) -> None:
    train, valid, test = (list(corpus_functions(corpus, split)) for split in ("train", "valid", "test"))
    model, topics = TopicModel.load(), corpus_topics(train)
    if topics.words != model.words:
        sys.exit("The shipped model was not trained on this corpus.")
    functions = list(chain(*train, *valid, *test))
    targets = np.vstack([topics.targets(Comments.of(project, CORPUS_POOL)) for project in (*train, *valid, *test)])
    first_valid, first_test = np.cumsum([sum(map(len, train)), sum(map(len, valid))])
    known = np.flatnonzero(targets.any(axis=1))
    learnt, checked, tested = np.split(known, np.searchsorted(known, [first_valid, first_test]))
    mean = targets[learnt].mean(axis=0)

    def show(name: str, rows: np.ndarray, predictions: np.ndarray) -> None:
        closed, top = (
            scores.gap_closed(targets[rows], predictions, mean),
            scores.top_agreement(targets[rows], predictions),
        )
        print(f"{name:28} {len(rows):6} functions, gap closed {closed:6.1%}, top-3 {top:.2f}", flush=True)

    texts = Comments.of(functions[first_valid:]).stems()
    print(f"{len(learnt)} training comments, {len(test)} test projects")
    print(
        f"coherence on held-out comments {scores.coherence([list(map(stem, each)) for each in model.words], texts):.3f}"
    )
    show("mean", tested, np.tile(mean, (len(tested), 1)))
    shipped, alone = (np.vstack([model.predict(each, context) for each in valid + test]) for context in (True, False))
    show("shipped", tested, shipped[tested - first_valid])
    show("shipped, no context", tested, alone[tested - first_valid])
    for language in ("python", "java"):
        rows = np.array([row for row in tested if functions[row].language == language])
        show(f"shipped, {language}", rows, shipped[rows - first_valid])
    compiled = {row: opcodes for row in tested if (opcodes := lone_opcodes(functions[row]))}
    sequences = numbered(list(compiled.values()), model.opcodes)
    show("opcodes alone", np.array(list(compiled)), predict_from_opcodes(model.gru, sequences))

    features = identifier_features(functions, list(map(words_of, functions)), learnt)
    tried = (predict_linearly(features, learnt, targets[learnt], penalty) for penalty in (0.3, 1.5))
    linear = min(tried, key=lambda each: scores.cross_entropy(targets[checked], each[checked]))
    show("linear", tested, linear[tested])
    show("both, blended", tested, (linear[tested] + shipped[tested - first_valid]) / 2)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
