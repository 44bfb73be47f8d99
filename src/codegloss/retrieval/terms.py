"""A function as a bag of hashed terms. The low bits of a term say which field it belongs to."""

from collections.abc import Iterable
from enum import IntEnum
from functools import lru_cache
from pathlib import PurePath
from zlib import crc32

import numpy as np

from codegloss.retrieval.postings import Terms
from codegloss.source.function import Function
from codegloss.source.words import split_words

FIELD_MASK = 7
_MOST_WORDS = 400


class Field(IntEnum):
    WORDS = 0
    WORD_PAIRS = 1
    NAME_WORDS = 2
    NAME = 3
    OWNER_WORDS = 4
    OWNER = 5
    SIGNATURE_WORDS = 6
    ADDRESS = 7  # for resolving calls; it plays no part in similarity


def terms_of(function: Function) -> Terms:
    words = hashes(split_words(function.code)[:_MOST_WORDS])
    name = split_words(function.short_name)
    fields = {
        Field.WORDS: words,
        Field.WORD_PAIRS: words[:-1] * np.uint32(0x9E3779B1) + words[1:],
        Field.NAME_WORDS: hashes([*name, " ".join(["^", *name[:1]])]),
        Field.NAME: hashes([function.short_name]),
        Field.OWNER_WORDS: hashes(split_words(function.owner)),
        Field.OWNER: hashes([function.owner or function.path]),
        Field.SIGNATURE_WORDS: hashes(split_words(function.signature)),
    }
    tagged = [each << np.uint32(3) | np.uint32(field) for field, each in fields.items()]
    return np.unique(np.concatenate([*tagged, addresses(home_of(function), function.short_name)]))


def addresses(home: str, name: str) -> Terms:
    """Return the terms under which a call can find a function."""
    return np.array(sorted({address(home, name), address(home, ""), address("", name)}), np.uint32)


def address(home: str, name: str) -> int:
    """Return the term of the functions called `name` in a class or module. Either may be "" for any."""
    return (_hash(f"{home}.{name}") << 3 | Field.ADDRESS) & 0xFFFFFFFF


def home_of(function: Function) -> str:
    return function.owner or module_of(function.path)


@lru_cache(256)
def module_of(path: str) -> str:
    file = PurePath(path)
    return file.parent.name if file.stem == "__init__" else file.stem


def hashes(words: Iterable[str]) -> Terms:
    return np.array([_hash(word) for word in words], np.uint32)


@lru_cache(1 << 16)
def _hash(word: str) -> int:
    return crc32(word.encode(errors="replace"))
