"""ICSER's two stages, written once for every summarizer."""

from collections.abc import Callable, Sequence
from statistics import fmean
from typing import NamedTuple

from codegloss.source.excerpt import squeeze
from codegloss.storage import digest
from codegloss.summaries.attention import by_attention
from codegloss.summaries.context import Callee, Job
from codegloss.summaries.deletion import by_deletion
from codegloss.summaries.hints import calls_in_focus, focus_text
from codegloss.summaries.protocol import Evidence, Hints, Lookup, Sentence, Subject, Summarizer
from codegloss.summaries.sentences import finish

Interpreter = Callable[[Summarizer, Sequence[Sentence]], list[list[Evidence]]]
INTERPRETERS: dict[str, Interpreter | None] = {"attention": by_attention, "deletion": by_deletion, "none": None}


class Outcome(NamedTuple):
    draft: Sentence
    evidence: list[Evidence]
    hints: Hints | None  # None if the method stopped at the draft
    final: Sentence
    rejected: Sentence | None = None  # the revision, if the draft stands instead

    def settled(self, model: Summarizer) -> Outcome:
        """Keep the draft if the model was surer of it than of the revision, and trim what is kept."""
        before, after = self.draft.logprobs, self.final.logprobs
        if before and after and self.draft.text != self.final.text and fmean(before) > fmean(after):
            return self._replace(final=model.trimmed(self.draft), rejected=self.final)
        return self._replace(final=model.trimmed(self.final))


class TwoStages:
    def __init__(self, model: Summarizer, interpret: Interpreter | None, settle: bool = False) -> None:
        self.model, self.interpret, self.settle = model, interpret, settle
        self._drafts: dict[str, str] = {}  # so that a function is not drafted again for each of its callers

    def __call__(self, jobs: Sequence[Job]) -> list[Outcome]:
        """Draft each summary, find the code behind its words, and revise with that in focus."""
        drafts = self._draft([job.subject for job in jobs])
        if not self.interpret:
            return [Outcome(draft, [], None, draft) for draft in drafts]
        focuses = self.interpret(self.model, drafts)
        hints = self.hints(jobs, focuses)
        outcomes = map(Outcome, drafts, focuses, hints, self.model.revise(drafts, hints), strict=True)
        return [outcome.settled(self.model) if self.settle else outcome for outcome in outcomes]

    def hints(self, jobs: Sequence[Job], focuses: Sequence[Sequence[Evidence]]) -> list[Hints]:
        """Look up the calls in focus. A job without callees gets the paper's plain form: the focuses alone."""
        callees = list(map(calls_in_focus, jobs, focuses, strict=True))
        wanted = {subject_key(callee.subject): callee.subject for each in callees for callee in each if callee.subject}
        self._draft([subject for key, subject in wanted.items() if key not in self._drafts])
        return [
            Hints(
                focus_text(job.subject.code, evidence),
                tuple(map(self._lookup, each)),
                tuple(found.span for found in evidence),
            )
            for job, evidence, each in zip(jobs, focuses, callees, strict=True)
        ]

    def _draft(self, subjects: Sequence[Subject]) -> list[Sentence]:
        drafts = self.model.draft(subjects) if subjects else []
        self._drafts.update((subject_key(draft.subject), finish(draft.text, draft.complete)) for draft in drafts)
        return drafts

    def _lookup(self, callee: Callee) -> Lookup:
        return Lookup(callee.signature, self._drafts[subject_key(callee.subject)] if callee.subject else callee.comment)


def subject_key(subject: Subject) -> str:
    """Return a hash of what a model sees of a subject."""
    neighbours, *purposes = subject.context
    shown = [(near.name, near.summary, near.closeness) for near in neighbours]
    return digest(subject.function.language, subject.name, squeeze(subject.code), shown, purposes)
