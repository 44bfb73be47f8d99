"""Training, the experiment and the human study, end to end on made-up functions."""

import csv
import gzip
import io
import json
import os
import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
import torch

import codegloss
from codegloss.errors import CodeglossError
from codegloss.research.sizes import Sizes
from codegloss.training.icser import loop, ratings
from codegloss.training.icser.cells import Cell, Results
from codegloss.training.icser.cells import TestSet as Held
from codegloss.training.icser.experiment import run_experiment
from codegloss.training.icser.plan import Data, Group, Plan
from codegloss.training.icser.report import report
from codegloss.training.icser.splits import load_splits
from codegloss.training.icser.stages import Stages
from codegloss.training.icser.toy import toy_rows

ARMS = ["draft", "deletion", "attention", "random", "extra-training"]
SHOP = "def count_order(user):\n    return len(user.orders)\n"


@pytest.fixture(scope="module")
def study(tmp_path_factory, tiny_t5):
    folder = tmp_path_factory.mktemp("study")
    settings = f'based_on = "smoke"\nlanguages = ["python"]\n[t5]\ncheckpoints = ["{tiny_t5}"]\nrate = 0.01\nepochs = 8'
    (folder / "plan.toml").write_text(settings)

    def run():
        line = [
            sys.executable,
            "-m",
            "codegloss",
            "experiment",
            "icser",
            "plan.toml",
            "--out",
            ".",
            "--format",
            "jsonl",
        ]
        done = subprocess.run(line, cwd=folder, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return list(map(json.loads, done.stdout.splitlines()))

    return folder, run(), run


@pytest.fixture
def published(tmp_path):
    """CodeSearchNet's own layout, with each docstring still in its code."""
    for split, repos in {"train": ("order", "user", "file", "task"), "valid": ("page",), "test": ("rule",)}.items():
        rows = [
            {"repo": row.repo, "code": row.code.replace(":\n", f':\n    """{row.reference}"""\n'), "language": "python"}
            | {"docstring_tokens": row.reference.split()}
            for row in toy_rows("python")
            if row.repo in repos
        ]
        (folder := tmp_path / "csn/python/final/jsonl" / split).mkdir(parents=True)
        (folder / f"python_{split}_0.jsonl.gz").write_bytes(gzip.compress("\n".join(map(json.dumps, rows)).encode()))
    return tmp_path / "csn"


def test_every_cell_is_scored_once(study):
    folder, cells, run = study
    assert [cell["arm"] for cell in cells] == ARMS * 5 and len({cell["model"] for cell in cells}) == 5
    assert all(0 < cell[metric] <= 100 for cell in cells for metric in ("bleu_dc", "rouge_l"))
    assert all(
        (cell["focus_share"] > 0) == (cell["arm"] != "draft") for cell in cells if cell["arm"] in ("draft", "random")
    )
    files = {file: file.stat().st_mtime_ns for file in folder.glob("*/**/*") if file.is_file()}
    assert run() == cells and files == {file: file.stat().st_mtime_ns for file in files}
    assert "| python | ncs | draft | 1 |" in (text := (folder / "report.md").read_text()) and "25.24, 38.47" in text


def test_a_study_goes_on_in_any_arithmetic_but_at_no_other_size(tmp_path):
    group = Group("codenn", "python", 0, Sizes(width=8, epochs=1))
    data = Data("toy", train=16, validation=4, test=4)

    def run(**changes):
        return run_experiment([group._replace(sizes=replace(group.sizes, **changes))], ["draft"], data, tmp_path, 1)

    first, claim = run(), tmp_path / group.name / "sizes.json"
    as_0_3_0_wrote = {
        name: value
        for name, value in json.loads(claim.read_text()).items()
        if name not in ("bfloat16", "most_functions")
    }
    claim.write_text(json.dumps(as_0_3_0_wrote))
    assert run(bfloat16=True).cells == first.cells
    with pytest.raises(codegloss.FileError, match="width = 8, not 16"):
        run(width=16)


def test_stage_1_may_take_fewer_functions_and_the_report_says_so(tmp_path):
    group = Group("codenn", "python", 0, Sizes(most_functions=10))
    splits = load_splits(data := Data("toy", train=16, stage2=4, validation=4, test=4), "python")
    assert Stages(group, splits, tmp_path).splits == splits._replace(train=splits.train[:10])
    assert "codenn trains on at most 10" in report(Results({}, []), data, [group])


def test_workers_give_what_one_process_does(tmp_path):
    groups = [Group("codenn", "python", seed, Sizes(width=8, epochs=2)) for seed in (0, 1)]
    data = Data("toy", train=16, validation=4, test=4)
    for workers in (1, 2):
        run_experiment(groups, ["draft"], data, tmp_path / str(workers), threads=1, workers=workers)
    alone, together = ([each.read_text() for each in sorted(tmp_path.glob(f"{n}/*/*-losses.json"))] for n in "12")
    assert alone == together and len(set(alone)) == 2


def test_the_report_takes_each_control_from_the_interpreter_that_validation_chose():
    right, wrong = "return the user name .", "x"
    # How many of four functions that each arm gets right. On the test, `attention` would be the better choice.
    hits = {"draft": 0, "deletion": 3, "attention": 4, "random": 1, "extra-training": 2}
    cells = [
        Cell(model, arm, "java", seed, "", 0, 0, None, arm == "deletion", 1, 0, 0, [right] * n + [wrong] * (4 - n))
        for model, seed in [("ncs", 0), ("codenn", 0), ("codenn", 1)]
        for arm, n in (hits if model == "ncs" else dict.fromkeys(hits, 0)).items()
    ]
    text = report(Results({"java": Held(["f()"] * 4, [right] * 4, wrong, {})}, cells), Data())

    def gains(start):
        return re.findall(r"\| ([+-][\d.]+) \(", next(line for line in text.splitlines() if re.match(start, line)))

    assert gains(r"\| java \| ncs \| deletion \| \+") == ["+75.00", "+50.00", "+25.00"]
    assert gains(r"\| java \| chosen interpreter") == ["+37.50", "+25.00", "+12.50"]
    assert gains(r"\| java \| extra-training") == ["+25.00", "+12.50"]


@pytest.mark.parametrize("group", ["deepcom-python-0/deletion", "ncs-python-0/attention", "t5-python-0/attention"])
def test_a_cells_model_serves_the_commands(study, tmp_path, group):
    folder, _cells, _ = study
    (file := tmp_path / "shop.py").write_text(SHOP)
    explained = codegloss.explain(f"{file}::count_order", model=folder / group, revision="plain")
    assert explained.summary == codegloss.summarize(file, model=folder / group, revision="plain")[0].summary != ""
    assert explained.summary_evidence
    assert {each.suffix for each in (folder / group).iterdir()} == {".json", ".safetensors"}


def test_a_damaged_or_newer_folder_is_named(study, tmp_path):
    card = json.loads((study[0] / "codenn-python-0/draft/summarizer.json").read_text())
    for change, message in [({}, "damaged"), ({"architecture": "os.system"}, "damaged"), ({"format": 2}, "upgrade")]:
        (tmp_path / "summarizer.json").write_text(json.dumps(card | change))
        with pytest.raises(codegloss.FileError, match=message):
            codegloss.summarize_text(SHOP, "python", model=tmp_path)


@pytest.mark.parametrize("split", ["method", "project"])
def test_splits_do_not_overlap_and_hold_no_docstring(published, split):
    splits = load_splits(Data(str(published), split, stage2=20, disjoint=True), "python")
    codes = [sample.subject.code for part in splits for sample in part]
    assert len(set(codes)) == len(codes) == 6 * 44 and not any('"""' in code for code in codes)
    assert all("(rule)" in sample.subject.code for sample in splits.test) == (split == "project")


def test_two_processes_train_one_model(published, tmp_path):
    launch = "-m torch.distributed.run --nnodes 1 --nproc-per-node 2 --rdzv-backend c10d --rdzv-endpoint 127.0.0.1:0"
    train = f"-m codegloss train {published} --model ncs --preset smoke --threads 1 --out {tmp_path / 'model'}"
    environment = os.environ | {"CODEGLOSS_CACHE": str(tmp_path / "cache")}
    done = subprocess.run(
        [sys.executable, *f"{launch} --local-addr 127.0.0.1 {train}".split()],
        capture_output=True,
        text=True,
        env=environment,
    )
    assert done.returncode == 0, done.stderr
    assert done.stderr.count("draft, epoch 1:") == 1
    assert json.loads(done.stdout)["draft"]["bleu_dc"] > 30
    assert codegloss.summarize_text(SHOP, "python", model=tmp_path / "model")[0].draft.startswith("count the")


def test_a_killed_run_ends_with_the_same_weights(tmp_path, monkeypatch):
    group = Group("codenn", "python", 0, Sizes(width=16, dropout=0.3, batch=16, epochs=3))
    splits = load_splits(Data("toy", train=64, validation=8, test=8), "python")
    whole = Stages(group, splits, tmp_path / "whole").drafter.drafter.state_dict()
    monkeypatch.setattr(loop, "CHECKPOINT_SECONDS", 0)
    save, saves = torch.save, iter(range(6))
    with monkeypatch.context() as patch, pytest.raises(StopIteration):
        patch.setattr(torch, "save", lambda *arguments: (next(saves), save(*arguments)))
        Stages(group, splits, tmp_path / "killed").model("draft")
    steps = []
    monkeypatch.setattr(torch, "save", lambda *arguments: steps.append(save(*arguments)))
    resumed = Stages(group, splits, tmp_path / "killed").drafter.drafter.state_dict()
    assert len(steps) == 12 - 6 and all(whole[name].equal(resumed[name]) for name in whole)


def test_training_stops_when_validation_stops_improving(tmp_path):
    splits = load_splits(Data("toy", train=32, validation=8, test=8), "python")
    backwards = [each._replace(summary=" ".join(each.summary.split()[::-1])) for each in splits.validation]
    group = Group("codenn", "python", 0, Sizes(width=16, rate=0.03, patience=2))
    Stages(group, splits._replace(validation=backwards), tmp_path).model("draft")
    losses = json.loads((tmp_path / "draft-losses.json").read_text())
    assert len(losses) < 40 and losses.index(min(losses)) == len(losses) - 3


@pytest.mark.parametrize(
    "text",
    ["models = ['gpt']", "[ncs]\nwidht = 8", "[all]\nbatch = 0", "[data]\ntrain = -1", "ncs = 3", "seeds = 1", "["],
)
def test_a_bad_plan_is_refused_by_name(tmp_path, text):
    (tmp_path / "plan.toml").write_text(text)
    with pytest.raises(CodeglossError, match=r"plan\.toml"):
        Plan(str(tmp_path / "plan.toml"))


def test_the_presets_have_the_promised_cells():
    assert [len(Plan(name).groups) for name in ("smoke", "cpu", "paper")] == [10, 14, 30]
    assert [Plan("paper").sizes["ncs", language].code_cap for language in ("python", "java")] == [400, 150]


def test_a_sheet_is_blind_and_comes_back_unblinded(study, tmp_path):
    results = Results.load(study[0])
    for cell in results.cells:
        cell.predictions = ["=1+1" if cell.arm == "draft" else "May 5"] * len(cell.predictions)
    rows = list(csv.DictReader(io.StringIO(ratings.sheet(results, "ncs", 10, 0))))
    assert len(rows) == 20 and {row["summary"] for row in rows} == {"'=1+1", "'May 5"}
    assert len({row["summary"] for row in rows[::2]}) == 2
    for rater, low in {"a.csv": 1, "b.csv": 2}.items():
        with (tmp_path / rater).open("w", newline="", encoding="utf-8-sig") as file:
            (writer := csv.DictWriter(file, rows[0], delimiter=",;"[low - 1])).writeheader()
            writer.writerows(row | dict.fromkeys(ratings.ASPECTS, low if "=" in row["summary"] else 4) for row in rows)
    first, *_ = ratings.score_sheets(results, [tmp_path / "a.csv", tmp_path / "b.csv"])
    assert (first["draft"]["mean"], first["revision"]["mean"], first["gain"]["mean"]) == (1.5, 4, 2.5)
    (tmp_path / "a.csv").write_bytes((tmp_path / "a.csv").read_bytes().replace(b",4\r", b",7\r"))
    with pytest.raises(CodeglossError, match=r"a\.csv: row \d+: usefulness"):
        ratings.score_sheets(results, [tmp_path / "a.csv"])


def test_agreement_is_krippendorffs_alpha():
    from nltk.metrics import AnnotationTask, interval_distance

    units = [[1, 1, 2], [2, 3, 2], [5, 4, 5], [3, 3], [4], [1, 4]]
    triples = [(rater, item, value) for item, unit in enumerate(units) for rater, value in enumerate(unit)]
    assert ratings.alpha(units) == pytest.approx(AnnotationTask(triples, interval_distance).alpha())


def test_the_manuals_own_summarizer_prints_what_it_says(tmp_path):
    page = (Path(__file__).parents[2] / "docs/own-summarizer.md").read_text()
    program, printed = re.findall(r"(?s)```\w+\n(.*?)```", page)
    (tmp_path / "shop.py").write_text(re.search("holds `(.*?)`", page)[1])
    assert (
        subprocess.run([sys.executable, "-c", program], cwd=tmp_path, capture_output=True, text=True).stdout == printed
    )
