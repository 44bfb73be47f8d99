"""`codegloss summarize`."""

import sys
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from codegloss.cli import options
from codegloss.cli.dry_run import DryRun, rehearse
from codegloss.cli.explain import Html, check_page, save_page
from codegloss.cli.output import Problems, print_json, progress, reserve_standard_output, say, show
from codegloss.errors import CodeglossError
from codegloss.reports.terminal import SummaryTable
from codegloss.settings import Settings

if TYPE_CHECKING:
    from codegloss.api.records import Summary
    from codegloss.source.function import Function


def summarize(
    paths: options.Paths,
    language: options.Language = "",
    sections: Annotated[bool, Option("--sections", help="Also describe parameters, results and exceptions.")] = False,
    html: Html = None,
    dry_run: DryRun = False,
    ray: options.Ray = None,
    format: options.Format = None,
    model: options.Model = None,
    interpreter: options.Interpreter = None,
    revision: options.Revision = None,
    context: options.Context = None,
    exclude: options.Exclude = None,
    cache: options.Cache = None,
    threads: options.Threads = None,
) -> None:
    """Say in one sentence what each function does.

    The path - reads standard input, and needs --language.
    """
    from codegloss.api.session import Session
    from codegloss.api.summarize import functions_under
    from codegloss.api.traffic import announce
    from codegloss.retrieval.index import Index
    from codegloss.summaries.context import Project

    named = [path for path in paths if path != Path("-")]
    settings = Settings.load(
        named, format=format, model=model, interpreter=interpreter, revision=revision,
        context=context, exclude=exclude, cache=cache, threads=threads,
    )  # fmt: skip
    session, problems, table = Session(settings, named, ray=ray), Problems(), SummaryTable()
    check_page(html)
    piped = _piped_functions(language) if named != paths else []
    in_files = functions_under(named, settings.exclude, problems)
    groups = [(piped, Project(Index.of(piped))), (in_files, None)]  # a fragment is its own project
    count = len(piped) + len(in_files)

    def summaries(session: Session) -> Iterator[Summary]:
        return chain.from_iterable(session.summaries(functions, sections, project) for functions, project in groups)

    if ray:
        reserve_standard_output()
    announce(session, [*piped, *in_files], sections, evidence=bool(html))
    if dry_run:
        rehearse(session, summaries)
    else:
        for summary in _counted("Summarizing", summaries(session), count):
            if settings.format == "jsonl":
                print_json(summary.to_json())
            else:
                show(table.rows(summary))
        if html:
            from codegloss.api.explain import explanations

            explained = chain.from_iterable(explanations(session, *group) for group in groups)
            title = (named[0].parent if named[1:] else named[0]).resolve().name if named else "standard input"
            save_page(html, _counted("Finding the evidence", explained, count), title)
    problems.exit_if_any()
    if not count:
        say("No functions found.")


def _piped_functions(language: str) -> list[Function]:
    from codegloss.api.summarize import known_language
    from codegloss.source.parsing import functions_in_fragment
    from codegloss.source.reading import MAX_FILE_BYTES, decode_source

    if not language:
        raise CodeglossError("standard input needs --language python or --language java")
    text = sys.stdin.buffer.read(MAX_FILE_BYTES + 1)
    return functions_in_fragment(decode_source(text, "-", known_language(language)))


def _counted[T](label: str, items: Iterable[T], total: int) -> Iterator[T]:
    with progress(label, total) as advance:
        for item in items:
            yield item
            advance()
