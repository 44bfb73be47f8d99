"""Write doc comments: plan every file, get the words from the model, then prove and save file by file."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from codegloss.api.commenter import Described, OpenCommenter
from codegloss.comments.change import Change, Proposal, change_of
from codegloss.comments.jobs import FilePlan, Job, WriteOptions, plan_file
from codegloss.comments.projects import Projects
from codegloss.comments.prose import summary_of
from codegloss.comments.wording import Wording, descriptions_of, summary_sentence
from codegloss.errors import FileError, OnError, fail
from codegloss.source.function import Function
from codegloss.source.reading import read_source
from codegloss.source.walk import source_files

Review = Callable[[FilePlan, Proposal], Proposal | None]  # accepts, edits or (with None) skips


@dataclass
class Outcome:
    """What became of one file."""

    plan: FilePlan
    change: Change | None = None
    done: list[Job] = field(default_factory=list)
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


def certain_to_change(plans: Sequence[FilePlan], options: WriteOptions) -> bool:
    """Tell whether some file will change whatever the model says."""
    takes_all = options.everything or options.min_confidence <= 0
    return any(job.update or (takes_all and job.function.doc is None) for plan in plans for job in plan.jobs)


def write(
    plans: Sequence[FilePlan],
    options: WriteOptions,
    open_model: OpenCommenter,
    *,
    save: bool = True,
    review: Review = lambda _, proposal: proposal,
    on_error: OnError = fail,
) -> Iterator[Outcome]:
    """Carry out the plans, yielding each file as soon as it is done."""
    describe = _describer([job for plan in plans for job in plan.jobs], open_model)
    for plan in plans:
        outcome, accepted = Outcome(plan), []
        for job in plan.jobs:
            proposal = _proposal(plan, job, describe(job) if job.needs_model else None, options)
            if proposal is None:
                outcome.held_back.append(job.function)
            elif reviewed := review(plan, proposal):
                accepted.append(reviewed)
        try:
            change = change_of(plan, accepted, options) if accepted else None
            if change and save:
                change.save()
        except FileError as error:
            on_error(error)
        else:
            if change and change.new != plan.source.raw:
                outcome.change, outcome.done = change, [proposal.job for proposal in accepted]
        yield outcome


def _describer(jobs: Sequence[Job], open_model: OpenCommenter) -> Callable[[Job], Described]:
    """Serve the jobs, asked for in order, from two lazy streams: descriptions cost more than summaries alone."""
    model = cache(open_model)

    @cache
    def stream(sections: bool) -> Iterator[Described]:
        functions = [job.function for job in jobs if job.needs_model and bool(job.items) == sections]
        return iter(model().summaries(functions, sections=sections))

    return lambda job: next(stream(bool(job.items)))


def _proposal(plan: FilePlan, job: Job, described: Described | None, options: WriteOptions) -> Proposal | None:
    function, texts = job.function, described.descriptions if described else {}
    if job.update or not described:
        existing = summary_of(function.doc or "", function.language)
        return Proposal(job, Wording("", descriptions_of(function, job.items, texts, existing)))
    if described.confidence < options.min_confidence and not options.everything:
        return None
    summary = summary_sentence(function, described.summary, plan.conventions(options).mood)
    return Proposal(job, Wording(summary, descriptions_of(function, job.items, texts, summary)))
