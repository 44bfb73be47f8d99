"""What every language shares: a tree-sitter parse whose offsets count characters, and scopes."""

import re
from abc import ABC, abstractmethod
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import tree_sitter
from tree_sitter import Node

from codegloss.source.function import Function, Position, Span

_NOT_ASCII = re.compile(r"[^\x00-\x7f]")
_NOT_NEWLINE = re.compile(r"[^\n]")


def span_of(node: Node) -> Span:
    return Span(node.start_byte, node.end_byte)


def blank(text: str, spans: Iterable[Span]) -> str:
    """Replace the spans by spaces, so that everything else keeps its place."""
    parts: list[str] = []
    done = 0
    for start, end in sorted(spans):
        if end > done:
            start = max(start, done)
            parts += text[done:start], _NOT_NEWLINE.sub(" ", text[start:end])
            done = end
    return "".join(parts) + text[done:]


@dataclass
class Scope:
    """A class, function or lambda, with the captured nodes that lie directly in it."""

    role: str  # the capture's name: class, function or lambda
    node: Node
    parent: Scope | None
    depth: int = 0
    found: dict[str, list[Node]] = field(default_factory=dict)

    def outwards(self) -> Iterator[Scope]:
        """Yield this scope and those around it, innermost first, without the file's."""
        scope = self
        while scope.parent:
            yield scope
            scope = scope.parent

    def nearest(self, role: str) -> Scope | None:
        return next((scope for scope in self.outwards() if scope.role == role), None)


class Parsed:
    """A text and its syntax tree."""

    def __init__(self, text: str, language: Language) -> None:
        self.text = text
        self.language = language
        # One byte for each character makes the tree's byte offsets valid in `text`.
        plain = text if text.isascii() else _NOT_ASCII.sub("z", text)
        self.root = language.parse(plain)

    def __getitem__(self, node: Node | None) -> str:
        return self.text[node.start_byte : node.end_byte] if node else ""

    def field(self, node: Node, name: str) -> str:
        """Return the text of a node's field on one line."""
        return " ".join(self[node.child_by_field_name(name)].split())

    @cached_property
    def _newlines(self) -> list[int]:
        return [match.start() for match in re.finditer("\n", self.text)]

    def position(self, offset: int) -> Position:
        row = bisect_left(self._newlines, offset)
        return Position(row + 1, offset - self._newlines[row - 1] - 1 if row else offset)

    @cached_property
    def scopes(self) -> list[Scope]:
        """The file's scope, then all others in source order."""
        captures = tree_sitter.QueryCursor(self.language.query).captures(self.root)
        nodes = [(node.start_byte, -node.end_byte, role, node) for role, found in captures.items() for node in found]
        scopes = [scope := Scope("file", self.root, None)]
        for start, _, role, node in sorted(nodes, key=lambda entry: entry[:3]):
            while scope.parent and start >= scope.node.end_byte:
                scope = scope.parent
            if role in ("class", "function", "lambda"):
                scopes.append(scope := Scope(role, node, scope, scope.depth + 1))
            else:
                scope.found.setdefault(role, []).append(node)
        return scopes

    def errors(self) -> Iterator[Node]:
        """Yield the nodes that the grammar could not place, in source order."""
        stack = [self.root]
        while stack:
            node = stack.pop()
            broken = [child for child in node.children if child.has_error]
            if node.is_error or (node.has_error and not broken):
                yield node
            else:
                stack += reversed(broken)


class Language(ABC):
    """What codegloss needs to know about a language."""

    name: str
    suffixes: tuple[str, ...]
    patterns: str  # a tree-sitter query; the captures class, function and lambda open scopes
    expressions: str  # a query's alternatives for them; a supertype matches only where the grammar names it
    strings: tuple[str, ...]  # the types of their nodes
    numbers: tuple[str, ...]
    member_template = "{}"  # surroundings in which a lone function parses

    @abstractmethod
    def grammar(self) -> Any: ...

    @abstractmethod
    def encoding(self, raw: bytes) -> str: ...

    @abstractmethod
    def functions(self, parsed: Parsed, path: str) -> list[Function]: ...

    @abstractmethod
    def syntax_error(self, parsed: Parsed) -> int | None:
        """Return the line of the first syntax error, if there is one."""

    def mask(self, text: str) -> str:
        """Rewrite valid code that the grammar misreads, keeping its length."""
        return text

    @cached_property
    def _language(self) -> tree_sitter.Language:
        return tree_sitter.Language(self.grammar())

    @cached_property
    def query(self) -> tree_sitter.Query:
        return tree_sitter.Query(self._language, self.patterns)

    @cached_property
    def expression_query(self) -> tree_sitter.Query:
        return tree_sitter.Query(self._language, f"[{self.expressions} (identifier)] @expression")

    def parse(self, ascii_text: str) -> Node:
        return tree_sitter.Parser(self._language).parse(self.mask(ascii_text).encode()).root_node
