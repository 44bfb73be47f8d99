"""The white-box interpreter: each meaningful word rests on the token of code that the model attended to most."""

import re
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from codegloss.runtime.shape import Matrix
from codegloss.source.function import Span
from codegloss.summaries.prompt import Prefix
from codegloss.summaries.protocol import Evidence, Sentence, Summarizer
from codegloss.summaries.sentences import meaningful_words

_SOURCE_TOKEN = re.compile(r"\w+")


def by_attention(model: Summarizer, drafts: Sequence[Sentence]) -> list[list[Evidence]]:
    evidence = []
    for draft in drafts:
        words: defaultdict[Span, list[str]] = defaultdict(list)
        for word, span in draft.attended.items():
            words[span].append(word)
        evidence.append([Evidence(tuple(words[span]), span) for span in sorted(words)])
    return evidence


def attention_to_code(
    code: str, prefix: Prefix, pieces: list[str], attention: Matrix
) -> tuple[list[str], list[Span], Matrix]:
    """Merge sub-words on both sides: return the meaningful words, the code's tokens, and [words, heads, tokens].

    `pieces` are the answer's tokens as text. A word's attention is that of the step that chose its first piece.
    """
    words = meaningful_words("".join(pieces))
    steps = np.searchsorted(np.cumsum([len(piece) for piece in pieces]), list(words.values()), side="right")
    shown = [match.span() for match in _SOURCE_TOKEN.finditer(prefix.code, 0, max(prefix.code_ends, default=0))]
    # Squeezing changes only white space, so the nth token of the prompt's code is the nth of the file's.
    spans = [Span(*match.span()) for match, _ in zip(_SOURCE_TOKEN.finditer(code), shown, strict=False)]
    edges = np.array(shown, int).reshape(-1, 2)
    first = np.searchsorted(prefix.code_ends, edges[:, 0], side="right") + prefix.code_start
    last = np.searchsorted(prefix.code_ends, edges[:, 1], side="left") + prefix.code_start
    running = attention[steps].cumsum(axis=-1)
    return list(words), spans, running[..., last] - running[..., first - 1]
