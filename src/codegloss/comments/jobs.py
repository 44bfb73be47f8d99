"""Decide, before any model runs, what `write` has to do in a file."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

from codegloss.comments.conventions import Conventions
from codegloss.comments.parse import parse_doc
from codegloss.comments.projects import Project
from codegloss.comments.proof import python_tree
from codegloss.comments.selection import needs_comment, read_by_framework
from codegloss.comments.signature import Item, items_of
from codegloss.comments.update import Update, plan_update
from codegloss.source.function import Function
from codegloss.source.parsing import functions_in
from codegloss.source.reading import Source


@dataclass(frozen=True, slots=True)
class WriteOptions:
    min_confidence: float | None = None  # None: the model's usual threshold
    everything: bool = False  # every function, whatever the confidence
    sections: bool = False
    style: str | None = None  # for Python; None follows the project
    update: bool = False
    prune: bool = False
    frameworks: bool = False  # also where a framework reads the docstring


class Job(NamedTuple):
    function: Function
    items: list[Item]  # to describe
    update: Update | None = None  # None: write a whole comment

    @property
    def needs_model(self) -> bool:
        return not self.update or bool(self.items)


@dataclass
class FilePlan:
    source: Source
    project: Project
    functions: list[Function]
    jobs: list[Job] = field(default_factory=list)
    notes: list[tuple[Function, str]] = field(default_factory=list)
    read_by_framework: list[Function] = field(default_factory=list)

    def conventions(self, options: WriteOptions) -> Conventions:
        learned = self.project.conventions(self.source.language)
        return replace(learned, style=options.style, types=True) if options.style else learned


def plan_file(source: Source, project: Project, options: WriteOptions) -> FilePlan:
    plan = FilePlan(source, project, functions_in(source))
    if source.language == "python":
        python_tree(source)  # refuses now a file whose edit we could not prove later
    project.hierarchy.learn(source.path, plan.functions)
    for function in plan.functions:
        if function.doc is None:
            wanted = options.everything or needs_comment(function, project.hierarchy)
            job = Job(function, items_of(function) if options.sections else []) if wanted else None
        else:
            job = _update_job(plan, function, options) if options.update else None
        if job and not options.frameworks and read_by_framework(function, source, project.hierarchy):
            plan.read_by_framework.append(function)
        elif job:
            plan.jobs.append(job)
    return plan


def _update_job(plan: FilePlan, function: Function, options: WriteOptions) -> Job | None:
    if plan.project.ledger.outdated(function):
        had_sections = bool(parse_doc(function.doc or "", function.language).entries)
        return Job(function, items_of(function) if options.sections or had_sections else [])
    update = plan_update(plan.source, function, options.sections, options.prune)
    if not update.possible:
        if update.has_changes:
            plan.notes.append((function, "left alone: cannot edit a comment laid out this way"))
        return None
    kept, update = ([], update) if options.prune else (update.extra, update._replace(extra=[]))
    for entry in kept:
        plan.notes.append(
            (function, f"kept the entry for `{entry.name}`, which is not a parameter (--prune removes it)")
        )
    return Job(function, update.added, update) if update.has_changes else None
