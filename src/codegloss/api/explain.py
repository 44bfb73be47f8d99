"""A function's summary, with what each of its words rests on."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, Unpack

from codegloss.api.locate import locate
from codegloss.api.models import interpreter_for
from codegloss.api.records import Summary
from codegloss.api.session import Session
from codegloss.settings import Options, Settings
from codegloss.source.function import Function, Span
from codegloss.storage import Store, code_version, digest
from codegloss.summaries.context import Job, Project
from codegloss.summaries.evidence import Support, trace
from codegloss.summaries.method import subject_key
from codegloss.summaries.protocol import Summarizer
from codegloss.summaries.removals import Comment, comments_in
from codegloss.summaries.results import Result

_Supports = tuple[list[Support], list[Support]]  # of the draft, and of the summary


@dataclass(frozen=True, slots=True)
class Explanation(Summary):
    shown: str  # the function's code, with what the model did not see blanked
    comments: tuple[Comment, ...]  # from elsewhere in the project: all that the model was given
    draft_evidence: tuple[Support, ...]  # for each meaningful word; none without an interpreter
    summary_evidence: tuple[Support, ...]

    def to_json(self) -> dict[str, Any]:
        return Summary.to_json(self) | {
            "context": [comment._asdict() for comment in self.comments],
            "draft_evidence": list(map(self._support_json, self.draft_evidence)),
            "summary_evidence": list(map(self._support_json, self.summary_evidence)),
        }

    def _support_json(self, support: Support) -> dict[str, Any]:
        code, position = self.function.code, self.function.position
        return {
            "word": support.word,
            "basis": support.basis,
            "code": [{"text": code[a:b], "start": position(a), "end": position(b)} for a, b in support.spans],
            "context": list(map(self.comments.index, support.comments)),
        }


def explain(target: str | Path, *, summarizer: Summarizer | None = None, **options: Unpack[Options]) -> Explanation:
    """Explain the summary of the function at `FILE::NAME` or `FILE:LINE`."""
    function = locate(str(target))
    return next(explanations(explaining_session(function, summarizer, **options), [function]))


def explaining_session(function: Function, summarizer: Summarizer | None = None, **options: Unpack[Options]) -> Session:
    """An explanation needs an interpreter, so here a model without attention gets deletion unasked."""
    session = Session(Settings.load([function.path], **options), [function.path], summarizer)
    if session.settings.interpreter or session.model.has_attention:
        return session
    options["interpreter"] = "deletion"
    return Session(Settings.load(session.paths, **options), session.paths, session.model)


def explanations(
    session: Session, functions: Sequence[Function], project: Project | None = None
) -> Iterator[Explanation]:
    """Explain functions in order. The sentences are the ones that `summarize` gives."""
    explainer = _Explainer(session)
    for function in functions:
        job = session.job(function, project)
        result, (of_draft, of_summary) = explainer.recall(job) or explainer.work_out(job)
        summary = Summary.of(function, job.subject.context, result)
        yield Explanation(
            **{field.name: getattr(summary, field.name) for field in fields(Summary)},
            shown=job.subject.code,
            comments=tuple(comments_in(job.subject, result.lookups)),
            draft_evidence=tuple(of_draft),
            summary_evidence=tuple(of_summary),
        )


class _Explainer:
    def __init__(self, session: Session) -> None:
        self.model, self.interpreter = session.model, interpreter_for(session.model, session.settings)
        self.method = session.method()
        self.results = session.result_cache()
        self.store = Store("evidence")
        self.ready = False

    def work_out(self, job: Job) -> tuple[Result, _Supports]:
        if not self.ready:
            self.ready = bool(self.model.lanes(1))
        (outcome,) = self.method([job])
        result = Result.of(outcome, self.model.confidence_weights, {})
        supports = trace(self.model, outcome, self.interpreter == "deletion")
        if self.results:
            number = comments_in(job.subject, result.lookups).index
            plain = [[(*each[:3], list(map(number, each.comments))) for each in stage] for stage in supports]
            self.results.put(job, result)
            self.store.put(self._key(job, result), json.dumps(plain).encode())
        return result, supports

    def recall(self, job: Job) -> tuple[Result, _Supports] | None:
        result = self.results.get(job) if self.results else None
        if not result or not (stored := self.store.get(self._key(job, result))):
            return None
        comments = comments_in(job.subject, result.lookups)  # where each stands now, which is not in the key
        of_draft, of_summary = (
            [
                Support(word, basis, tuple(Span(*span) for span in spans), tuple(comments[n] for n in numbers))
                for word, basis, spans, numbers in stage
            ]
            for stage in json.loads(stored)
        )
        return result, (of_draft, of_summary)

    def _key(self, job: Job, result: Result) -> str:
        prompt = subject_key(job.subject), job.subject.function.code, result.lookups
        return digest(code_version(), self.model.identity, self.interpreter, prompt, result.draft, result.summary)
