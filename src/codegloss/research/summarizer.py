"""A network of either stage as a summarizer."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate

import torch

from codegloss.research.beam import Hypothesis, beam_search
from codegloss.research.network import Input, Network
from codegloss.research.tree import tree_of
from codegloss.settings import InterpreterName
from codegloss.summaries.protocol import Hints, Sentence, Subject, Summarizer
from codegloss.summaries.sentences import meaningful_words

CODE_BUDGET = 1000  # above every cap, so that the networks cut long code their own way
_TOKENS_PER_BATCH = 200_000 if torch.cuda.is_available() else 8000


class ResearchModel(Summarizer):
    has_attention = True
    reads_context = False
    code_budget = CODE_BUDGET
    batch_size = 128

    def __init__(
        self,
        drafter: Network,
        reviser: Network | None = None,
        interpreter: InterpreterName = "attention",
        identity: str = "",
    ) -> None:
        """`interpreter` gave the focuses that the reviser learnt from."""
        self.drafter, self.reviser = drafter.eval(), reviser and reviser.eval()
        self.usual_interpreter, self.identity = interpreter, identity

    def draft(self, subjects: Sequence[Subject]) -> list[Sentence]:
        return _sentences(self.drafter, subjects, [self.drafter.read(tree_of(subject)) for subject in subjects])

    def revise(self, drafts: Sequence[Sentence], hints: Sequence[Hints]) -> list[Sentence]:
        if not self.reviser:
            return list(drafts)
        subjects = [draft.subject for draft in drafts]
        inputs = [
            self.reviser.read(tree_of(subject), hint.spans) for subject, hint in zip(subjects, hints, strict=True)
        ]
        return _sentences(self.reviser, subjects, inputs)

    def redraft(self, draft: Sentence, mutants: Sequence[Subject]) -> list[str]:
        return self.redraft_each([draft], [mutants])[0]

    def redraft_each(self, drafts: Sequence[Sentence], mutants: Sequence[Sequence[Subject]]) -> list[list[str]]:
        """A deletion beyond the cap changes nothing that the network reads."""
        texts = {self._read(draft.subject): draft.text for draft in drafts}
        inputs = [list(map(self._read, each)) for each in mutants]
        new = {
            source: draft.subject
            for draft, sources in zip(drafts, inputs, strict=True)
            for source in sources
            if source not in texts
        }
        sentences = _sentences(self.drafter, list(new.values()), list(new))
        texts |= {source: sentence.text for source, sentence in zip(new, sentences, strict=True)}
        return [[texts[source] for source in sources] for sources in inputs]

    def _read(self, subject: Subject) -> Input:
        return self.drafter.read(tree_of(subject))._replace(spans=())


def _sentences(network: Network, subjects: Sequence[Subject], inputs: Sequence[Input]) -> list[Sentence]:
    order, beam = sorted(range(len(inputs)), key=lambda row: -len(inputs[row].streams[0])), network.sizes.beam
    found: dict[int, Hypothesis] = {}
    while order:
        size = 1 + _TOKENS_PER_BATCH // (beam * (len(inputs[order[0]].streams[0]) + 16))
        rows, order = order[:size], order[size:]
        found.update(zip(rows, beam_search(network, [inputs[row] for row in rows], beam), strict=True))
    return [_sentence(network, subject, inputs[row], found[row]) for row, subject in enumerate(subjects)]


def _sentence(network: Network, subject: Subject, source: Input, found: Hypothesis) -> Sentence:
    complete = found.tokens[-1] == network.end
    pieces = network.pieces(found.tokens[: len(found.tokens) - complete], source)
    text, ends = "".join(pieces), list(accumulate(map(len, pieces)))
    words = meaningful_words(text) if source.spans else {}
    attended = {word: source.spans[found.looks[bisect_right(ends, start)]] for word, start in words.items()}
    return Sentence(subject, text.strip(), found.logprobs, complete, len(source.streams[0]), found.tokens, attended)
