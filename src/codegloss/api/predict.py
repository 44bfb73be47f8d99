"""Summarize the rows of a CodeSearchNet file."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Unpack

from codegloss.api.records import Summary
from codegloss.api.session import Session
from codegloss.api.summarize import known_language
from codegloss.errors import CodeglossError, FileError
from codegloss.evaluation.datasets import Row, read_rows
from codegloss.retrieval.index import Index
from codegloss.settings import Options, Settings
from codegloss.source.function import Function
from codegloss.source.parsing import lone_function
from codegloss.summaries.context import Job, Project
from codegloss.summaries.protocol import Summarizer

Entry = tuple[str, Function]  # a row's repository and function


def predict(
    data: str | Path,
    language: str = "",
    *,
    summarizer: Summarizer | None = None,
    ray: str | None = None,
    **options: Unpack[Options],
) -> list[Summary]:
    """Summarize each row. With `context=True`, the other rows of its `repo` are its project."""
    return list(
        predictions(Session(prediction_settings(**options), model=summarizer, ray=ray), read_entries(data, language))
    )


def prediction_settings(**options: Unpack[Options]) -> Settings:
    return replace(Settings.load(**options), context=bool(options.get("context")))


def read_entries(data: str | Path, language: str = "") -> list[Entry]:
    return [(row.repo, _function(row, data)) for row in read_rows(data, language)]


def predictions(session: Session, entries: Sequence[Entry]) -> Iterator[Summary]:
    return session.summaries_of([function for _, function in entries], jobs_of(session, entries))


def jobs_of(session: Session, entries: Sequence[Entry]) -> Iterator[Job]:
    by_repository = defaultdict(list)
    for repository, function in entries if session.settings.context else ():
        by_repository[repository].append(function)
    projects = {repository: Project(Index.of(functions)) for repository, functions in by_repository.items()}
    for repository, function in entries:
        yield session.job(function, projects.get(repository))


def _function(row: Row, data: str | Path) -> Function:
    try:
        function = lone_function(row.code, known_language(row.language), row.path or f"row {row.line}", row.func_name)
    except CodeglossError as error:
        cause = error.cause if isinstance(error, FileError) else error
        raise FileError(data, f"line {row.line}: {cause}") from error
    return replace(function, doc=function.doc or row.docstring or row.reference or None)
