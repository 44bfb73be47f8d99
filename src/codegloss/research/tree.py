"""A function's syntax tree as the models read it: as tokens, as words, or flattened."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from codegloss.source.function import Span
from codegloss.source.parsing import parsed_member
from codegloss.source.words import split_words
from codegloss.summaries.protocol import Subject
from codegloss.summaries.removals import NAMELESS


class Node(NamedTuple):
    """A tree is its nodes in pre-order."""

    kind: str  # in CamelCase; "" for a keyword or punctuation
    text: str  # of a leaf
    placeholder: str  # for a string or a number
    span: Span
    depth: int


class Token(NamedTuple):
    text: str
    span: Span


def tree_of(subject: Subject) -> list[Node]:
    """Return the function's tree, pruned of what the subject lacks. A mutant's broken code is never parsed."""
    function = subject.function
    nodes = _whole_tree(function.code, function.language)
    if subject.name == NAMELESS != function.name:  # its code has other offsets
        return [node._replace(text=NAMELESS) if node.text == function.short_name else node for node in nodes]
    return [node for node in nodes if not subject.code[node.span.start : node.span.end].isspace()]


def words_of(nodes: Sequence[Node]) -> Iterator[Token]:
    """Replace strings and numbers, split identifiers, and keep punctuation."""
    return (
        Token(word, node.span)
        for node in nodes
        if node.text
        for word in ([node.placeholder] if node.placeholder else split_words(node.text) or [node.text])
    )


def label(node: Node, values: bool = True) -> str:
    return f"{node.kind}_{node.placeholder or node.text}" if values and node.text else node.kind


def sbt(nodes: Sequence[Node], values: bool = True) -> Iterator[Token]:
    """Flatten a tree: a node gives "(", its label, its children, ")" and its label again."""
    above: list[Node] = []
    for node in [*(node for node in nodes if node.kind), None]:
        while above and (not node or above[-1].depth >= node.depth):
            closed = above.pop()
            yield from (Token(text, closed.span) for text in (")", label(closed, values)))
        if node:
            yield from (Token(text, node.span) for text in ("(", label(node, values)))
            above.append(node)


def within(nodes: Sequence[Node], spans: Sequence[Span]) -> list[Node]:
    return [node for node in nodes if any(start <= node.span.start and node.span.end <= end for start, end in spans)]


@lru_cache(256)
def _whole_tree(code: str, language: str) -> tuple[Node, ...]:
    parsed, shift = parsed_member(code, language)
    placeholders = dict.fromkeys(parsed.language.strings, "<string>") | dict.fromkeys(
        parsed.language.numbers, "<number>"
    )
    nodes, stack = [], [(parsed.root, 0)]
    while stack:
        node, depth = stack.pop()
        span, placeholder = Span(node.start_byte - shift, node.end_byte - shift), placeholders.get(node.type, "")
        if node.is_extra and not node.is_error:  # a comment
            continue
        children = [] if placeholder else node.children
        if depth and 0 <= span.start < span.end <= len(code):
            kind = node.type.title().replace("_", "") if node.is_named else ""
            nodes.append(Node(kind, "" if children else parsed[node], placeholder, span, depth))
        stack += ((child, depth + 1) for child in reversed(children))
    return tuple(nodes)
