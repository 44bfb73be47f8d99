"""Fit a function into a budget without moving anything: what is left out becomes white space."""

import re

from codegloss.source.function import Function, Span
from codegloss.source.syntax import blank

GAP = "…"
_TOKEN = re.compile(r"[A-Z]?[a-z]{1,9}|[A-Z]{1,4}|[^\w\s]{1,3}|\S")  # about as a language model counts
_LINE = re.compile(r"\S[^\n]*")
_RESULT = re.compile(r"\b(return|yield)\b")
_NOISE = re.compile(r"@|(self\.)?_?(log|LOG|logger|LOGGER|logging)\.|assert\b|import\b|from\b|[^\w]+$")
_CALLED = re.compile(r"(\w+)\(")
_COMMENTED_LINE_END = re.compile(r"((?:#|//)[^\n]*)\n")


def excerpt(function: Function, budget: int) -> str:
    """Return `function.code` with only its signature and most telling lines left, if it is over the token budget."""
    code = function.code
    if len(code) <= budget or len(_TOKEN.findall(code)) <= budget:
        return code
    lines = [Span(*match.span()) for match in _LINE.finditer(code)]
    dropped = []
    for start, end in _most_telling_first(function, lines):
        tokens = [match.end() for match, _ in zip(_TOKEN.finditer(code, start, end), range(budget + 1), strict=False)]
        # A signature or a very long line is better cut than lost, but it must leave room for others.
        if len(tokens) > budget and (start < function.body_start or len(lines) < 4):
            tokens = tokens[: budget // 2 if len(lines) > 1 else budget]
            dropped.append(Span(tokens[-1] if tokens else start, end))
        if len(tokens) <= budget:
            budget -= len(tokens)
        else:
            dropped.append(Span(start, end))
    return _with_gaps(blank(code, dropped), sorted(dropped))


def squeeze(code: str) -> str:
    """Put code on as few lines as its line comments allow, so that layout never changes a result."""
    pieces = _COMMENTED_LINE_END.sub("\\1\0", code).split("\0")
    return "\n".join(" ".join(piece.split()) for piece in pieces).strip()


def _most_telling_first(function: Function, lines: list[Span]) -> list[Span]:
    called: set[str] = set()
    worth = {}
    results = [line for line in lines if _RESULT.search(function.code, *line)]
    for rank, line in enumerate(lines):
        text = function.code[line.start : line.end]
        new_calls = set(_CALLED.findall(text)) - called
        called |= new_calls
        if _NOISE.match(text):
            worth[line] = 0.0
        elif line.start < function.body_start:
            worth[line] = 9.0 if rank < 8 else 0.5
        else:
            telling = 3 * (line in results[-2:]) + 1.5 * bool(new_calls) + 1.5 * text.startswith(("#", "//"))
            worth[line] = 1 + telling + 2 / (1 + rank / 6)
    return sorted(lines, key=lambda line: -worth[line])


def _with_gaps(kept: str, dropped: list[Span]) -> str:
    """Mark each run of dropped lines once."""
    characters, previous = list(kept), None
    for start, end in dropped:
        if start < end and (previous is None or kept[previous:start].strip()):
            characters[start] = GAP
        previous = end
    return "".join(characters)
