"""Lay out summaries and entries in each style. Lines here lack the comment's own indentation and stars."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from codegloss.comments.doc import KINDS
from codegloss.comments.escaping import java_prose, python_code, python_prose
from codegloss.comments.signature import Item

_HEADINGS = {"param": "Args", "returns": "Returns", "yields": "Yields", "raises": "Raises"}
_FIELDS = {
    "sphinx": {"param": ":param", "returns": ":return", "yields": ":yield", "raises": ":raises"},
    "epydoc": {"param": "@param", "returns": "@return", "yields": "@yield", "raises": "@raise"},
    "javadoc": {"param": "@param", "returns": "@return", "raises": "@throws"},
}
_TYPE_FIELDS = {"param": "type", "returns": "rtype", "yields": "ytype"}
_BREAK = re.compile(r" (?=[\w(\"'`])")  # never before a sign that could open a tag, list or underline
_NARROWEST = 30


@dataclass(frozen=True, slots=True)
class Layout:
    style: str
    room: int  # characters on a line
    encoding: str
    step: str = "    "  # one level of indentation
    types: bool = True

    @property
    def has_headings(self) -> bool:
        return self.style not in _FIELDS

    @property
    def entry_indent(self) -> str:
        return self.step if self.style == "google" else ""

    def prose(self, text: str) -> str:
        return (java_prose if self.style == "javadoc" else python_prose)(text, self.encoding)

    def sections(self, descriptions: Mapping[Item, str]) -> list[str]:
        """Return every section, each set off by a blank line where the style has one."""
        lines: list[str] = []
        for kind in KINDS:
            entries = [
                line
                for item, text in descriptions.items()
                if item.kind == kind
                for line in self.entry(item, text, self.entry_indent)
            ]
            if entries:
                lines += ["", *self.heading(kind), *entries] if self.has_headings or not lines else entries
        return lines

    def heading(self, kind: str) -> list[str]:
        if self.style == "numpy":
            title = "Parameters" if kind == "param" else _HEADINGS[kind]
            return [title, "-" * len(title)]
        return [_HEADINGS[kind] + ":"] if self.has_headings else []

    def entry(self, item: Item, description: str, indent: str) -> list[str]:
        text, deeper = self.prose(description), indent + self.step
        if self.style == "javadoc":
            return self.wrap(f"{indent}{_FIELDS['javadoc'][item.kind]} {item.name}".rstrip() + " ", text, deeper)
        name = python_code(item.name, self.encoding)
        annotation = python_code(item.type, self.encoding) if self.types or self.style == "numpy" else ""
        if self.style == "numpy":
            annotation = annotation if self.types or not name else ""
            head = f"{name} : {annotation}" if name and annotation else name or annotation or "object"
            return [indent + head, *self.wrap(deeper, text, deeper)]
        if self.style == "google":
            head = f"{name} ({annotation})" if name and annotation else name or annotation
            # A colon in an untyped result would make its first words read as a type.
            return self.wrap(f"{indent}{head}: ", text, deeper) if head else self.wrap(indent, _no_colon(text), indent)
        tag, name = _FIELDS[self.style][item.kind], f" {name}".rstrip()
        typed = [f"{indent}{tag[0]}{_TYPE_FIELDS[item.kind]}{name}: {annotation}"] if annotation else []
        return [*self.wrap(f"{indent}{tag}{name}: ", text, deeper), *typed]

    def wrap(self, opening: str, text: str, indent: str, reserved: int = 0) -> list[str]:
        """Fill lines, the first of which begins with `opening` and has `reserved` fewer characters."""
        first, *words = _BREAK.split(text)
        lines = [opening + first]
        for word in words:
            room = max(self.room, _NARROWEST) - (reserved if len(lines) == 1 else 0)
            if len(lines[-1].expandtabs(4)) + 1 + len(word) <= room:
                lines[-1] += " " + word
            else:
                lines.append(indent + word)
        return [line.rstrip() for line in lines]


def _no_colon(text: str) -> str:
    return text.replace(": ", " - ")
