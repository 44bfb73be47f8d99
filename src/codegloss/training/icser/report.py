"""The study's report, in Markdown."""

import random
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from statistics import fmean, stdev

import numpy as np

from codegloss.evaluation.statistics import bootstrap, paired
from codegloss.training.icser.cells import METRICS, Cell, Results, TestSet, chosen_interpreter
from codegloss.training.icser.plan import Data, Group
from codegloss.training.icser.published import PUBLISHED
from codegloss.training.markdown import fenced, table, text

_CONTROLS = ("draft", "random", "extra-training")
_OVER = [f"Over {arm}" for arm in _CONTROLS]
_CHOSEN = "chosen interpreter"


def report(results: Results, data: Data, groups: Sequence[Group] = ()) -> str:
    limits = {group.model: group.sizes.most_functions for group in groups if group.sizes.most_functions}
    split = f"Split by {data.split}; stage 2's functions are {'kept out of' if data.disjoint else 'among'} stage 1's."
    parts = [
        "# ICSER on five summarizers",
        split + " The functions are made up, so no score means anything." * (data.source == "toy"),
        table(
            ["Language", "Stage 1", "Stage 2", "Validation", "Test"],
            ([name, *each.sizes.values()] for name, each in results.tests.items()),
        ),
        *(f"Stage 1 of {model} trains on at most {most} of them." for model, most in limits.items()),
        "## Scores",
        "Mean ± standard deviation over seeds, with a 95% bootstrap interval over functions. The paper's figures come "
        "from other data and larger models, and its T5 is CodeT5: compare gains, not levels.",
        table(
            ["Language", "Model", "Arm", "Seeds", "BLEU-DC", "Interval", "ROUGE-L", "METEOR", "The paper's three"],
            _scores(results),
        ),
        "## What is left of the gain",
        "BLEU-DC of the interpreter that did better on validation data, minus each control's, with the interval and a "
        "paired Wilcoxon test. Each function's score is its mean over seeds. The intervals cover the choice of test "
        "functions, not the luck of training.",
        table(["Language", "Model", "Interpreter", *_OVER], _gains(results)),
        "The same for all models together: each function's score is its mean over the models.",
        table(["Language", "Arm", *_OVER], _pooled_gains(results)),
        "## Does stage 1 read the code?",
        "It counts as reading if its interval over both baselines lies above zero.",
        table(["Language", "Model", "Draft", "Most frequent summary", "Inputs shuffled", "Reads"], _reading(results)),
        "## Score against length",
        "BLEU-DC of the draft → of the revision, by quarter of the test functions, shortest first.",
        table(["Language", "Model", "Length of", "1", "2", "3", "4"], _by_length(results)),
        "## The cost of each interpreter",
        table(
            ["Language", "Model", "Interpreter", "Milliseconds a function, with its draft", "Code in focus"],
            _costs(results),
        ),
        "## Examples",
        *_examples(results),
    ]
    return "\n\n".join(parts) + "\n"


def _by_function(cells: Sequence[Cell], test: TestSet) -> list[float]:
    return list(map(fmean, zip(*(test.scores(cell.predictions) for cell in cells), strict=True)))


def _over_seeds(cells: Sequence[Cell], metric: str) -> str:
    values = [getattr(cell, metric) for cell in cells]
    return "" if None in values else f"{fmean(values):.2f}" + (f" ± {stdev(values):.2f}" if values[1:] else "")


def _scores(results: Results) -> Iterator[list[object]]:
    for (language, model), arms in results.rows.items():
        for arm, cells in arms.items():
            _, low, high = bootstrap(_by_function(cells, results.tests[language]))
            bleu, *others = (_over_seeds(cells, metric) for metric in METRICS)
            paper = ", ".join(PUBLISHED.get((language, model, arm), ()))
            yield [language, cells[0].title, arm, len(cells), bleu, f"{low:.2f} to {high:.2f}", *others, paper]


def _gains(results: Results) -> Iterator[list[object]]:
    for (language, _), arms in results.rows.items():
        if best := chosen_interpreter(arms):
            scores = {arm: _by_function(cells, results.tests[language]) for arm, cells in arms.items()}
            yield [language, arms[best][0].title, best, *_over_controls(best, scores)]


def _pooled_gains(results: Results) -> Iterator[list[str]]:
    """A model counts once, however many seeds it has."""
    by_language = {language: defaultdict[str, list[list[float]]](list) for language in results.tests}
    for (language, _), arms in results.rows.items():
        chosen = {_CHOSEN: arms[best]} if (best := chosen_interpreter(arms)) else {}
        for arm, cells in (chosen | arms).items():
            by_language[language][arm].append(_by_function(cells, results.tests[language]))
    for language, by_arm in sorted(by_language.items()):
        scores = {arm: np.mean(models, 0).tolist() for arm, models in by_arm.items()}
        yield from ([language, arm, *_over_controls(arm, scores)] for arm in scores if arm != "draft")


def _over_controls(arm: str, scores: Mapping[str, Sequence[float]]) -> Iterator[str]:
    for control in _CONTROLS:
        gain = paired(scores[arm], scores[control]) if control in scores and control != arm else None
        yield "{:+.2f} ({:+.2f} to {:+.2f}), p = {:.2g}".format(*gain) if gain else ""


def _reading(results: Results) -> Iterator[list[object]]:
    for (language, _), arms in results.rows.items():
        test, drafts = results.tests[language], arms["draft"]
        order = random.Random(0).sample(range(len(test.codes)), len(test.codes))
        # Decoding is deterministic, so shuffling the inputs shuffles the predictions alike.
        shuffled = _by_function(
            [replace(each, predictions=[each.predictions[row] for row in order]) for each in drafts], test
        )
        own, commonest = _by_function(drafts, test), test.scores([test.commonest] * len(order))
        reads = all(paired(own, baseline).low > 0 for baseline in (commonest, shuffled))
        yield [
            language,
            drafts[0].title,
            *(f"{fmean(each):.2f}" for each in (own, commonest, shuffled)),
            "yes" if reads else "no",
        ]


def _by_length(results: Results) -> Iterator[list[object]]:
    for (language, _), arms in results.rows.items():
        test = results.tests[language]
        before, after = (
            np.array(_by_function(arms[arm], test)) for arm in ("draft", chosen_interpreter(arms) or "draft")
        )
        for name, texts in {"code": test.codes, "summary": test.references}.items():
            quarters = np.array_split(np.argsort([len(each.split()) for each in texts], kind="stable"), 4)
            shown = (f"{before[rows].mean():.1f} → {after[rows].mean():.1f}" if len(rows) else "" for rows in quarters)
            yield [language, arms["draft"][0].title, name, *shown]


def _costs(results: Results) -> Iterator[list[object]]:
    for (language, _), arms in results.rows.items():
        for cells in (arms[arm] for arm in ("attention", "deletion") if arm in arms):
            cost, share = fmean(cell.seconds_each for cell in cells), fmean(cell.focus_share for cell in cells)
            yield [language, cells[0].title, cells[0].arm, f"{1000 * cost:.1f}", f"{share:.0%}"]


def _examples(results: Results) -> Iterator[str]:
    """The test set is in random order, so its first short functions are a fair draw."""
    for language, test in results.tests.items():
        rows = [arms for (its_language, _), arms in results.rows.items() if its_language == language]
        for row in [row for row, code in enumerate(test.codes) if len(code) < 600][:3]:
            yield fenced("\n".join(line for line in test.codes[row].splitlines() if line.strip()), language)
            yield f"The author: {text(test.references[row])}"
            said = (
                [arms["draft"][0].title, *(text(cells[0].predictions[row]) for cells in arms.values())] for arms in rows
            )
            yield table(["Model", *rows[0]], said)
