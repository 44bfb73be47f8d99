"""Read the comment styles that start each entry with a tag: Sphinx, Epydoc and Javadoc."""

import re

from codegloss.comments.doc import Doc, Entry, Section, indented_end, joined, without_blank_tail

_TAGS = {
    "param": "param parameter arg argument",
    "keyword": "key keyword kwarg kwparam",
    "returns": "return returns",
    "yields": "yield yields",
    "raises": "raise raises except exception throws",
}
_KIND_OF_TAG = {tag: kind for kind, tags in _TAGS.items() for tag in tags.split()}
_KIND_OF_TYPE_TAG = {"type": "param", "kwtype": "param", "rtype": "returns", "ytype": "yields"}

_FIELD_START = re.compile(r"\s*([:@])(\w+)(?![\w:]*:`)(?=[\s:]|$)")  # not a role such as :class:`A`
_FIELD = re.compile(r"\s*[:@]\w+((?:`[^`]*`|:[\w:]+:(?=`)|[^:`])*):(.*)")
_BLOCK_TAG = re.compile(r"\s*@([A-Za-z]\w*)(.*)")
_NAME = re.compile(r"\*{0,2}[^\W\d]\w*")
_JAVA_NAME = re.compile(r"(<\s*[\w$]+\s*>|[\w$]+(?:\.[\w$]+)*)?[\s:,-]*(.*)")
_INLINE_RETURN = re.compile(r"\s*\{@return\s(.*)", re.DOTALL)
_VERBATIM = re.compile(r"\{@(?:code|literal|snippet)\b|[{}]")


def read_fields(lines: list[str]) -> Doc:
    starts = [(n, match) for n, line in enumerate(lines) if (match := _FIELD_START.match(line))]
    sections: list[Section] = []
    entries, types, style, understood = [], [], None, True
    for start, opening in starts:
        if sections and start < sections[-1].end and opening[2] not in _KIND_OF_TAG:
            continue
        following = next((n for n, match in starts if n > start and match[2] in _KIND_OF_TAG), len(lines))
        end, tag = without_blank_tail(lines, start, min(indented_end(lines, start), following)), opening[2]
        while end < len(lines) and lines[end].strip() and not _FIELD_START.match(lines[end]):
            end += 1  # a continuation that its author did not indent
        kind = _KIND_OF_TAG.get(tag) or _KIND_OF_TYPE_TAG.get(tag, "other")
        sections.append(Section(kind, start, end))
        if kind == "other":
            continue
        style = style or ("sphinx" if opening[1] == ":" else "epydoc")
        entry = _field_entry(kind, lines, start, end)
        if entry.kind == "param" and not _NAME.fullmatch(entry.name):
            understood = False
        elif tag in _KIND_OF_TYPE_TAG:
            types.append(entry)
        else:
            entries.append(entry)
    return Doc(style, tuple(entries), tuple(sections), tuple(types), understood) if style else Doc()


def _field_entry(kind: str, lines: list[str], start: int, end: int) -> Entry:
    line, named = lines[start].strip(), kind not in ("returns", "yields")
    field = _FIELD.match(line)
    if field and (line[0] == ":" or len(field[1].split()) <= named):
        head, text = field[1].split(), field[2]
    else:  # `@param name text`
        words = line.split()[1:]
        head, text = words[:named], " ".join(words[named:])
    name = head.pop().replace("\\", "") if named and head else ""
    text, keyword = joined([text, *lines[start + 1 : end]]), kind == "keyword"
    return Entry("param" if keyword else kind, name, text, start, end, " ".join(head), keyword)


def read_javadoc(lines: list[str]) -> Doc:
    starts, depth = [], 0
    for number, line in enumerate(lines):
        if not depth and (match := _BLOCK_TAG.match(line)):
            starts.append((number, match))
        for brace in _VERBATIM.findall(line):  # an annotation in a code sample is not a tag
            depth += -bool(depth) if brace == "}" else bool(depth) or brace != "{"
    sections, entries, understood = [], [], not depth
    prose_end = starts[0][0] if starts else len(lines)
    if inline := _INLINE_RETURN.match(joined(lines[:prose_end])):
        entries.append(Entry("returns", "", inline[1].rpartition("}")[0], 0, prose_end))
    for (start, tag), following in zip(starts, [*(n for n, _ in starts[1:]), len(lines)], strict=False):
        end, kind = without_blank_tail(lines, start, following), _KIND_OF_TAG.get(tag[1], "other")
        kind = kind if kind in ("param", "returns", "raises") else "other"
        sections.append(Section(kind, start, end))
        text = joined([tag[2], *lines[start + 1 : end]])
        if kind == "returns":
            entries.append(Entry(kind, "", text, start, end))
        elif kind != "other" and (named := _JAVA_NAME.match(text)) and named[1]:
            entries.append(Entry(kind, named[1].replace(" ", ""), named[2], start, end))
        elif kind == "param":
            understood = False
    return Doc("javadoc" if sections else None, tuple(entries), tuple(sections), understood=understood)
