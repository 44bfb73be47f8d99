"""A summarizer whose reasons are known, so that a test can tell true evidence from false."""

import re

from codegloss.source.function import Span
from codegloss.summaries.protocol import Sentence, Summarizer
from codegloss.summaries.sentences import meaningful_words


class Puppet(Summarizer):
    """Says each word of `rules` whose pattern is in its prompt. Its attention is on `attends`, right or not."""

    has_attention = True

    def __init__(self, rules, attends=None):
        self.rules, self.attends, self.identity, self.calls = rules, attends or {}, repr(rules), 0

    def draft(self, subjects):
        return [self._say(subject, "") for subject in subjects]

    def revise(self, drafts, hints):
        return [self._say(draft.subject, f"REVISION {hint}") for draft, hint in zip(drafts, hints, strict=True)]

    def _say(self, subject, hints):
        self.calls += 1
        neighbours, *purposes = subject.context
        prompt = f"{subject.name} {subject.code} {[near[:2] for near in neighbours]} {purposes} {hints}"
        text = " ".join(word for word, pattern in self.rules.items() if re.search(pattern, prompt))
        found = {word: re.search(self.attends.get(word, r"\w+"), subject.code) for word in meaningful_words(text)}
        attended = {word: Span(*match.span()) for word, match in found.items() if match}
        return Sentence(subject, text, [-0.2], attended=attended)
