import json

import pytest
from typer.testing import CliRunner

import codegloss
from codegloss.cli import app
from codegloss.evaluation import meteor

ROWS = [
    {"code": "a", "reference": "Return the user s name .", "peers": {"rival": "Get it .", "partial": "x"}},
    {"code": "b", "docstring_tokens": ["Open", "a", "UTF", "-", "8", "file", "."], "peers": {"rival": "Open ."}},
]
OURS = [
    {"summary": "Return the user's name.", "draft": "Return the name."},
    {"summary": "Open a UTF-8 file.", "draft": "Open a file."},
]


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, rows in {"data": ROWS, "ours": OURS, "short": OURS[:1], "bare": [{"code": "a"}], "empty": []}.items():
        (tmp_path / f"{name}.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))


def run(*arguments):
    return CliRunner().invoke(app, ["evaluate", "data.jsonl", *arguments])


def test_summaries_drafts_and_complete_peers_are_scored_against_the_first():
    result = run("ours.jsonl", "--format", "jsonl", "--no-meteor")
    ours, draft, rival = map(json.loads, result.stdout.splitlines())
    assert [each["system"] for each in (ours, draft, rival)] == [
        "ours.jsonl",
        "ours.jsonl (draft)",
        "rival (published)",
    ]
    assert ours["bleu_dc"] == ours["rouge_l"] == pytest.approx(100)  # punctuation and case cost nothing
    assert ours["smoothed_bleu"] > draft["smoothed_bleu"] > rival["smoothed_bleu"]
    assert draft["behind_first"]["rouge_l"]["mean"] == pytest.approx(100 - draft["rouge_l"])
    assert (result.exit_code, ours["meteor"], ours["behind_first"]) == (0, None, {})


def test_a_file_of_the_wrong_length_is_named_and_the_others_are_scored():
    result = run("short.jsonl", "ours.jsonl", "--no-meteor")
    assert result.stderr == "error: short.jsonl: has 1 predictions, but data.jsonl has 2 rows\n"
    assert ["ours.jsonl", "100.00", "[100.00,", "100.00]"] in [line.split() for line in result.stdout.splitlines()]
    assert result.exit_code == 2


def test_without_java_meteor_is_left_out_and_said_to_be(monkeypatch):
    monkeypatch.setenv("PATH", "")
    result = run("ours.jsonl")
    assert result.exit_code == 0 and "METEOR needs" in result.stderr and "meteor" not in result.stdout


def test_meteor_is_shown_pooled_and_by_sentence(monkeypatch):
    monkeypatch.setattr(meteor, "missing", lambda: None)
    monkeypatch.setattr(meteor, "meteor", lambda _, systems: [meteor.Meteor(12.5, [10, 20]) for _ in systems])
    sentences, pooled = run("ours.jsonl").stdout.split("\n\n")[-2:]
    assert "sentence_meteor" in sentences and "15.00" in sentences and "12.50" in pooled


@pytest.mark.parametrize(("data", "cause"), [("bare.jsonl", 'line 1: no "reference"'), ("empty.jsonl", "has no rows")])
def test_data_with_nothing_to_score_against_is_refused(data, cause):
    with pytest.raises(codegloss.FileError, match=cause):
        codegloss.evaluate(data, ["short.jsonl"])
