"""A proven change to one file, ready to be shown or saved."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from codegloss.comments.edits import Edit, apply_edits
from codegloss.comments.jobs import FilePlan, Job, WriteOptions
from codegloss.comments.ledger import Ledger
from codegloss.comments.patch import unified_patch
from codegloss.comments.place import comment_edit
from codegloss.comments.proof import prove_same_program
from codegloss.comments.replace import refuse_unreplaceable, replace_file
from codegloss.comments.update import update_edit
from codegloss.comments.wording import Wording
from codegloss.errors import FileError
from codegloss.source.function import Function
from codegloss.source.parsing import functions_in
from codegloss.source.reading import Source, decode_source


class Proposal(NamedTuple):
    """The words for one job."""

    job: Job
    wording: Wording
    edited: bool = False  # by a person, whose comment it then is

    @property
    def account(self) -> str:
        """Say in a line what changes."""
        update = self.job.update
        if not update:
            return self.wording.summary
        renamed = [f"renamed `{entry.name}` to `{item.name}`" for entry, item in update.renamed]
        added = [f"added `{item.name or item.kind}`" for item in update.added]
        return ", ".join(renamed + added + [f"removed `{entry.name}`" for entry in update.extra])


@dataclass(frozen=True, slots=True)
class Change:
    source: Source
    new: bytes
    ledger: Ledger
    ours: list[Function]  # as they are after the change
    replaced: list[Function]  # as they were before it
    lines: dict[int, int]  # each function's new line, by its old offset

    def patch(self) -> bytes:
        """Name the file from the current folder or, if it lies outside that, from its project's root."""
        path = Path(self.source.path).resolve()
        bases = (Path.cwd(), self.ledger.root or path.parent)
        name = next(path.relative_to(base) for base in bases if path.is_relative_to(base))
        return unified_patch(name.as_posix(), self.source.raw, self.new)

    def save(self) -> None:
        """Record our comments first: a record without its comment is harmless, and the reverse is not."""
        path = Path(self.source.path)
        refuse_unreplaceable(path)
        if self.ours:
            self.ledger.record(self.ours)
        if self.new != self.source.raw:
            replace_file(path, self.new, self.source.raw)
        if self.replaced:
            self.ledger.record(self.ours, self.replaced)


def edit_of(plan: FilePlan, proposal: Proposal, options: WriteOptions) -> Edit:
    job, wording, conventions = proposal.job, proposal.wording, plan.conventions(options)
    if job.update:
        return update_edit(plan.source, job.function, job.update, wording.descriptions, conventions)
    return comment_edit(plan.source, job.function, wording, conventions)


def change_of(plan: FilePlan, proposals: Sequence[Proposal], options: WriteOptions) -> Change:
    """Make the edits in memory, and prove that only the intended comments changed."""
    source, ledger = plan.source, plan.project.ledger
    raw = apply_edits(source, (edit_of(plan, proposal, options) for proposal in proposals))
    new = decode_source(raw, source.path, source.language)
    prove_same_program(source, new)
    by_offset = {proposal.job.function.offset: proposal for proposal in proposals}
    after = functions_in(new)
    if len(after) != len(plan.functions):
        raise FileError(source.path, "left as it was, because the edited file would not read back the same")
    ours, replaced = [], []
    for was, now in zip(plan.functions, after, strict=True):
        proposal = by_offset.get(was.offset)
        if now.doc is None if proposal else now.doc != was.doc:
            raise FileError(source.path, f"left as it was, because the comment of {was.name} would be misplaced")
        if proposal and ledger.wrote(was):
            replaced.append(was)
        if proposal and not proposal.edited and (not proposal.job.update or ledger.wrote(was)):
            ours.append(now)
    lines = {was.offset: now.line for was, now in zip(plan.functions, after, strict=True)}
    return Change(source, raw, ledger, ours, replaced, lines)
