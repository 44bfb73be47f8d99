"""The study and the shipped model's training, end to end on made-up projects."""

import json
import xml.etree.ElementTree as ElementTree
from dataclasses import replace

import numpy as np
import pytest

import codegloss
from codegloss.training.corpus import Folder, build_corpus
from codegloss.training.topics import corpus_model, study
from codegloss.training.topics.libraries import Library, folder_files
from codegloss.training.topics.task import Setting, Task


@pytest.fixture
def corpus(themed, tmp_path):
    folders = [Folder(themed(f"p{seed}", seed=seed), "train" if seed > 1 else "valid") for seed in range(1, 7)]
    build_corpus(folders, tmp_path / "corpus", 1, lambda: None)
    return tmp_path / "corpus"


def test_the_study_writes_its_report_without_running_the_code(themed, corpus, command, tmp_path):
    (themed("shop", modules=12) / "trap.py").write_text("open('ran', 'w')\n")
    done = command("experiment", "topics", "shop", "--out", "study", "--epochs", 2, "--corpus", corpus)
    assert done.returncode == 0, done.stderr
    assert not (tmp_path / "ran").exists()
    results = json.loads((tmp_path / "study/results.json").read_text())
    assert results["data"]["documented"] == 108 and results["data"]["more_data"] > 0
    for setting, topics in zip(results["settings"], (20, 40, 20, 20), strict=True):
        losses = {name: each["loss"] for name, each in (setting["baselines"] | setting["rows"]).items()}
        assert list(setting["rows"]) == list(study.ROWS)
        assert losses["uniform"] == pytest.approx(np.log(topics))
        assert min(losses, key=losses.get) == "entropy"
        assert losses["linear"] < losses["paper"]  # here only the names tell the themes apart
    report = (tmp_path / "study/report.md").read_text()
    assert done.stdout.strip() in report
    assert all(heading in report for heading in ("Top words", "Nearest opcodes", "Similar functions", "loss-40.svg"))
    assert len(ElementTree.parse(tmp_path / "study/loss-40.svg").findall("{*}polyline")) == 3


def test_a_finished_row_is_not_run_again(themed, tmp_path, monkeypatch):
    runs = []

    def linear(task):
        runs.append(task.seed)
        return study.word_rows.linear(task)

    monkeypatch.setattr(study, "ROWS", {"linear": study.Row("", linear)})
    monkeypatch.setattr(study, "SETTINGS", [Setting(3)])
    library = Library.of(folder_files([themed("shop")]))
    for seed in (0, 0, 1):
        study.run_study(library, None, tmp_path / "study", 1, seed)
    assert runs == [0, 1]


@pytest.mark.parametrize("setting", [Setting(3), Setting(3, by_module=True), Setting(3, clean=True)], ids=str)
def test_test_comments_reach_no_model(themed, setting):
    library = Library.of(folder_files([themed("shop", modules=12)]))
    task = Task(setting, library, [], 2, 0)
    parts = [task.split.train, task.split.valid, task.split.test]
    assert sorted(np.concatenate(parts)) == list(library.documented)
    modules = [{library.functions[row].path for row in part} for part in parts]
    assert modules[0].isdisjoint(modules[2]) == setting.by_module
    functions = [
        replace(function, doc="Hull the apple oven.") if row in task.split.test else function
        for row, function in enumerate(library.functions)
    ]
    altered = Task(setting, replace(library, functions=functions), [], 2, 0)
    assert altered.topics.words == task.topics.words
    for name in ("names", "recursive", "linear"):
        outcomes = []
        for each in (task, altered):
            study.torch.manual_seed(0)
            outcomes.append(study.ROWS[name].run(each).predictions)
        assert outcomes[0] == pytest.approx(outcomes[1], abs=1e-3)


def test_a_model_trained_on_a_corpus_serves_the_command(corpus, themed, themes, tmp_path, monkeypatch):
    monkeypatch.setattr(corpus_model, "_EPOCHS", 40)  # an epoch of this corpus is one step
    corpus_model.train_topic_model(corpus, tmp_path / "model", count=3)
    profiles = codegloss.topics(themed("unseen", modules=3, seed=9), level="module", topic_model=tmp_path / "model")
    assert [set(profile.topics[0].words[:6]) for profile in profiles] == list(map(set, themes.values()))


def test_too_little_to_study_is_a_clear_error(themed):
    with pytest.raises(codegloss.CodeglossError, match="needs 50 documented Python functions, and found 9"):
        Library.of(folder_files([themed("shop", modules=1)])).split(False, 0)
