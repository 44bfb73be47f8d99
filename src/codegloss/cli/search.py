"""`codegloss search` and `codegloss similar`."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from codegloss.cli import options
from codegloss.cli.output import Problems, print_json, progress, say
from codegloss.errors import CodeglossError, FileError
from codegloss.reports.terminal import hit_table, printable
from codegloss.settings import Settings

if TYPE_CHECKING:
    from codegloss.api.search import Hit, Searcher

Top = Annotated[int, Option("--top", metavar="K", min=1, help="How many functions to list.")]
Topic = Annotated[str | None, Option("--topic", metavar="ID|WORD", help="Only functions mainly about this topic.")]


def search(
    query: Annotated[str | None, Argument(help="What the function does, or its name.")] = None,
    path: Annotated[Path | None, Argument(help="Where to look; the current folder.", readable=False)] = None,
    queries: Annotated[
        Path | None, Option(metavar="FILE", help="One query a line, instead of QUERY.", readable=False)
    ] = None,
    top: Top = 10,
    topic: Topic = None,
    format: options.Format = None,
    exclude: options.Exclude = None,
    cache: options.Cache = None,
    threads: options.Threads = None,
) -> None:
    """Find functions by meaning."""
    from codegloss.api.search import Searcher, check_query

    if queries and path:
        raise CodeglossError("--queries replaces QUERY; name only the PATH")
    if queries:
        asked, path = _lines(queries), Path(query or ".")
    else:
        check_query(query or "")
        asked, path = [query or ""], path or Path()
        if not os.path.lexists(path):
            raise FileError(path, "No such file or directory; give the query first, in quotes, and then one path")
    settings, problems = Settings.load([path], format=format, exclude=exclude, cache=cache, threads=threads), Problems()
    searcher = _with_topics_named(Searcher(path, settings, top, topic, problems, progress))
    for number, each in enumerate(asked):
        if queries and settings.format == "table":
            print("\n" * bool(number) + printable(each))
        _show(searcher.search(each), settings)
    problems.exit_if_any()


def similar(
    target: Annotated[str, Argument(metavar="FILE::NAME", help="The function; or FILE:LINE.")],
    path: Annotated[Path | None, Argument(help="Where to look; the function's project.", readable=False)] = None,
    top: Top = 10,
    topic: Topic = None,
    format: options.Format = None,
    exclude: options.Exclude = None,
    cache: options.Cache = None,
    threads: options.Threads = None,
) -> None:
    """Find functions about the same things as this one."""
    from codegloss.api.search import Searcher, function_and_path

    function, path = function_and_path(target, path)
    settings, problems = Settings.load([path], format=format, exclude=exclude, cache=cache, threads=threads), Problems()
    searcher = _with_topics_named(Searcher(path, settings, top, topic, problems, progress))
    _show(searcher.similar(function, target), settings)
    problems.exit_if_any()


def _with_topics_named(searcher: Searcher) -> Searcher:
    """The ids are those of the shipped topics, which a user may take for those of `topics --fit`."""
    for number, words in searcher.topics.items():
        say(f"Within topic {number}: {' '.join(words[:5])}")
    return searcher


def _lines(file: Path) -> list[str]:
    try:
        text = (sys.stdin.buffer.read() if file == Path("-") else file.read_bytes()).decode("utf-8-sig")
    except UnicodeError as error:
        raise FileError(file, f"not UTF-8 text: {error}") from error
    if "\0" in text:
        raise FileError(file, "binary or UTF-16 content, not UTF-8 text")
    if not (lines := [line.strip() for line in text.replace("\r", "\n").split("\n") if line.strip()]):
        raise FileError(file, "has no queries")
    return lines


def _show(hits: Sequence[Hit], settings: Settings) -> None:
    if not hits:
        say("No functions found.")
    elif settings.format == "jsonl":
        for hit in hits:
            print_json(hit.to_json())
    else:
        print(hit_table(hits), flush=True)
