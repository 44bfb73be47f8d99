import json
import math
import os
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from nltk.translate.bleu_score import SmoothingFunction, sentence_bleu

from codegloss.errors import CodeglossError
from codegloss.evaluation import meteor
from codegloss.evaluation.metrics import SENTENCE_METRICS, bleu_dc, like_a_reference, rouge_l, smoothed_bleu

# Pairs scored by the metrics' reference programs join the cases when CODEGLOSS_DATA names the evaluation data.
DATA = os.environ.get("CODEGLOSS_DATA")
GOLDEN = [json.loads(line) for line in Path(DATA, "metrics/golden.jsonl").read_bytes().splitlines()] if DATA else []

sentences = st.lists(st.sampled_from(["a", "b", "c", "d", "."]), max_size=9).map(" ".join)
seeded = settings(derandomize=True, deadline=None, max_examples=200)


def golden(field):
    return [(pair["reference"], pair["prediction"], pair[field]) for pair in GOLDEN]


def assert_scores(metric, cases):
    scores = [metric(reference, prediction) for reference, prediction, _ in cases]
    assert scores == pytest.approx([expected for *_, expected in cases], abs=1e-6)


def test_smoothed_bleu():
    worked = [
        ("Get the user_name .", "get the user _ name.", 100),
        ("a b c d", "a b x", 100 * math.exp(1 - 5 / 4) * (2 / 3 * 2 / 3 * 1 / 2 * 1) ** 0.25),
        ("a b", "x y", 0),
        ("a b", "", 100 * math.exp(-2)),
    ]
    assert_scores(smoothed_bleu, worked + golden("bleu_codexglue"))


def test_bleu_dc():
    worked = [("a b c d", "a b c d", 100), ("a b", "a", 100 / math.e), ("a b", "", 0), ("a", "A", 0)]
    assert_scores(bleu_dc, worked + golden("bleu_dc"))


def test_rouge_l():
    worked = [("a b c d", "a x d", 100 * 2.44 * (2 / 3) * (2 / 4) / (2 / 4 + 1.44 * 2 / 3)), ("a", "", 0)]
    assert_scores(rouge_l, worked + golden("rouge_l"))


@seeded
@given(sentences, sentences)
def test_bleu_dc_is_nltks(reference, prediction):
    expected = sentence_bleu([reference.split()], prediction.split(), smoothing_function=SmoothingFunction().method4)
    assert bleu_dc(reference, prediction) == pytest.approx(100 * expected, abs=1e-9)


@seeded
@given(st.text(), st.text())
def test_any_text_scores_from_0_to_100(reference, prediction):
    assert all(0 <= metric(reference, prediction) <= 100 + 1e-9 for metric in SENTENCE_METRICS.values())


def test_a_sentence_is_spelled_like_a_reference():
    assert like_a_reference("Return the user's `full_name`, in UTF-8 (see run())...") == (
        "return the user s full_name in utf - 8 ( see run () ) ..."
    )


@seeded
@given(st.text("ab_ .,()[]{}-'"))
def test_spelling_a_reference_again_changes_nothing(text):
    assert like_a_reference(like_a_reference(text)) == like_a_reference(text)


@pytest.mark.skipif(bool(meteor.missing()), reason=str(meteor.missing()))
def test_meteor():
    worked = [("opens the file .", "opens the file .", 100), ("café ||| au\nlait", "café au lait", 100), ("a b", "", 0)]
    references, predictions, expected = zip(*worked, *golden("meteor"), strict=True)
    given, perfect = meteor.meteor(references, [predictions, references])
    assert given.sentences == pytest.approx(expected, abs=1e-3)
    assert 0 < given.pooled < perfect.pooled == pytest.approx(100)


def test_meteor_says_what_it_lacks(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(CodeglossError, match="METEOR needs"):
        meteor.meteor(["a"], [["a"]])
