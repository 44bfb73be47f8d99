"""What a run will send to a server, told before anything is sent."""

import logging
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from codegloss.api.models import interpreter_for
from codegloss.api.session import Session
from codegloss.errors import CodeglossError
from codegloss.settings import is_address
from codegloss.source.excerpt import squeeze
from codegloss.source.function import Function
from codegloss.summaries.context import Job
from codegloss.summaries.deletion import mutants
from codegloss.summaries.hints import MOST_LOOKUPS

if TYPE_CHECKING:
    from codegloss.runtime.endpoint import Endpoint

log = logging.getLogger(__name__)


def announce(
    session: Session,
    functions: Sequence[Function],
    sections: bool = False,
    evidence: bool = False,
    jobs: Iterable[Job] | None = None,
) -> None:
    """If the model is a server, say which one, and how many requests the work will take at most."""
    if not (functions and (endpoint := _endpoint(session))):
        return
    count = sum(1 + sections * len(function.described_parts()) for function in functions)
    if deleting := interpreter_for(session.model, session.settings) == "deletion":
        count += sum(map(_after_the_draft, jobs or map(session.job, functions)))
    more = "; the evidence takes about as many again" * (evidence and deleting)
    log.info(f"Requests to {endpoint.name}: at most {count:,} for the summaries{more}.")


def dry_session(session: Session, show: Callable[[dict[str, Any]], None]) -> Session:
    """Return a session that shows each request instead of sending it, and keeps nothing."""
    from codegloss.summaries.remote import DryRun

    if not (endpoint := _endpoint(session)):
        raise CodeglossError(
            "--dry-run is for --model URL; a local model sends nothing. To preview `write`, use --diff"
        )
    return Session(replace(session.settings, cache=False), session.paths, DryRun(endpoint, show))


def _endpoint(session: Session) -> Endpoint | None:
    if not is_address(session.settings.model):
        return None  # without importing the HTTP client
    from codegloss.summaries.remote import RemoteModel

    return session.model.endpoint if isinstance(session.model, RemoteModel) else None


def _after_the_draft(job: Job) -> int:
    distinct_mutants = len({squeeze(mutant.code) for mutant in mutants(job.subject).values()})
    callee_drafts = min(MOST_LOOKUPS, sum(callee.subject is not None for callee in job.callees))
    return distinct_mutants + callee_drafts + 1
