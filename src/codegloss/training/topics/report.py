"""The study's report: Markdown with pictures, and the same figures as JSON."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from codegloss.topic_model.opcodes import THIS_PYTHON
from codegloss.training import markdown
from codegloss.training.topics.chart import loss_chart
from codegloss.training.topics.results import data_facts, nearest_opcodes, setting_results, similar_functions
from codegloss.training.topics.study import ROWS
from codegloss.training.topics.task import Task

_BASELINES = {"uniform": "Uniform", "mean": "Mean distribution", "entropy": "The targets' entropy (the floor)"}
_Results = dict[str, Any]


def write_report(tasks: Sequence[Task], out: Path) -> str:
    """Write the files, and return the table of the ablation."""
    results: _Results = {
        "python": THIS_PYTHON,
        "seed": tasks[0].seed,
        "data": data_facts(tasks[0]),
        "settings": list(map(setting_results, tasks)),
        "nearest_opcodes": nearest_opcodes(tasks[0]),
        "similar_functions": similar_functions(tasks[1]),
    }
    (out / "results.json").write_text(json.dumps(results, indent=1), "utf-8")
    papers = [each for task, each in zip(tasks, results["settings"], strict=True) if task.setting.is_the_papers]
    for each in papers:
        chart = loss_chart(each["rows"]["paper"]["curves"], each["baselines"]["mean"]["loss"])
        (out / _chart_name(each)).write_text(chart, "utf-8")
    sections = ["# Learning comment topics from code", *_data(results), *_paper(papers)]
    sections += [*_ablation(results["settings"]), *_examples(results)]
    (out / "report.md").write_text("\n\n".join(sections) + "\n", "utf-8", errors="backslashreplace")
    return _summary(results["settings"])


def _data(results: _Results) -> Iterator[str]:
    data = results["data"]
    yield "## Data"
    yield markdown.table(
        ["", "Here", "In the paper"],
        [
            ["Python", results["python"], "3.4"],
            ["Documented functions", f"{data['documented']:,} of {data['functions']:,}", "3,979"],
            ["Files that do not compile", len(data["skipped_files"]), ""],
            ["Distinct opcodes", data["opcodes"], 84],
            ["Mean length", f"{data['mean_length']:.1f}", "83.1"],
            ["Cut at 200 opcodes", f"{data['share_cut']:.1%}", ""],
            ["Functions from other projects", f"{data['more_data']:,}" if data["more_data"] else "no `--corpus`", ""],
        ],
    )


def _paper(settings: Sequence[_Results]) -> Iterator[str]:
    yield "## The paper's setting"
    yield "Cross-entropy in nats. The paper gives a training loss above 2.3 and a test loss above 2.5, and no baseline."
    rows = [[title, *(each["baselines"][name]["loss"] for each in settings)] for name, title in _BASELINES.items()]
    papers = [each["rows"]["paper"] for each in settings]
    rows += [
        ["GRU, last epoch, training", *(paper["curves"]["train"][-1] for paper in papers)],
        ["GRU, last epoch, test", *(paper["curves"]["test"][-1] for paper in papers)],
        ["GRU, epoch that validates best, test", *(paper["loss"] for paper in papers)],
        ["Mean, if target weights under 0.01 are dropped", *(each["mean_on_cut_targets"] for each in settings)],
    ]
    yield markdown.table(["", *(each["setting"] for each in settings)], rows)
    yield from (f"{each['setting']}:\n\n![Loss by epoch]({_chart_name(each)})" for each in settings)


def _ablation(settings: Sequence[_Results]) -> Iterator[str]:
    yield "## Ablation"
    yield (
        "The share of the gap between the mean distribution and the floor that each model closes on the test set, and "
        "in brackets its top-3 agreement. A row with + keeps the changes of the row above. Cleaner comments give other "
        "targets, so they are a column. Bold marks the model that validates best."
    )
    yield _summary(settings)
    for each in settings:
        sizes = ", ".join(f"{size:,} {part}" for part, size in each["sizes"].items())
        yield f"### {each['setting']}\n\n{sizes}. Coherence of the topics (NPMI): {each['coherence']:.3f}."
        scored = [(title, each["baselines"][name]) for name, title in _BASELINES.items()]
        scored += [(ROWS[name].title, row) for name, row in each["rows"].items()]
        yield markdown.table(
            ["", "Test loss", "Gap closed", "95% interval", "Top-3 agreement"],
            (
                [
                    title,
                    row["loss"],
                    f"{row['gap_closed']:.1%}",
                    "{:.1%} to {:.1%}".format(*row["interval"]),
                    row["top3"],
                ]
                for title, row in scored
            ),
        )


def _summary(settings: Sequence[_Results]) -> str:
    def cell(row: _Results, is_best: bool = False) -> str:
        return f"{'**' * is_best}{row['gap_closed']:.1%}{'**' * is_best} ({row['top3']:.2f})"

    rows = [[_BASELINES["mean"], *(cell(each["baselines"]["mean"]) for each in settings)]]
    for name in settings[0]["rows"]:
        rows.append([ROWS[name].title, *(cell(each["rows"][name], name == each["best"]) for each in settings)])
    return markdown.table(["Gap closed (top-3 agreement)", *(each["setting"] for each in settings)], rows)


def _examples(results: _Results) -> Iterator[str]:
    yield "## Top words"
    for each in results["settings"]:
        yield f"### {each['setting']}"
        yield markdown.table(
            ["Topic", "Words"], ([id, markdown.text(" ".join(words))] for id, words in enumerate(each["words"]))
        )
    yield "## Nearest opcodes"
    yield markdown.table(
        ["Opcode", "Similarity", "Vector"],
        (
            [markdown.text(name), similarity, " ".join(f"{number:.2f}" for number in vector)]
            for name, similarity, vector in results["nearest_opcodes"]
        ),
    )
    for basis, found in results["similar_functions"].items():
        yield f"## Similar functions, by the topics of their {basis}"
        rows = ([markdown.text(name), cosine, markdown.text(comment[:120])] for name, cosine, comment in found)
        yield markdown.table(["Function", "Cosine", "Comment"], rows)


def _chart_name(setting: _Results) -> str:
    return f"loss-{len(setting['words'])}.svg"
