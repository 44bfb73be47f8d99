"""`codegloss predict`."""

from pathlib import Path
from typing import Annotated

from typer import Argument

from codegloss.cli import options
from codegloss.cli.dry_run import DryRun, rehearse
from codegloss.cli.output import print_json, progress, reserve_standard_output, show

_FIELDS = ("summary", "draft", "confidence", "prompt_tokens", "draft_tokens")


def predict(
    data: Annotated[Path, Argument(help="A CodeSearchNet .jsonl or .jsonl.gz file.", readable=False)],
    language: options.Language = "",
    dry_run: DryRun = False,
    ray: options.Ray = None,
    format: options.Format = None,
    model: options.Model = None,
    interpreter: options.Interpreter = None,
    revision: options.Revision = None,
    context: options.Context = None,
    cache: options.Cache = None,
    threads: options.Threads = None,
) -> None:
    """Summarize a data set: one JSON line for each row, in order.

    With --context, the other rows of the same repo are a row's project.
    """
    from codegloss.api.predict import jobs_of, prediction_settings, predictions, read_entries
    from codegloss.api.session import Session
    from codegloss.api.traffic import announce
    from codegloss.reports.terminal import SummaryTable

    settings = prediction_settings(
        model=model, interpreter=interpreter, revision=revision, context=context, cache=cache, threads=threads
    )
    entries, session, table = read_entries(data, language), Session(settings, ray=ray), SummaryTable()
    if ray:
        reserve_standard_output()
    announce(session, [function for _, function in entries], jobs=jobs_of(session, entries))
    if dry_run:
        rehearse(session, lambda dry: predictions(dry, entries))
        return
    with progress("Predicting", len(entries)) as advance:
        for summary in predictions(session, entries):
            if format == "table":
                show(table.rows(summary))
            else:
                print_json({name: getattr(summary, name) for name in _FIELDS})
            advance()
