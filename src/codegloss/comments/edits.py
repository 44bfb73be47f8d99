"""Apply edits to a file's bytes, keeping its encoding and the ending of every line."""

import re
from bisect import bisect_left
from codecs import BOM_UTF8
from collections.abc import Iterable
from difflib import SequenceMatcher
from typing import NamedTuple

from codegloss.errors import FileError
from codegloss.source.reading import Source

_LINE_END = re.compile(r"\r\n|\r|\n")


class Edit(NamedTuple):
    """New text for a range of `Source.text`."""

    start: int
    end: int
    text: str


def apply_edits(source: Source, edits: Iterable[Edit]) -> bytes:
    original, encoding = source.raw.decode(source.encoding), _codec(source)
    if original.encode(encoding) != source.raw:
        raise FileError(source.path, f"would not keep its bytes if saved again as {source.encoding}")
    # Where each CRLF lies in `Source.text`, in which it is one character.
    pairs = [match.start() - count for count, match in enumerate(re.finditer("\r\n", original))]
    pieces, copied = [], 0
    for edit in sorted(edits):
        start, end = (offset + bisect_left(pairs, offset) for offset in (edit.start, edit.end))
        pieces += [original[copied:start], _with_endings(edit.text, original[start:end], _ending_at(original, start))]
        copied = end
    return "".join([*pieces, original[copied:]]).encode(encoding)


def _codec(source: Source) -> str:
    """Return the encoding, less its byte-order mark if the file has none."""
    return source.encoding if source.raw.startswith(BOM_UTF8) else source.encoding.removesuffix("-sig")


def _ending_at(text: str, offset: int) -> str:
    """Return the ending of the line at an offset, or of the line before it if it has none."""
    previous = max(text.rfind("\n", 0, offset), text.rfind("\r", 0, offset))
    if following := _LINE_END.search(text, offset):
        return following[0]
    if previous < 0:
        return "\n"
    return "\r\n" if text.endswith("\r\n", 0, previous + 1) else text[previous]


def _with_endings(new: str, old: str, default: str) -> str:
    """End the lines of `new`: each as it ended in `old`, if it was there."""
    lines, old_endings = new.split("\n"), _LINE_END.findall(old)
    endings = [default] * (len(lines) - 1) + [""]
    kept = SequenceMatcher(None, _LINE_END.split(old)[:-1], lines[:-1], autojunk=False)
    for was, now, count in kept.get_matching_blocks():
        endings[now : now + count] = old_endings[was : was + count]
    return "".join(line + ending for line, ending in zip(lines, endings, strict=True))
