"""Summarize files, folders or a piece of text."""

from collections.abc import Sequence
from pathlib import Path
from typing import Unpack

from codegloss.api.records import Summary
from codegloss.api.session import Session
from codegloss.errors import CodeglossError, FileError, OnError, fail
from codegloss.retrieval.index import Index
from codegloss.settings import Options, Settings
from codegloss.source.function import Function
from codegloss.source.languages import LANGUAGES
from codegloss.source.parsing import functions_in, functions_in_fragment
from codegloss.source.reading import Source, read_source
from codegloss.source.walk import source_files
from codegloss.summaries.context import Project
from codegloss.summaries.protocol import Summarizer

Paths = str | Path | Sequence[str | Path]


def summarize(
    paths: Paths,
    *more: str | Path,
    sections: bool = False,
    on_error: OnError = fail,
    summarizer: Summarizer | None = None,
    ray: str | None = None,
    **options: Unpack[Options],
) -> list[Summary]:
    """Summarize every function in the files and folders. `on_error` gets each bad file; by default it raises."""
    named = [*([paths] if isinstance(paths, str | Path) else paths), *more]
    session = Session(Settings.load(named, **options), named, summarizer, ray)
    return list(session.summaries(functions_under(named, session.settings.exclude, on_error), sections))


def summarize_text(code: str, language: str, *, sections: bool = False, **options: Unpack[Options]) -> list[Summary]:
    """Summarize the functions in a file's text, or in members cut out of their class."""
    source = Source(
        "-",
        known_language(language),
        b"",
        "utf-8",
        code.replace("\r\n", "\n").replace("\r", "\n").removeprefix("\ufeff"),
    )
    session, functions = Session(Settings.load(**options)), functions_in_fragment(source)
    return list(session.summaries(functions, sections, Project(Index.of(functions))))  # a fragment is its own project


def functions_under(paths: Sequence[str | Path], exclude: Sequence[str], on_error: OnError) -> list[Function]:
    functions = []
    for file in source_files(paths, exclude, on_error):
        try:
            functions += functions_in(read_source(file))
        except FileError as error:
            on_error(error)
    return functions


def known_language(language: str) -> str:
    if language.lower() not in LANGUAGES:
        raise CodeglossError(f"the language must be {' or '.join(LANGUAGES)}, not {language!r}")
    return language.lower()
