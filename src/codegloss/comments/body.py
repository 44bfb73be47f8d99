"""An existing doc comment as lines that can be edited one by one, each keeping the spelling its author gave it."""

import re
from dataclasses import dataclass

from codegloss.comments.doc import Doc, indent_of
from codegloss.comments.parse import parse_doc
from codegloss.comments.place import indented, line_before
from codegloss.source.function import Function
from codegloss.source.reading import Source

_DOCSTRING = re.compile(r"([rRuU]?)(\"\"\"|''')((?:\\.|(?!\2)[^\\])*)\2", re.DOTALL)
_JAVADOC = re.compile(r"(/\*\*+)(.*?)(\*+/)", re.DOTALL)
_STARS = re.compile(r"[ \t]*\*+ ?")


@dataclass
class Body:
    language: str
    opener: str
    rows: list[str]  # the source lines between the opener and the closer
    closer: str  # with the line break before it, if it stands alone
    indent: str
    margin: str  # what a new line begins with

    @property
    def lines(self) -> list[str]:
        """The rows without their margin."""
        first, *rest = self.rows
        if self.language == "java":
            return [first.strip(), *(row[stars.end() :] if (stars := _STARS.match(row)) else row for row in rest)]
        return [first.strip(), *(row.removeprefix(self.margin) for row in rest)]

    def parse(self) -> Doc:
        return parse_doc("\n".join(self.lines), self.language)

    def insert(self, at: int, lines: list[str]) -> None:
        if self.language == "python":
            lines = lines if "r" in self.opener.lower() else [line.replace("\\", "\\\\") for line in lines]
        if at == 0:  # the first row shares its line with the opener
            self.rows[:1] = ["", self.margin + self.rows[0].lstrip()]
            at = 1
        if at >= len(self.rows) and "\n" not in self.closer:
            self.rows[-1] = self.rows[-1].rstrip()
            self.closer = f"\n{self.indent}{' ' * (self.language == 'java')}{self.closer}"
        self.rows[at:at] = indented(lines, self.margin)

    def delete(self, start: int, end: int) -> None:
        if end >= len(self.rows):
            self.insert(len(self.rows), [])  # moves the closer off the line that goes
        self.rows[start:end] = [] if start else [""]

    def __str__(self) -> str:
        return self.opener + "\n".join(self.rows) + self.closer


def body_of(source: Source, function: Function) -> Body | None:
    """Return None for what we do not edit: `///` comments, and docstrings that are not one triple-quoted literal."""
    if not function.doc_span:
        return None
    written = source.text[slice(*function.doc_span)]
    before = line_before(source.text, function.doc_span.start)
    indent = indent_of(before)
    if source.language == "java" and (match := _JAVADOC.fullmatch(written)):
        opener, inside, closer = match.groups()
        starred = re.search(r"^([ \t]*\* *)@", inside, re.MULTILINE)
        margin = starred[1].rstrip() + " " if starred else indent + " * "
    elif source.language == "python" and before == indent and (match := _DOCSTRING.fullmatch(written)):
        opener, inside, closer, margin = match[1] + match[2], match[3], match[2], indent
        if "\\\n" in inside.removeprefix("\\\n"):
            return None  # its lines are not the lines of its value
    else:
        return None
    rows = inside.split("\n")
    if len(rows) > 1 and not rows[-1].strip():
        closer = "\n" + rows.pop() + closer
    return Body(source.language, opener, rows, closer, indent, margin)
