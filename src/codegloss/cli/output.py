"""Results go to standard output; progress and messages to standard error."""

import json
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager

import typer

from codegloss.errors import FileError
from codegloss.reports.terminal import printable


def say(message: object) -> None:
    print(printable(str(message)), file=sys.stderr, flush=True)


def print_json(record: Mapping[str, object]) -> None:
    show(json.dumps(record))


def show(result: str) -> None:
    print(result, file=sys.__stdout__ if sys.stdout is sys.stderr else sys.stdout, flush=True)


def reserve_standard_output() -> None:
    """Keep it for `show`. Ray prints a worker's death there, from a thread, and has no setting against that."""
    if not sys.stdout.isatty():
        sys.stdout = sys.stderr


class Problems:
    """Names each file that could not be handled, so that the others can be done before exiting with 2."""

    def __init__(self) -> None:
        self.count = 0

    def __call__(self, error: FileError) -> None:
        self.count += 1
        say(f"error: {error}")

    def exit_if_any(self) -> None:
        if self.count:
            raise typer.Exit(2)


@contextmanager
def progress(label: str, total: int) -> Iterator[Callable[[], None]]:
    """Show a bar on a terminal, and yield the call that advances it. Printed lines appear above it."""
    if not sys.stderr.isatty():
        yield lambda: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

    columns = label, BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()
    console = Console(stderr=True, soft_wrap=True, markup=False, highlight=False, emoji=False)
    with Progress(*columns, console=console, transient=True, redirect_stdout=sys.stdout.isatty()) as bar:
        task = bar.add_task(label, total=total)
        yield lambda: bar.advance(task)
