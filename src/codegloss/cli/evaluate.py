"""`codegloss evaluate`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from codegloss.cli import options
from codegloss.cli.output import Problems, print_json, say
from codegloss.settings import Settings


def evaluate(
    data: Annotated[Path, Argument(help="A CodeSearchNet .jsonl or .jsonl.gz file.", readable=False)],
    predictions: Annotated[list[Path], Argument(help="From `predict`, or .txt with one a line.", readable=False)],
    meteor: Annotated[
        bool | None, Option(help="By default METEOR is computed if it is installed.", show_default=False)
    ] = None,
    seed: Annotated[int, Option(min=0, help="Of the bootstrap.")] = 0,
    format: options.Format = None,
) -> None:
    """Score predictions by BLEU, ROUGE-L and METEOR.

    Each score has an interval, and several files get paired tests.
    """
    from codegloss.api.evaluate import evaluate as score
    from codegloss.evaluation.meteor import missing
    from codegloss.reports.scores import scores_json, scores_tables

    as_json, problems = Settings.load(format=format).format == "jsonl", Problems()
    lack = missing() if meteor is None else None
    systems = score(data, predictions, with_meteor=meteor is not False and not lack, seed=seed, on_error=problems)
    if as_json:
        for scores in systems:
            print_json(scores_json(scores))
    elif systems:
        print(*scores_tables(systems), sep="\n")
    if systems and lack:
        say(f"{lack}. It is left out.")
    problems.exit_if_any()
