"""What a doc comment says about a signature. Line numbers count from 0 in the comment's text; ends are exclusive."""

from dataclasses import dataclass
from typing import NamedTuple

KINDS = ("param", "returns", "yields", "raises")  # in the order that every style lists them


class Entry(NamedTuple):
    """The description of one parameter, result or exception."""

    kind: str
    name: str  # as written, less any escapes: `*args`, `<T>`; "" for a result
    text: str  # on one line, without the type
    start: int
    end: int
    type: str = ""
    keyword: bool = False  # declared to be a keyword argument, so perhaps a key of `**kwargs`


class Section(NamedTuple):
    """A heading with its lines, or one field or block tag."""

    kind: str  # one of KINDS; "keyword" for a secondary list of parameters; "other"
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Doc:
    style: str | None = None  # google, numpy, sphinx, epydoc or javadoc; None without sections
    entries: tuple[Entry, ...] = ()
    sections: tuple[Section, ...] = ()
    types: tuple[Entry, ...] = ()  # `:type x:` and `:rtype:` fields
    understood: bool = True  # false when a list of parameters holds lines that are not entries

    def of_kind(self, kind: str) -> list[Entry]:
        return [entry for entry in self.entries if entry.kind == kind]


def indent_of(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]


def joined(lines: list[str]) -> str:
    return " ".join(" ".join(lines).split())


def without_blank_tail(lines: list[str], start: int, end: int) -> int:
    """Return `end`, moved back over the blank lines before it."""
    while end > start + 1 and not lines[end - 1].strip():
        end -= 1
    return end


def indented_end(lines: list[str], start: int) -> int:
    """Return the end of the block made of a line and the deeper lines that follow it."""
    depth, end = len(indent_of(lines[start])), start + 1
    while end < len(lines) and (not lines[end].strip() or len(indent_of(lines[end])) > depth):
        end += 1
    return without_blank_tail(lines, start, end)
