"""A map of topics against folders, as one HTML page."""

import os
import textwrap
from pathlib import Path

from codegloss.api.topic_records import Survey
from codegloss.reports.page import rendered
from codegloss.reports.terminal import printable
from codegloss.source.function import Function
from codegloss.topic_model.structure import grouped

_LINES, _COLUMNS = 12, 120  # of a function's code; more would make the page as large as the project


def topic_map(survey: Survey) -> str:
    paths, in_file = grouped(function.path for function in survey.functions)
    files = [Path(os.path.abspath(path)) for path in paths]  # noqa: PTH100 (links keep the names that the user knows)
    root = Path(os.path.commonpath([file.parent for file in files]))
    functions = [
        [file, printable(function.name), function.line, [[t.id, t.weight] for t in profile.topics], _opening(function)]
        for file, function, profile in zip(
            in_file.indices.tolist(), survey.functions, survey.profiles("function", 5), strict=True
        )
    ]
    sums = (in_file.T @ survey.weights).astype(float).round(3).tolist()
    data = {
        "topics": survey.words,
        "files": [
            {"parts": list(map(printable, file.relative_to(root).parts)), "size": int(size), "sums": each}
            for file, size, each in zip(files, in_file.sum(axis=0), sums, strict=True)
        ],
        "functions": functions,
    }
    return rendered("topics", root.name or str(root), data=data)


def _opening(function: Function) -> str:
    lines = [line for line in (" " * function.start.column + function.code).expandtabs(4).split("\n") if line.strip()]
    shown = textwrap.dedent("\n".join(lines[:_LINES])).split("\n") + ["…"] * (len(lines) > _LINES)
    return "\n".join(printable(line if len(line) <= _COLUMNS else line[:_COLUMNS] + "…") for line in shown)
