"""`codegloss experiment`: the papers' studies."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from codegloss.cli import icser, options
from codegloss.cli.libraries import limit_threads, train_extra
from codegloss.cli.output import say
from codegloss.errors import FileError

experiment = typer.Typer(help="Run a paper's study.", no_args_is_help=True, rich_markup_mode=None)
experiment.command()(icser.icser)
experiment.command()(icser.sheet)
experiment.command()(icser.ratings)


@experiment.command()
def topics(
    folders: Annotated[
        list[Path] | None, Argument(help="Python projects to study. Without any, the paper's three libraries.")
    ] = None,
    out: Annotated[Path, Option(metavar="FOLDER", help="Where to write the report.")] = Path("topics-study"),
    corpus: Annotated[
        Path | None, Option(metavar="FOLDER", help="From `codegloss corpus`: adds the row with more data.")
    ] = None,
    epochs: Annotated[int, Option(min=1, help="At most, for each network.")] = 200,
    seed: Annotated[int, Option(min=0)] = 0,
    threads: options.Threads = None,
) -> None:
    """Repeat "Learning Comment Topics from Code", and try what it only proposed.

    After an interruption, the same command goes on where it stopped.
    """
    for folder in folders or ():
        if not folder.is_dir():
            raise FileError(folder, "not a folder")
    limit_threads(threads or 1)  # the matrices are too small to gain from more
    with train_extra():
        from codegloss.training.topics.libraries import Library, folder_files, library_files
        from codegloss.training.topics.report import write_report
        from codegloss.training.topics.study import run_study

    library = Library.of(folder_files(folders) if folders else library_files())
    print(write_report(run_study(library, corpus, out, epochs, seed), out))
    say(f"Wrote {out / 'report.md'}.")
