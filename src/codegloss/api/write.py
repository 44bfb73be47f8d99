"""Write doc comments: plan every file, get the words from the model, then prove and save file by file."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Protocol

from codegloss.api.commenter import Described, OpenCommenter
from codegloss.comments.change import Change, Proposal, change_of
from codegloss.comments.jobs import FilePlan, Job, WriteOptions, plan_file
from codegloss.comments.projects import Projects
from codegloss.comments.prose import summary_of
from codegloss.comments.signature import gives_value
from codegloss.comments.wording import Wording, descriptions_of, summary_sentence
from codegloss.errors import FileError, OnError, fail
from codegloss.source.function import Function
from codegloss.source.reading import read_source
from codegloss.source.walk import source_files


class Reviewer(Protocol):
    stopped: bool  # wants to see no more

    def __call__(self, plan: FilePlan, proposal: Proposal) -> Proposal | None:
        """Accept, edit or (with None) skip a proposal."""


@dataclass
class Outcome:
    """What became of one file."""

    plan: FilePlan
    change: Change | None = None
    done: list[Proposal] = field(default_factory=list)
    held_back: list[Function] = field(default_factory=list)  # for low confidence


def plan_writing(
    paths: Sequence[str | Path], options: WriteOptions, exclude: Sequence[str] = (), on_error: OnError = fail
) -> list[FilePlan]:
    """Return the plans of the files in which there is something to do or to say. Needs no model."""
    projects, plans = Projects(paths, exclude), []
    for path in source_files(paths, exclude, on_error):
        try:
            plan = plan_file(read_source(path), projects.of(path), options)
        except FileError as error:
            on_error(error)
            continue
        if plan.jobs or plan.notes or plan.read_by_framework:
            plans.append(plan)
    return plans


def certain_to_change(plans: Sequence[FilePlan], options: WriteOptions) -> str | None:
    """Return the first file that will change whatever the model says."""
    takes_all = options.everything or options.min_confidence == 0
    jobs = (job for plan in plans for job in plan.jobs)
    return next((job.function.path for job in jobs if job.update or (takes_all and job.function.doc is None)), None)


def write(
    plans: Sequence[FilePlan],
    options: WriteOptions,
    open_model: OpenCommenter,
    *,
    save: bool = True,
    reviewer: Reviewer | None = None,
    advance: Callable[[], None] = lambda: None,
    on_error: OnError = fail,
) -> Iterator[Outcome]:
    """Carry out the plans, yielding each file as soon as it is done."""
    described = _described(plans, open_model)
    for plan in plans:
        outcome, accepted = Outcome(plan), []
        for job in plan.jobs:
            if reviewer and reviewer.stopped:
                break
            proposal = _proposal(plan, job, next(described) if job.needs_model else None, options)
            if proposal is None:
                outcome.held_back.append(job.function)
            elif reviewed := reviewer(plan, proposal) if reviewer else proposal:
                accepted.append(reviewed)
            advance()
        try:
            change = change_of(plan, accepted, options) if accepted else None
            if change and save:
                change.save()
        except FileError as error:
            on_error(error)
        else:
            if change and change.new != plan.source.raw:
                outcome.change, outcome.done = change, accepted
        yield outcome


def _described(plans: Sequence[FilePlan], open_model: OpenCommenter) -> Iterator[Described]:
    """Yield the model's words for each job that needs them, in order. The model opens on the first request."""
    yield from open_model().summaries(*questions(plans))


def questions(plans: Sequence[FilePlan]) -> tuple[list[Function], bool]:
    """Return the functions that the model must summarize, and whether it must describe their parts too."""
    jobs = [job for plan in plans for job in plan.jobs if job.needs_model]
    return [_as_declared(job.function) for job in jobs], any(job.items for job in jobs)


def _as_declared(function: Function) -> Function:
    """Have the model describe the result that a stub declares, though its body returns none."""
    return replace(function, returns=gives_value(function))


def _threshold(options: WriteOptions) -> float:
    from codegloss.summaries.confidence import DEFAULT_MIN_CONFIDENCE  # slow to import, and moot without a model

    return DEFAULT_MIN_CONFIDENCE if options.min_confidence is None else options.min_confidence


def _proposal(plan: FilePlan, job: Job, described: Described | None, options: WriteOptions) -> Proposal | None:
    function, texts = job.function, described.descriptions if described else {}
    if job.update or not described:
        existing = summary_of(function.doc or "", function.language)
        return Proposal(job, Wording("", descriptions_of(function, job.items, texts, existing)))
    if not options.everything and described.confidence < _threshold(options):
        return None
    summary = summary_sentence(function, described.summary, plan.conventions(options).mood)
    return Proposal(job, Wording(summary, descriptions_of(function, job.items, texts, summary)))
