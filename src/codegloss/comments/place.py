"""Put a whole new doc comment on a function, or in the place of one that we wrote."""

import re

from codegloss.comments.conventions import Conventions
from codegloss.comments.doc import indent_of
from codegloss.comments.edits import Edit
from codegloss.comments.render import Layout
from codegloss.comments.wording import Wording, shortened
from codegloss.source.function import Function
from codegloss.source.reading import Source

_BLOCK = re.compile(r"[ \t\f]*(?:#.*)?\n(?P<between>(?:[ \t\f]*(?:#.*)?\n)*)(?:[ \t]*\f)*(?P<indent>[ \t]*)")
_SAME_LINE = re.compile(r"(?:[ \t\f]|\\\n)*")
_TYPE_COMMENTS = re.compile(r"(?:.*\n)*?[ \t]*#\s*type:(?!\s*ignore).*\n(?:[ \t]*#\s*type:.*\n)*|")
_FIRST_STEP = re.compile(r"^(?:async |def |class |if |for |try|with ).*:\n+([ \t]+)\S", re.MULTILINE)
_ONLY_COMMENTS = re.compile(r"\s*(?:/\*(?!\*)(?:(?!\*/).)*\*/\s*)*")


def comment_edit(source: Source, function: Function, wording: Wording, conventions: Conventions) -> Edit:
    write = _javadoc_edit if source.language == "java" else _docstring_edit
    return write(source, function, wording, conventions)


def line_before(text: str, offset: int) -> str:
    """Return what precedes an offset on its line."""
    return text[text.rfind("\n", 0, offset) + 1 : offset].rpartition("\f")[2]


def layout_at(source: Source, function: Function, margin: str, conventions: Conventions) -> Layout:
    """Return the layout for a comment whose lines begin with `margin`."""
    room = conventions.width - len(margin.expandtabs(4))
    if source.language == "java":
        # We cannot know which encoding the build gives javac for a file that is all ASCII.
        return Layout("javadoc", room, "ascii" if source.raw.isascii() else "utf-8")
    step = margin.removeprefix(indent_of(line_before(source.text, function.offset)))
    return Layout(conventions.style, room, source.encoding, step if step in ("\t", "  ") else "    ", conventions.types)


def indented(lines: list[str], margin: str) -> list[str]:
    return [(margin + line).rstrip() for line in lines]


def _docstring_edit(source: Source, function: Function, wording: Wording, conventions: Conventions) -> Edit:
    text, colon_end = source.text, function.offset + function.body_start
    block = _BLOCK.match(text, colon_end)
    outer = indent_of(line_before(text, function.offset))
    indent = block["indent"] if block else outer + _step(text, outer)
    docstring = _docstring(wording, layout_at(source, function, indent, conventions), indent, conventions)
    if function.doc_span:
        return Edit(*function.doc_span, docstring)
    if not block:
        gap = _SAME_LINE.match(text, colon_end)
        return Edit(colon_end, gap.end() if gap else colon_end, f"\n{indent}{docstring}\n{indent}")
    # Insert before a line's ending, so that the new lines take that same ending.
    at = block.start("between") + _above_docstring(block["between"]) - 1
    return Edit(at, at, f"\n{indent}{docstring}")


def _above_docstring(between: str) -> int:
    """Return how much of the comments and blank lines that open a body stays above the docstring."""
    if type_comments := _TYPE_COMMENTS.findall(between)[0]:
        return len(type_comments)
    # Linters allow a blank line neither before nor after a docstring, unless a comment is next to it.
    return len(between) if between.startswith("\n") and between.rstrip("\n") + "\n" == between != "\n" else 0


def _step(text: str, outer: str) -> str:
    if "\t" in outer:
        return "\t"
    first = _FIRST_STEP.search(text)
    return first[1] if first and not (outer and "\t" in first[1]) else "    "


def _docstring(wording: Wording, layout: Layout, indent: str, conventions: Conventions) -> str:
    sections = layout.sections(wording.descriptions)
    summary, quotes = layout.prose(wording.summary), conventions.quotes
    prefix = "r" * any("\\" in line for line in (summary, *sections))
    opening = len(prefix + quotes)
    if not sections and len(short := shortened(summary, layout.room - 2 * opening)) <= layout.room - 2 * opening:
        return f"{prefix}{quotes}{_unquoted_end(short, quotes)}{quotes}"
    reserved = 0 if conventions.summary_below_quotes else opening
    summary = shortened(summary, layout.room - reserved)
    # Every style wants the summary on one line; only a configured line length outranks that.
    lines = layout.wrap("", summary, "", reserved) if conventions.width_is_rule else [summary]
    if not sections and not conventions.width_is_rule:
        return f"{prefix}{quotes}{_unquoted_end(summary, quotes)}{quotes}"
    first, *rest = [""] * conventions.summary_below_quotes + lines + sections
    return "\n".join([prefix + quotes + first, *indented(rest, indent), indent + quotes])


def _unquoted_end(summary: str, quotes: str) -> str:
    """Keep a last quote or backslash away from the closing quotes."""
    return summary + "." if summary.endswith((quotes[0], "\\")) or not summary else summary


def _javadoc_edit(source: Source, function: Function, wording: Wording, conventions: Conventions) -> Edit:
    start = function.doc_span.start if function.doc_span else function.offset
    before = line_before(source.text, start)
    indent = indent_of(before)
    layout = layout_at(source, function, indent + " * ", conventions)
    lines = layout.wrap("", layout.prose(wording.summary), "") + layout.sections(wording.descriptions)
    if len(lines) == 1 and len(lines[0]) + len("/**  */") - len(" * ") <= layout.room:
        comment = f"/** {lines[0]} */"
    else:
        comment = "\n".join(["/**", *indented(lines, indent + " * "), indent + " */"])
    if function.doc_span:
        return Edit(*function.doc_span, comment)
    if _ONLY_COMMENTS.fullmatch(before):
        start -= len(before) - len(indent)
        return Edit(start, start, f"{comment}\n{indent}")
    return Edit(start, start, comment + " ")
