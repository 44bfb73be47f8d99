"""The command line. Each command imports its work only when it runs, so that `--help` is quick."""

import io
import logging
import os
import sys

import typer

from codegloss.cli import check, corpus, evaluate, experiment, explain, predict, search, summarize, topics, train, write
from codegloss.cli.output import say
from codegloss.errors import CodeglossError

app = typer.Typer(
    help="Say what each Python or Java function does, on your own CPU.",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command()(summarize.summarize)
app.command()(explain.explain)
app.command()(write.write)
app.command()(check.check)
app.command()(search.search)
app.command()(search.similar)
app.command()(topics.topics)
app.command()(predict.predict)
app.command()(evaluate.evaluate)
app.command()(corpus.corpus)
app.command()(train.train)
app.add_typer(experiment.experiment, name="experiment")

INTERRUPTED, CLOSED_PIPE = 130, 141  # as a shell reports those signals


class _Messages(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(record.getMessage())


def main() -> None:
    log = logging.getLogger("codegloss")
    log.addHandler(_Messages())
    log.setLevel(logging.INFO)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app(prog_name="codegloss")
    except CodeglossError as error:
        say(f"error: {error}")
        sys.exit(2)
    except OSError as error:
        say(f"error: {error.filename}: {error.strerror}" if error.filename else f"error: {error}")
        sys.exit(2)
    except SystemExit as stop:
        # Typer turns both into a quiet exit. Leave at once, without waiting for the batches in progress.
        if stop.code == INTERRUPTED:
            say("Interrupted. Finished results are kept.")
            os._exit(INTERRUPTED)
        if isinstance(stop.__context__, BrokenPipeError):
            os._exit(CLOSED_PIPE)
        raise
