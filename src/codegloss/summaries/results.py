"""What is kept of the method's work on one function, and the cache that keeps it."""

import json
import re
from bisect import bisect_left
from collections.abc import Mapping
from typing import NamedTuple

from codegloss.source.function import Span
from codegloss.storage import Store, code_version, digest
from codegloss.summaries.confidence import confidence
from codegloss.summaries.context import Job
from codegloss.summaries.method import Outcome, subject_key
from codegloss.summaries.protocol import Evidence, Lookup, Part
from codegloss.summaries.sentences import finish, meaningful_words


class Result(NamedTuple):
    summary: str
    draft: str
    confidence: float
    evidence: list[Evidence]
    lookups: list[Lookup]
    descriptions: dict[Part, str]
    prompt_tokens: int
    draft_tokens: int

    @classmethod
    def of(cls, outcome: Outcome, weights: Mapping[str, float], descriptions: dict[Part, str]) -> Result:
        draft = finish(outcome.draft.text, outcome.draft.complete)
        kept = meaningful_words(draft)
        evidence = (Evidence(tuple(word for word in words if word in kept), span) for words, span in outcome.evidence)
        return cls(
            finish(outcome.final.text, outcome.final.complete) or draft,
            draft,
            round(confidence(outcome, weights), 3),
            [each for each in evidence if each.words],
            list(outcome.hints.lookups if outcome.hints else ()),
            descriptions,
            outcome.draft.prompt_tokens,
            len(outcome.draft.tokens),
        )


class ResultCache:
    """Results by content, model and settings. A function that only moved or was reformatted is still found."""

    def __init__(self, *settings: object) -> None:
        self._store, self._settings = Store("summaries"), digest(code_version(), settings)

    def get(self, job: Job) -> Result | None:
        if not (stored := self._store.get(self._key(job))):
            return None
        summary, draft, chance, evidence, lookups, descriptions, *counts = json.loads(stored)
        places = _visible_offsets(job)
        return Result(
            summary,
            draft,
            chance,
            [Evidence(tuple(words), Span(places[first], places[last] + 1)) for words, first, last in evidence],
            [Lookup(*lookup) for lookup in lookups],
            {(kind, name): text for kind, name, text in descriptions},
            *counts,
        )

    def put(self, job: Job, result: Result) -> None:
        places = _visible_offsets(job)
        evidence = [
            (words, bisect_left(places, start), bisect_left(places, end) - 1) for words, (start, end) in result.evidence
        ]
        descriptions = [(*part, text) for part, text in result.descriptions.items()]
        self._store.put(
            self._key(job), json.dumps([*result[:3], evidence, result.lookups, descriptions, *result[6:]]).encode()
        )

    def _key(self, job: Job) -> str:
        callees = [
            (each.call.name, each.signature, each.comment, each.subject and subject_key(each.subject))
            for each in job.callees
        ]
        function = job.subject.function
        return digest(
            self._settings, subject_key(job.subject), function.code.split(), function.described_parts(), callees
        )


def _visible_offsets(job: Job) -> list[int]:
    """Spans are stored by counting only the characters that are not white space."""
    return [match.start() for match in re.finditer(r"\S", job.subject.function.code)]
