"""What each word of a summary rests on: the code, the name, a comment from the project, or nothing.

An interpreter can only point at code, wherever a word came from. So its focuses are treated as claims here, and are
tested by taking things out of the prompt and seeing which words go with them.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

from codegloss.source.function import Span
from codegloss.source.words import content_words, stem
from codegloss.summaries.deletion import NeedsValidSyntax, innermost, mutants, with_placeholders
from codegloss.summaries.method import Outcome
from codegloss.summaries.protocol import Evidence, Sentence, Subject, Summarizer
from codegloss.summaries.removals import Comment, Removal, comments_in, name_spans
from codegloss.summaries.sentences import finish, meaningful_words

MOST_SPANS = 3  # for one word; a word that every deletion disturbs would otherwise light up the whole function
_SHORTEST_ABBREVIATION = 4  # `init` stands for "initialize", but `def` not for "default"

Basis = Literal["code", "name", "neighbour", "nothing"]
Spans = tuple[Span, ...]


class Support(NamedTuple):
    """What one meaningful word rests on."""

    word: str  # lower case
    basis: Basis
    spans: Spans = ()  # in the function's code; for the basis "name", where the name stands
    comments: tuple[Comment, ...] = ()


def trace(model: Summarizer, outcome: Outcome, by_deletion: bool) -> tuple[list[Support], list[Support]]:
    """Find what the words of the draft and of the final sentence rest on."""
    draft, focuses, hints, final, rejected = outcome
    subject = draft.subject
    if hints is None:
        return [], []

    def without(removal: Removal) -> Subject:
        if isinstance(model, NeedsValidSyntax):
            return removal._replace(code=()).from_subject(with_placeholders(subject, removal.code))
        return removal.from_subject(subject)

    def redraft(removals: Sequence[Removal]) -> list[str]:
        return model.redraft(draft, list(map(without, removals)))

    def revise(removals: Sequence[Removal]) -> list[str]:
        likely = [replace(final, subject=without(removal)) for removal in removals]
        told = [removal.from_hints(hints, subject, focuses) for removal in removals]
        return [sentence.text for sentence in model.revise(likely, told)]

    stages = [_Stage(draft, comments_in(subject), focuses, by_deletion, redraft)]
    shown = finish(final.text, final.complete)
    if shown and not rejected:  # otherwise the draft is the final sentence
        stages.append(_Stage(final, comments_in(subject, hints.lookups), focuses, by_deletion, revise))
    # The stages take turns, so that the second finds the first's prompts in the model's cache.
    for stage in stages:
        stage.try_out([stage.no_name, stage.no_context, stage.code_alone])
    supports = [stage.supports() for stage in stages]
    kept = meaningful_words(shown)  # a draft that stands may have been trimmed
    return supports[0], [support for support in supports[-1] if not shown or support.word in kept]


class _Stage:
    """One sentence, and what the model says instead when something is missing from its prompt."""

    def __init__(
        self,
        sentence: Sentence,
        comments: list[Comment],
        focuses: Sequence[Evidence],
        by_deletion: bool,
        rerun: Callable[[Sequence[Removal]], list[str]],
    ) -> None:
        self.subject, self.comments, self.focuses = sentence.subject, comments, focuses
        self.by_deletion, self.rerun = by_deletion, rerun
        self.words = list(meaningful_words(finish(sentence.text, sentence.complete)))
        self.no_name, self.no_context = Removal(name=True), Removal(comments=frozenset(comments))
        self.code_alone = self.no_context._replace(name=True)
        self.name = name_spans(self.subject.function)
        self._said = {Removal(): _stems(self.words)}
        self._untried: list[Removal] = []

    def try_out(self, removals: Iterable[Removal]) -> None:
        if self.words and (new := [removal for removal in dict.fromkeys(removals) if removal not in self._said]):
            self._said.update(zip(new, (_stems(meaningful_words(text)) for text in self.rerun(new)), strict=True))

    def supports(self) -> list[Support]:
        """Judge every word, trying out in one batch the removals that the judgements turn out to need."""
        while True:
            self._untried = []
            supports = list(map(self._support, self.words))
            if not self._untried:
                return supports
            self.try_out(self._untried)

    def _lost(self, word: str, removal: Removal) -> bool:
        if removal not in self._said:
            self._untried.append(removal)
            return False
        return stem(word) not in self._said[removal]  # "Returns" for "Return" is no loss

    def _support(self, word: str) -> Support:
        in_name = _holds(self.subject.name, word)
        in_comments = [comment for comment in self.comments if _holds(f"{comment.name} {comment.text}", word)]
        needs_name, needs_context = self._lost(word, self.no_name), self._lost(word, self.no_context)
        needs_more_than_code = self._lost(word, self.code_alone)

        # The word stands outside the code, and goes when that place goes.
        if (in_name and needs_name) or (in_comments and needs_context):
            decisive = self._decisive(word, in_comments) if len(in_comments) > 1 and needs_context else []
            return self._outside(word, in_name and needs_name, decisive or in_comments * needs_context)
        if needs_more_than_code and (in_name or in_comments):
            return self._outside(word, in_name, in_comments)

        # It stands in the code.
        if (spans := self._spelling(word)) and (not needs_more_than_code or self._lost(word, Removal(code=spans))):
            return Support(word, "code", self._in_focus(word, spans) or spans[:MOST_SPANS])

        # It is a paraphrase, so only a removal can tell of what. One that many removals disturb has no one source.
        if needs_name and not needs_context:
            return self._outside(word, True, [])
        if needs_context and not needs_name and len(decisive := self._decisive(word, self.comments)) == 1:
            return self._outside(word, False, decisive)
        if not (needs_name or needs_context):
            confirmed = [claim for claim in self._claims(word) if self._lost(word, Removal(code=claim))]
            if spans := innermost([span for claim in confirmed for span in claim]):
                return Support(word, "code", spans[:MOST_SPANS])
        return self._outside(word, in_name, in_comments)

    def _outside(self, word: str, name: bool, comments: Sequence[Comment]) -> Support:
        if name:
            return Support(word, "name", self.name, tuple(comments))
        return Support(word, "neighbour" if comments else "nothing", (), tuple(comments))

    def _decisive(self, word: str, comments: Sequence[Comment]) -> list[Comment]:
        return [comment for comment in comments if self._lost(word, Removal(comments=frozenset([comment])))]

    def _spelling(self, word: str) -> Spans:
        """Return the tokens of code that spell the word, other than the function's name."""
        return self._tokens(lambda token: _holds(token, word))

    def _in_focus(self, word: str, spans: Spans) -> Spans:
        return tuple(focus.span for focus in self.focuses if word in focus.words and focus.span in spans)[:MOST_SPANS]

    def _claims(self, word: str) -> list[Spans]:
        """Return the pieces of code that the interpreter would credit. It has seen only the draft's words."""
        own = [focus.span for focus in self.focuses if word in focus.words]
        if self.by_deletion:
            return [(span,) for span in innermost(own) or mutants(self.subject) if span not in self.name]
        # Attention picks one token, but its twins elsewhere in the code would stand in for it.
        texts = dict.fromkeys(self.subject.code[slice(*span)] for span in own or [each.span for each in self.focuses])
        return [spans for text in texts if (spans := self._tokens(text.__eq__))]

    def _tokens(self, wanted: Callable[[str], bool]) -> Spans:
        spans = (Span(*token.span()) for token in re.finditer(r"\w+", self.subject.code) if wanted(token[0]))
        return tuple(span for span in spans if span not in self.name)


def _stems(words: Iterable[str]) -> set[str]:
    return set(map(stem, words))


def _holds(text: str, word: str) -> bool:
    """Tell whether a text has every part of a word, in any inflection or cut short."""
    held = content_words(text)
    beginnings = tuple(each for each in held if len(each) >= _SHORTEST_ABBREVIATION)
    if word in re.findall(r"\w+", text.lower()):  # an identifier quoted whole, whose capitals `word` has lost
        return True
    parts = content_words(word)
    return bool(parts) and all(stem(part) in _stems(held) or part.startswith(beginnings) for part in parts)
