"""`codegloss explain`."""

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from codegloss.cli import options
from codegloss.cli.dry_run import DryRun, rehearse
from codegloss.cli.output import print_json, say

if TYPE_CHECKING:
    from codegloss.api.explain import Explanation

_PIPED_WIDTH = 1000  # so that lines are not folded

Html = Annotated[
    Path | None, Option("--html", metavar="OUT", help="Also write a page that shows the evidence.", readable=False)
]


def explain(
    target: Annotated[str, Argument(metavar="FILE::NAME", help="The function; or FILE:LINE.")],
    html: Html = None,
    dry_run: DryRun = False,
    format: options.Format = None,
    model: options.Model = None,
    interpreter: options.Interpreter = None,
    revision: options.Revision = None,
    context: options.Context = None,
    exclude: options.Exclude = None,
    cache: options.Cache = None,
    threads: options.Threads = None,
) -> None:
    """Show what each word of a function's summary rests on."""
    from rich.console import Console

    from codegloss.api.explain import explaining_session, explanations
    from codegloss.api.locate import locate
    from codegloss.api.traffic import announce
    from codegloss.reports.explanation import render

    check_page(html)
    function = locate(target)
    session = explaining_session(
        function, format=format, model=model, interpreter=interpreter, revision=revision,
        context=context, exclude=exclude, cache=cache, threads=threads,
    )  # fmt: skip
    announce(session, [function], evidence=True)
    if dry_run:
        rehearse(session, lambda stand_in: stand_in.summaries([function]))
        return
    (explanation,) = explanations(session, [function])
    if session.settings.format == "jsonl":
        print_json(explanation.to_json())
    else:
        print(render(explanation, Console(width=None if sys.stdout.isatty() else _PIPED_WIDTH)), flush=True)
    if html:
        save_page(html, [explanation], explanation.name)


def check_page(path: Path | None) -> None:
    if path:
        from codegloss.reports.page import check_destination

        check_destination(path)


def save_page(path: Path, explanations: Iterable[Explanation], title: str) -> None:
    from codegloss.reports.page import page

    path.write_bytes(page(explanations, title).encode())
    say(f"Wrote {path}.")
