"""`codegloss summarize`."""

import sys
from itertools import chain
from pathlib import Path
from typing import Annotated

from typer import Option

from codegloss.cli import options
from codegloss.cli.output import Problems, print_json, progress, say
from codegloss.errors import CodeglossError
from codegloss.reports.terminal import SummaryTable
from codegloss.settings import Settings


def summarize(
    paths: options.Paths,
    language: options.Language = "",
    sections: Annotated[bool, Option("--sections", help="Also describe parameters, results and exceptions.")] = False,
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
    from codegloss.api.summarize import functions_under, known_language, summaries_of_fragment
    from codegloss.source.reading import MAX_FILE_BYTES, decode_source

    named = [path for path in paths if path != Path("-")]
    settings = Settings.load(
        named, format=format, model=model, interpreter=interpreter, revision=revision,
        context=context, exclude=exclude, cache=cache, threads=threads,
    )  # fmt: skip
    session, problems, table = Session(settings, named), Problems(), SummaryTable()
    piped = []
    if named != paths:
        if not language:
            raise CodeglossError("standard input needs --language python or --language java")
        source = decode_source(sys.stdin.buffer.read(MAX_FILE_BYTES + 1), "-", known_language(language))
        piped = list(summaries_of_fragment(session, source, sections))
    functions = functions_under(named, settings.exclude, problems)
    with progress("Summarizing", len(piped) + len(functions)) as advance:
        for summary in chain(piped, session.summaries(functions, sections)):
            if settings.format == "jsonl":
                print_json(summary.to_json())
            else:
                print(table.rows(summary), flush=True)
            advance()
    problems.exit_if_any()
    if not functions and not piped:
        say("No functions found.")
