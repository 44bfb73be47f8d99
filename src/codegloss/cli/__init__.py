"""The command line. Each command imports its work only when it runs, so that `--help` is quick."""

import gc
import io
import logging
import os
import sys
from typing import Annotated

import typer

from codegloss.cli import check, corpus, evaluate, experiment, explain, predict, search, summarize, topics, train, write
from codegloss.cli.examples import epilog
from codegloss.cli.output import say
from codegloss.errors import CodeglossError

app = typer.Typer(
    help="Say what each Python or Java function does, on your own CPU.",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for _command in (
    summarize.summarize, explain.explain, write.write, check.check, search.search, search.similar, topics.topics,
    predict.predict, evaluate.evaluate, corpus.corpus, train.train,
):  # fmt: skip
    app.command(epilog=epilog(_command.__name__))(_command)
app.add_typer(experiment.experiment, name="experiment", epilog=epilog("experiment"))

INTERRUPTED, CLOSED_PIPE = 130, 141  # as a shell reports those signals


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"codegloss {version('codegloss')}")
        raise typer.Exit


@app.callback()
def _common(
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    pass


class _Messages(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(record.getMessage())


def main() -> None:
    gc.set_threshold(100_000)  # parsing makes millions of objects, and hardly any cycles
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
