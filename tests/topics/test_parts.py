"""LDA, the networks and the scores, each against something known."""

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from codegloss.source.parsing import functions_in, lone_function
from codegloss.source.reading import decode_source
from codegloss.topic_model import lda, scores
from codegloss.topic_model.arrays import incidence, softmax
from codegloss.topic_model.features import words_of
from codegloss.topic_model.opcodes import numbered, predict_from_opcodes
from codegloss.topic_model.recursive import recursive_logits
from codegloss.topic_model.shipped import TopicModel
from codegloss.topic_model.structure import Structure
from codegloss.training.topics.compiling import compile_functions, lone_opcodes
from codegloss.training.topics.fitting import as_arrays, fit
from codegloss.training.topics.gru import Gru, opcode_vectors
from codegloss.training.topics.projects import Project
from codegloss.training.topics.recursive import Recursive

CYCLE = b"""
def ping(n):
    return pong(n - 1)
def pong(n):
    return ping(n) + len(n)
class Game:
    def play(self):
        "Secret words."
        return ping(self.score, "audible")
"""


@pytest.fixture
def source():
    return decode_source(CYCLE, "game/table.py", "python")


def test_lda_finds_planted_topics():
    chance = np.random.default_rng(0)
    documents = incidence([10 * (row % 4) + chance.choice(10, 5, replace=False) for row in range(200)], 40)
    counts = lda.learn(documents, 4, 100)
    assert scores.purity(counts.argmax(axis=1), [word // 10 for word in range(40)]) == 1
    mixtures = lda.infer(documents, lda.likelihoods(counts))
    assert scores.purity(mixtures.argmax(axis=1), [row % 4 for row in range(200)]) == 1


def test_the_structure_holds_cycles_and_the_tree(source):
    structure = Structure.of(functions_in(source))
    assert structure.callees.toarray().tolist() == [[0, 1, 0], [1, 0, 0], [1, 0, 0]]
    assert [each.indices.tolist() for each in structure.parents] == [[0, 0, 1], [0, 0], [0]]


def test_meaning_passes_from_callee_to_caller_and_not_back(source):
    model = TopicModel.load()
    code = Project.of(functions_in(source)).code(model.vocabulary)
    calls_only = Structure(Structure.none(3).parents, code.structure.callees)

    def moved_by(row):
        fields = [field.multiply((np.arange(3) != row)[:, None]).tocsr() for field in code.fields]
        before, after = (recursive_logits(model.recursive, each, calls_only) for each in (code.fields, fields))
        return (abs(before - after).max(axis=1) > 1e-4).tolist()

    assert moved_by(1) == [True, True, True]  # `play` calls `ping`, which calls `pong`
    assert moved_by(2) == [False, False, True]


def test_numpy_runs_the_recursive_network_as_pytorch_trains_it(source):
    vocabulary = TopicModel.load().vocabulary
    code, network = Project.of(functions_in(source)).code(vocabulary), Recursive(len(vocabulary), 8, 5)
    ours = softmax(recursive_logits(as_arrays(network.weights), code.fields, code.structure))
    assert ours == pytest.approx(network.predict(code), abs=1e-6)


@pytest.mark.parametrize("convolution", [False, True])
def test_the_gru_learns_order_and_ignores_padding(convolution):
    torch.manual_seed(0)
    sequences = [["A", "B"][:: 1 if row % 2 else -1] + ["C"] * (row % 5) for row in range(60)]
    rows, targets = np.arange(60), np.eye(2, dtype=np.float32)[np.arange(60) % 2]
    vectors = opcode_vectors(sequences, 0)
    vectors.vectors = np.eye(3, 8, dtype=np.float32)
    gru = Gru(sequences, vectors, 2, convolution=convolution)
    loss = lambda: scores.cross_entropy(targets, gru.predict(rows))  # noqa: E731
    curves = fit(gru.weights, lambda: gru.epoch(rows, targets), loss, 60, learning_rate=0.02)
    assert loss() == pytest.approx(min(curves.valid)) and loss() < 0.2
    assert gru.predict(rows[:1]) == pytest.approx(gru.predict(rows)[:1], abs=1e-5)
    if not convolution:
        ours = predict_from_opcodes(as_arrays(gru.weights), numbered(sequences, vectors.index_to_key))
        assert ours == pytest.approx(gru.predict(rows), abs=1e-5)


def test_no_input_holds_the_docstring(source):
    play = functions_in(source)[2]
    compiled = compile_functions(source, [play])[play]
    for words in (compiled.operands, words_of(play)):
        seen = {word for each in words for word in each}
        assert {"play", "audibl"} <= seen and "secret" not in seen
    assert lone_opcodes(play) == compiled.opcodes


@settings(max_examples=50, derandomize=True, deadline=None)
@given(st.text(st.characters(min_codepoint=32, max_codepoint=126, exclude_characters="*\\")))
def test_no_comment_reaches_the_features(remark):
    for language, template in [
        ("python", 'def f(x):\n    return g("# kept", x)  #{}\n'),
        ("java", 'int f(int x) {{ /* {0} */ return g("// kept", x); //{0}\n}}'),
    ]:
        plain, commented = (words_of(lone_function(template.format(each), language)) for each in ("", remark))
        assert plain == commented and "kept" in plain.body


def test_scores_match_worked_examples():
    targets, mean = np.eye(2, dtype=np.float32), np.full((2, 2), 0.5, np.float32)
    assert scores.cross_entropy(targets, mean) == pytest.approx(np.log(2))
    halfway = np.array([[0.5**0.5, 1 - 0.5**0.5], [1 - 0.5**0.5, 0.5**0.5]])
    assert scores.gap_closed(targets, halfway, mean) == pytest.approx(0.5)
    comment, predicted = np.array([[0.5, 0.35, 0.05, 0.05, 0.05]]), np.array([[0.3, 0.0, 0.3, 0.3, 0.1]])
    assert scores.top_agreement(comment, predicted) == 0.5
    texts = [["a", "b"], ["a", "b"], ["c"], ["c"]]
    assert scores.coherence([["a", "b"]], texts) == pytest.approx(1)
    assert scores.coherence([["a", "c"]], texts) == -1
    assert scores.purity([0, 0, 0, 1], ["x", "x", "y", "y"]) == 0.75
