"""Turn a project's pairs into training examples, with context that is full, weak, misleading or missing."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from codegloss.retrieval.index import Index
from codegloss.summaries.confidence import COPY, overlap, stems
from codegloss.summaries.context import Job, Project
from codegloss.summaries.prompt import Prompts
from codegloss.summaries.protocol import Hints, Subject
from codegloss.training.pairs import Pair

CONTEXTS = {"full": 42, "missing": 33, "weak": 12, "differing": 11, "unrelated": 2}  # percent of examples
NAME_ONLY_SHARE = 0.5  # kept of the summaries that only reword the name
_MOST_DESCRIPTIONS = 3


class Example(NamedTuple):
    """A prefix and its tasks in one sequence. Each task sees the prefix and itself, as it will in use."""

    tokens: bytes  # uint16
    roles: bytes  # for each token, twice its task's number (the prefix is 0), plus 1 in an answer

    @classmethod
    def of(cls, prefix: list[int], tasks: Sequence[tuple[list[int], list[int]]]) -> Example:
        tokens, roles = list(prefix), [0] * len(prefix)
        for number, (cue, answer) in enumerate(tasks, 1):
            tokens += cue + answer
            roles += [2 * number] * len(cue) + [2 * number + 1] * len(answer)
        return cls(np.array(tokens, np.uint16).tobytes(), bytes(roles))


@dataclass(frozen=True)
class Lesson:
    """A function with its context, and what the author wrote."""

    job: Job
    summary: str
    descriptions: Sequence[tuple[str, str, str]] = ()

    def example(self, prompts: Prompts, hints: Hints | None = None) -> Example:
        subject, answer = self.job.subject, prompts.answer(self.summary)
        tasks = [(prompts.draft_cue(subject), answer)]
        if hints:  # with and without the lookups, so that the paper's plain form stays usable
            tasks += [
                (prompts.revision_cue(subject, each), answer)
                for each in dict.fromkeys([hints._replace(lookups=()), hints])
            ]
        tasks += [(prompts.part_cue((kind, name)), prompts.answer(text)) for kind, name, text in self.descriptions]
        return Example.of(prompts.prefix(subject).tokens, tasks)


class Curriculum:
    """One project, seen with all, few or none of its comments."""

    def __init__(self, pairs: Sequence[Pair], seed: int) -> None:
        self.pairs, self.random = pairs, random.Random(f"{seed} {pairs[0].function.path}")
        index = Index.of([pair.function for pair in pairs])
        few = np.array([self.random.random() < 0.1 for _ in pairs])
        self.full = Project(index)
        self.weak = Project(index.with_documented(few))
        self.bare = Project(index.with_documented(np.zeros(len(pairs), bool)))

    def targets(self, share: float, labelled_share: float = 0) -> Iterator[Pair]:
        for pair in self.pairs:
            if not pair.function.doc:
                if self.random.random() < labelled_share:
                    yield pair
            elif pair.summary and (draw := self.random.random()) < share:
                says_more = stems(pair.summary) - stems(pair.function.name)
                if says_more or draw < share * NAME_ONLY_SHARE:
                    yield pair

    def lesson(self, pair: Pair, with_callees: bool) -> Lesson:
        (mode,) = self.random.choices(list(CONTEXTS), list(CONTEXTS.values()))
        project = {"missing": self.bare, "weak": self.weak}.get(mode, self.full)
        job = project.job(pair.function) if with_callees else Job(project.subject(pair.function))
        described = pair.descriptions if self.random.random() < 0.6 else []
        chosen = self.random.sample(described, min(len(described), _MOST_DESCRIPTIONS))
        return Lesson(job._replace(subject=self._varied(job.subject, pair, mode)), pair.summary, chosen)

    def _varied(self, subject: Subject, pair: Pair, mode: str) -> Subject:
        context = subject.context
        if mode == "unrelated":
            context = context._replace(
                neighbours=self.full.subject(self.random.choice(self.pairs).function).context.neighbours
            )
        if mode in ("differing", "unrelated"):  # only neighbours that must not be copied
            differing = tuple(near for near in context.neighbours if overlap(near.summary, pair.summary) < COPY)
            context = context._replace(neighbours=differing)
        if self.random.random() < (0.7 if mode == "missing" else 0.35):
            context = context._replace(class_purpose="", module_purpose="")
        return replace(subject, context=context)
