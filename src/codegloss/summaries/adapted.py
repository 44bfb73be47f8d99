"""The default summarizer: a small language model with our adapter, on any engine."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import replace

from codegloss.runtime.engine import Completion, Decoding, Engine, Head, Request
from codegloss.runtime.folders import Card
from codegloss.runtime.shape import Matrix
from codegloss.source.function import Span
from codegloss.summaries.attention import attention_to_code
from codegloss.summaries.prompt import Prompts
from codegloss.summaries.protocol import Hints, Part, Sentence, Subject, Summarizer
from codegloss.summaries.sentences import meaningful_words, unsure_clause


class AdaptedModel(Summarizer):
    has_attention = True

    def __init__(self, card: Card) -> None:
        self.card = card
        self.confidence_weights = card.confidence

    @property
    @abstractmethod
    def prompts(self) -> Prompts: ...

    @property
    @abstractmethod
    def engine(self) -> Engine: ...

    @property
    def decoding(self) -> Decoding:
        return self.prompts.decoding(self.card.full_stop_penalty)

    def draft(self, subjects: Sequence[Subject]) -> list[Sentence]:
        drafts = []
        for subject, (request, answer, words, spans, weights) in zip(
            subjects, self.attend(subjects, self.card.heads), strict=True
        ):
            strongest = weights.sum(axis=1).argmax(axis=-1) if spans else ()
            attended = {word: spans[token] for word, token in zip(words, strongest, strict=False)}
            drafts.append(self._sentence(subject, request, answer, attended))
        return drafts

    def attend(
        self, subjects: Sequence[Subject], heads: Sequence[Head]
    ) -> Iterator[tuple[Request, Completion, list[str], list[Span], Matrix]]:
        """Draft, and give each head's attention from each meaningful word to each token of code."""
        prefixes = [self.prompts.prefix(subject) for subject in subjects]
        requests = [
            Request(prefix.tokens + self.prompts.draft_cue(subject), heads=heads or [(0, 0)])
            for subject, prefix in zip(subjects, prefixes, strict=True)
        ]
        for subject, prefix, request, answer in zip(
            subjects, prefixes, requests, self.engine.complete(requests), strict=True
        ):
            assert answer.attention is not None
            pieces = self.prompts.pieces(answer.tokens)
            yield request, answer, *attention_to_code(subject.code, prefix, pieces, answer.attention)

    def revise(self, drafts: Sequence[Sentence], hints: Sequence[Hints]) -> list[Sentence]:
        requests = [
            self._request(draft.subject, self.prompts.revision_cue(draft.subject, hint))._replace(guess=draft.tokens)
            for draft, hint in zip(drafts, hints, strict=True)
        ]
        return self._answers([draft.subject for draft in drafts], requests)

    def trimmed(self, sentence: Sentence) -> Sentence:
        pieces = self.prompts.pieces(list(sentence.tokens))
        if (at := unsure_clause(pieces, sentence.logprobs)) is None:
            return sentence
        text = "".join(pieces[: at + 1]).strip().removesuffix(",") + "."
        return replace(sentence, text=text, logprobs=sentence.logprobs[:at], tokens=sentence.tokens[:at], complete=True)

    def redraft(self, draft: Sentence, mutants: Sequence[Subject]) -> list[str]:
        wanted = meaningful_words(draft.text).keys()

        def enough(tokens: Sequence[int]) -> bool:
            whole_words = self.prompts.text(list(tokens)).rpartition(" ")[0]
            return wanted <= meaningful_words(whole_words).keys()

        requests = [
            self._request(mutant, self.prompts.draft_cue(mutant))._replace(guess=draft.tokens, enough=enough)
            for mutant in mutants
        ]
        return [sentence.text for sentence in self._answers(mutants, requests)]

    def describe(self, parts: Sequence[tuple[Subject, Part]]) -> list[Sentence]:
        requests = [self._request(subject, self.prompts.part_cue(part)) for subject, part in parts]
        return self._answers([subject for subject, _ in parts], requests)

    def likelihoods(self, pairs: Sequence[tuple[Subject, str]]) -> list[Sequence[float]]:
        requests = [
            self._request(subject, self.prompts.draft_cue(subject))._replace(
                guess=self.prompts.answer(text), forced=True
            )
            for subject, text in pairs
        ]
        return [answer.logprobs for answer in self.engine.complete(requests)]

    def _request(self, subject: Subject, cue: list[int]) -> Request:
        return Request(self.prompts.prefix(subject).tokens + cue)

    def _answers(self, subjects: Sequence[Subject], requests: Sequence[Request]) -> list[Sentence]:
        answers = self.engine.complete(requests) if requests else []
        return [self._sentence(*each, {}) for each in zip(subjects, requests, answers, strict=True)]

    def _sentence(self, subject: Subject, request: Request, answer: Completion, attended: dict[str, Span]) -> Sentence:
        complete = answer.tokens[-1] == self.decoding.stop
        text = self.prompts.text(answer.tokens).strip()
        return Sentence(subject, text, answer.logprobs, complete, len(request.prompt), answer.tokens, attended)
