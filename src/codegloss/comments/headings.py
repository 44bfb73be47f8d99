"""Read the docstring styles that group entries under headings: Google and NumPy."""

import re
from collections.abc import Iterator

from codegloss.comments.doc import Doc, Entry, Section, indent_of, indented_end, joined, without_blank_tail

_TITLES = {
    "param": "args, arguments, parameters, params, parameter",
    "keyword": "keyword args, keyword arguments, keyword parameters, kwargs, other parameters, other args, "
    "optional args, optional arguments, optional parameters",
    "returns": "returns, return",
    "yields": "yields, yield",
    "raises": "raises, raise, throws, exceptions",
    "other": "attributes, example, examples, note, notes, references, see also, todo, usage, warning, warnings, warns",
}
KIND_OF_TITLE = {title: kind for kind, titles in _TITLES.items() for title in titles.split(", ")}
UNDERLINE = re.compile(r"\s*(-{3,}|={3,})\s*$")

_GOOGLE_HEADING = re.compile(r"\s*([A-Za-z]+(?: [A-Za-z]+)?) ?:(?!:)(.*)")
_NAME = r"`{0,2}(?:\\?\*){0,2}[^\W\d][\w.]*`{0,2}"
_NAMES = rf"(?P<names>{_NAME}(?:, ?{_NAME})*)"
_GOOGLE_ENTRY = re.compile(rf"{_NAMES}\s*(?:\((?P<type>.*?)\))?\s*:(?:\s|$)(?P<text>.*)")
_NUMPY_ENTRY = re.compile(rf"{_NAMES}(?:, ?\.\.\.)?\s*(?::(?P<type>.*))?$")
_TYPED_RESULT = re.compile(r"([\w.`:~]+(?:\[.*?\]|\(.*?\))?(?: (?:\||or) [\w.]+(?:\[.*?\])?)*): (.*)")
_ROLE = re.compile(r"^:[\w:]+:`~?([\w.]+)`")


def read_google(lines: list[str]) -> Doc:
    sections, entries, understood, at = [], [], True, 0
    while at < len(lines):
        heading = _GOOGLE_HEADING.match(lines[at])
        kind = KIND_OF_TITLE.get(heading[1].lower()) if heading else None
        if not heading or not kind or (heading[2].strip() and not heading[1][0].isupper()):
            at += 1
            continue
        end, inline = indented_end(lines, at), heading[2].strip()
        if end == at + 1 and not inline:  # its entries are not indented, as when the heading opens the docstring
            end = next((n for n in range(end, len(lines)) if not lines[n].strip()), len(lines))
            understood &= kind == "other"
        sections.append(Section(kind, at, end))
        if kind in ("returns", "yields"):
            text = joined([inline, *lines[at + 1 : end]])
            typed = _TYPED_RESULT.match(text)
            entries.append(Entry(kind, "", typed[2] if typed else text, at, end, typed[1] if typed else ""))
        elif kind != "other":
            found, complete = _named_entries(_GOOGLE_ENTRY, kind, lines, at + 1, end)
            entries += found
            understood &= kind == "raises" or (complete and not inline)
        at = end
    return Doc("google" if sections else None, tuple(entries), tuple(sections), understood=understood)


def read_numpy(lines: list[str]) -> Doc:
    starts = [n - 1 for n in range(1, len(lines)) if UNDERLINE.match(lines[n]) and lines[n - 1].strip()]
    sections, entries, understood = [], [], True
    for start, following in zip(starts, [*starts[1:], len(lines)], strict=False):
        kind = KIND_OF_TITLE.get(lines[start].strip().rstrip(":").lower(), "other")
        end = without_blank_tail(lines, start, following)
        sections.append(Section(kind, start, end))
        if kind in ("returns", "yields"):
            for first, last in _items(lines, start + 2, end):
                head = lines[first].rpartition(" : ")[2].strip()
                entries.append(Entry(kind, "", joined(lines[first + 1 : last]), first, last, head))
        elif kind != "other":
            found, complete = _named_entries(_NUMPY_ENTRY, kind, lines, start + 2, end)
            entries += found
            understood &= kind == "raises" or complete
    known = any(lines[start].strip().rstrip(":").lower() in KIND_OF_TITLE for start in starts)
    return Doc("numpy", tuple(entries), tuple(sections), understood=understood) if known else Doc()


def _items(lines: list[str], start: int, end: int) -> Iterator[tuple[int, int]]:
    """Yield the line range of each item: a line as shallow as the first, and the deeper lines under it."""
    filled = [n for n in range(start, end) if lines[n].strip()]
    heads = [n for n in filled if len(indent_of(lines[n])) <= len(indent_of(lines[filled[0]]))]
    for head, following in zip(heads, [*heads[1:], end], strict=False):
        yield head, without_blank_tail(lines, head, following)


def _named_entries(
    pattern: re.Pattern[str], kind: str, lines: list[str], start: int, end: int
) -> tuple[list[Entry], bool]:
    """Return a section's entries, and whether every item was one."""
    entries, complete, keyword = [], True, kind == "keyword"
    for first, last in _items(lines, start, end):
        head = _ROLE.sub(r"\1", lines[first].strip())
        match = pattern.match(head)
        if head.rstrip(".") == "None" or head.startswith(".. "):  # no parameters; a directive
            continue
        if not match:
            complete = False
            continue
        text = joined([match.groupdict().get("text", ""), *lines[first + 1 : last]])
        for written in match["names"].split(","):
            name, annotation = written.strip(" `").replace("\\", ""), (match["type"] or "").strip()
            entries.append(Entry("param" if keyword else kind, name, text, first, last, annotation, keyword))
    return entries, complete
