"""The words of a summary, and making a whole sentence of what a model wrote."""

import re
from collections.abc import Sequence

from codegloss.source.words import STOP_WORDS

_WORD = re.compile(r"\w+(?:'\w+)?")
_LOOP = re.compile(r"(\b\w.{0,80}?\b)(?:(?:\W+|\W+(?:and|or)\W+)\1\b)+", re.IGNORECASE)
# Copied from a neighbour, they can mean something: `email` reads a docstring's leading "+" as "extend my base's".
_LEADING_MARKS = re.compile(r"^[^\w(\[`\"']+")
_CLAUSE_START = re.compile(r"[,;:(]\s|\s\(|\s(?:-|and|or|but|if|when|which|that|so|using|with|by|for|from|in|to)\s")
# A clause that only adds detail. Small models invent most in these.
_AFTERTHOUGHT = re.compile(
    r" (?:(?!string\b)\w+ing|or|which|with|if|but|so|unless|except|optionally|possibly|e\.g|such as)\b"
)
_UNSURE = -5.0  # the log-probability of a whole clause; chosen on validation projects


def meaningful_words(text: str) -> dict[str, int]:
    """Return the lower-cased words that are not stop words, each with the offset where it first stands."""
    found: dict[str, int] = {}
    for match in _WORD.finditer(text):
        if (word := match[0].lower()) not in STOP_WORDS:
            found.setdefault(word, match.start())
    return found


def unsure_clause(pieces: Sequence[str], logprobs: Sequence[float]) -> int | None:
    """Return the token at whose comma a trailing clause starts, if the model was unsure of it."""
    for at, piece in enumerate(pieces):
        if at >= 3 and piece.endswith(",") and sum(logprobs[at:]) < _UNSURE:
            head, clause = "".join(pieces[:at]), _AFTERTHOUGHT.match("".join(pieces[at + 1 :]))
            # After an earlier comma it may be a list's next item, and inside brackets it ends nothing.
            if clause and "," not in head and (head + piece).count("(") == (head + piece).count(")"):
                return at
    return None


def finish(text: str, complete: bool = True) -> str:
    """Return one printable sentence that neither loops nor breaks off."""
    text = " ".join("".join(c if c.isprintable() and c != "\ufffd" else " " for c in text).split())
    text = _LOOP.sub(_said_once, _LEADING_MARKS.sub("", text))
    if not complete:
        clauses = [match.start() for match in _CLAUSE_START.finditer(text) if text.count(" ", 0, match.start()) >= 2]
        text = text[: clauses[-1]] if clauses else text.rpartition(" ")[0] or text
        while (words := text.rsplit(" ", 1))[-1].lower().strip(",;:") in STOP_WORDS and len(words) > 1:
            text = words[0]
    if text.count("(") > text.count(")") and (opening := text.rfind(" (")) > text.rfind(")"):
        text = text[:opening]
    text = text.rstrip(" ,;:-")
    return text if not text or text[-1] in ".?!" else text + "."


def _said_once(repeat: re.Match[str]) -> str:
    """`Path.path`, `(0, 0)` and `a list of list` are no loops; a phrase that follows itself is."""
    phrase = repeat[1]
    stutter = len(phrase) > 2 and repeat[0].startswith((f"{phrase} {phrase}", f"{phrase} and {phrase}"))
    return phrase if " " in phrase or stutter or repeat[0].count(phrase) > 3 else repeat[0]
