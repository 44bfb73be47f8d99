"""What the predictors read of a function: the words of its names and constants, and never a comment."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from codegloss.retrieval.terms import module_of
from codegloss.source.function import Function
from codegloss.topic_model.arrays import Sparse, unit_rows
from codegloss.topic_model.vocabulary import Vocabulary, stems

_STRING = r'"""(?:\\.|[^\\])*?"""|"(?:\\.|[^\\"\n])*"|' + r"'''(?:\\.|[^\\])*?'''|'(?:\\.|[^\\'\n])*'"
_STRING_OR_COMMENT = {
    "python": re.compile(rf"({_STRING})|#[^\n]*", re.DOTALL),
    "java": re.compile(rf"({_STRING})|//[^\n]*|/\*.*?(?:\*/|\Z)", re.DOTALL),
}
_IDENTIFIER = re.compile(r"\w+")
_MOST_IDENTIFIERS = 150


class Words(NamedTuple):
    """Stems, by where they stand."""

    name: Sequence[str]
    signature: Sequence[str]
    body: Sequence[str]
    home: Sequence[str]  # the class, its bases and the module


def words_of(function: Function) -> Words:
    signature, code = (
        _STRING_OR_COMMENT[function.language].sub(r"\1 ", text)
        for text in (function.code[: function.body_start], function.code)
    )
    module = module_of(function.path).partition(".")[0]  # a compiled file adds its interpreter: `io.cpython-311`
    home = " ".join([function.owner, *function.bases, module])
    name = function.owner if function.short_name in ("__init__", "__new__") else function.short_name
    return Words(_stems_in(name), _stems_in(signature), _stems_in(code), _stems_in(home))


def marked(words: Sequence[Words], vocabulary: Vocabulary) -> list[Sparse]:
    """Return a matrix of functions by stems for each field, with rows of length 1."""
    return [unit_rows(vocabulary.matrix([each[field] for each in words]), 2) for field in range(len(Words._fields))]


def _stems_in(text: str) -> list[str]:
    identifiers = list(dict.fromkeys(_IDENTIFIER.findall(text)))[:_MOST_IDENTIFIERS]
    return list(chain.from_iterable(map(_stems_of, identifiers)))


_stems_of = lru_cache(1 << 17)(stems)
