"""A function as the short text that the sentence encoder reads."""

import re
from typing import NamedTuple

from codegloss.source.function import Function
from codegloss.source.words import split_words

MOST_TOKENS = 128
_DOC_WORDS = 40
_CODE_CHARACTERS = 4000
_IDENTIFIER = re.compile(r"\w+")
_FILLER = "def self cls this public private protected static final void return new if else var Override"


class Passage(NamedTuple):
    name: str
    owner: str
    doc: str
    code: str

    @classmethod
    def of(cls, function: Function) -> Passage:
        """Keep each identifier once, as plain words: the encoder learnt English, and reads only so much."""
        seen = {*_FILLER.split(), function.short_name}
        identifiers = dict.fromkeys(_IDENTIFIER.findall(function.code[:_CODE_CHARACTERS]))
        code = split_words(" ".join(each for each in identifiers if each not in seen))[:MOST_TOKENS]
        doc = (function.doc or "").split(maxsplit=_DOC_WORDS)[:_DOC_WORDS]
        return cls(*map(" ".join, (split_words(function.short_name), split_words(function.owner), doc, code)))

    @property
    def text(self) -> str:
        return f"{self.name} ({self.owner}): {self.doc} | {self.code}"
