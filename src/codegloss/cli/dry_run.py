"""`--dry-run`: print what a server would be sent."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Annotated

from typer import Option

from codegloss.cli.output import print_json, say

if TYPE_CHECKING:
    from codegloss.api.session import Session

DryRun = Annotated[bool, Option("--dry-run", help="With --model URL: print each request, and send nothing.")]


def rehearse(session: Session, work: Callable[[Session], Iterable[object]]) -> None:
    from codegloss.api.traffic import dry_session

    list(work(dry_session(session, print_json)))
    say("Nothing was sent.")
    if session.settings.interpreter == "deletion":
        say("Revisions and evidence depend on the replies, so their requests are not shown. They repeat the same code,")
        say("and add the signatures and summaries, or else the code, of up to two functions that each one calls.")
