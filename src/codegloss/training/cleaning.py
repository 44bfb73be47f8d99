"""Which files, comments and functions are fit to learn from."""

import re
from pathlib import PurePath

from codegloss.source.function import Function
from codegloss.source.walk import is_foreign_folder, is_generated
from codegloss.source.words import split_words
from codegloss.storage import digest

_TEST_FOLDER = re.compile(r"(?i)_*(tests?|testing|migrations|extern(al)?|_?gen(erated)?)_*")
_SIDE_FOLDER = re.compile(r"(?i)_*(it|examples?|samples?|demos?|docs?|benchmarks?)_*")
_TEST_FILE = re.compile(r"^(test_|conftest|Test[A-Z])|(_tests?|Tests?|TestCase|IT|_pb2\w*|_version|versioneer|^six)$")
_MARKUP = re.compile(r"[{}<>`|\\@#$^~]|::|\*\*|--|==|://|\.\.\.|&\w+;|:\w+:|[^ -~]")
_BOILERPLATE = re.compile(
    r"(?i)\b(todo|fixme|xxx|deprecated|copyright|noqa|inheritdoc|non-javadoc|auto-?generated|document me|not supported"
    r"|not implemented|docstring|internal use|for testing)\b"
    r"|^(see|note|warning|example|usage|same as|like|cf|from|overrid\w+|inherit\w+|args|parameters|params?|test\w*)\b"
    r"|^\S+\(.*\)|^\w+:"
)


def is_fit_file(path: str, raw: bytes) -> bool:
    """Leave out tests, and vendored or generated code."""
    file = PurePath(path)
    if any(is_foreign_folder(part) or _TEST_FOLDER.fullmatch(part) for part in file.parts[:-1]):
        return False
    return not _TEST_FILE.search(file.stem) and not is_generated(raw)


def is_beside_the_point(path: str) -> bool:
    """Spot a published package's examples and the like. A user's `com/example` may be their real code."""
    return any(map(_SIDE_FOLDER.fullmatch, PurePath(path).parts[:-1]))


def as_target(sentence: str, fewest_words: int = 3) -> str:
    """Return a sentence the way the model should write it, or "" if it should not learn from it."""
    sentence = sentence.strip().rstrip(" .:;,")
    words = sentence.split()
    if not fewest_words <= len(words) <= 28 or len(sentence) > 180 or not sentence[0].isalnum():
        return ""
    if _MARKUP.search(sentence) or _BOILERPLATE.search(sentence) or sentence.count("(") != sentence.count(")"):
        return ""
    if words[0].isalpha() and words[0].islower():
        sentence = sentence[0].upper() + sentence[1:]
    return sentence if sentence[-1] in "?!" else sentence + "."


def fingerprints(function: Function, summary: str) -> tuple[str, str]:
    """Return two hashes; a function that shares either with another is its near-duplicate.

    One ignores layout, numbers and the order and repetition of words. The other catches a fork whose code has moved on.
    """
    words = sorted({word for word in split_words(function.code) if not word.isdigit()})
    return digest(words), digest(function.short_name, split_words(summary))
