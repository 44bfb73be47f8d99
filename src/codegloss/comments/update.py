"""Bring a person's comment in line with the signature, without losing any of their words."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from codegloss.comments.body import Body, body_of
from codegloss.comments.conventions import Conventions
from codegloss.comments.doc import KINDS, Doc, Entry, indent_of, without_blank_tail
from codegloss.comments.edits import Edit
from codegloss.comments.parse import parse_doc
from codegloss.comments.place import layout_at
from codegloss.comments.render import Layout
from codegloss.comments.signature import Item, bare, drift_of, inherits_text, items_of, parameters_of
from codegloss.source.function import Function
from codegloss.source.reading import Source


class Update(NamedTuple):
    added: list[Item]
    renamed: list[tuple[Entry, Item]]
    extra: list[Entry]  # entries with no parameter, to be removed
    possible: bool  # false if we cannot read the comment well enough to edit it

    @property
    def has_changes(self) -> bool:
        return bool(self.added or self.renamed or self.extra)


def plan_update(source: Source, function: Function, new_sections: bool, prune: bool) -> Update:
    doc, body = parse_doc(function.doc or "", function.language), body_of(source, function)
    drift = drift_of(function, doc, extra_stays=not prune)
    present = {section.kind for section in doc.sections} | {entry.kind for entry in doc.entries}
    raised = {entry.name.rpartition(".")[2] for entry in doc.of_kind("raises")}
    results = [
        item
        for item in items_of(function)
        if (item.kind == "raises" and item.name.rpartition(".")[2] not in raised)
        or (item.kind in ("returns", "yields") and not present & {"returns", "yields"})
    ]
    wanted = drift.missing + results if function.doc and not inherits_text(function) else []
    added = [item for item in wanted if new_sections or item.kind in present]
    agrees = body is not None and [entry[:2] for entry in body.parse().entries] == [entry[:2] for entry in doc.entries]
    return Update(added, drift.renamed, drift.extra, doc.understood and agrees)


def update_edit(
    source: Source,
    function: Function,
    update: Update,
    descriptions: Mapping[Item, str],
    conventions: Conventions,
) -> Edit:
    """Carry out a possible update."""
    body = body_of(source, function)
    assert body and function.doc_span
    for entry, item in update.renamed:
        _rename(body, entry.name, item.name)
    for entry in update.extra:
        _remove(body, entry.name)
    layout = _layout_like(body, function, layout_at(source, function, body.margin, conventions))
    for item in update.added:
        _add(body, function, item, descriptions[item], layout)
    return Edit(*function.doc_span, str(body))


def _layout_like(body: Body, function: Function, layout: Layout) -> Layout:
    """The comment's own habits outrank the project's."""
    doc = body.parse()
    annotated = {bare(parameter.name) for parameter in function.parameters if parameter.annotation}
    models = [entry for entry in doc.of_kind("param") if bare(entry.name) in annotated]
    types = any(entry.type for entry in models) or bool(doc.types) if models else layout.types
    return replace(layout, style=doc.style or layout.style, types=types)


def _about(doc: Doc, name: str) -> list[Entry]:
    return [entry for entry in (*doc.entries, *doc.types) if entry.kind == "param" and entry.name == name]


def _rename(body: Body, old: str, new: str) -> None:
    doc, word = body.parse(), re.compile(rf"(?<![\w$@:]){re.escape(old.strip('*<>'))}(?![\w$])")
    for entry in _about(doc, old):
        row = next(n for n in range(entry.start, entry.end) if word.search(body.rows[n]))
        text = body.rows[row]
        found = list(word.finditer(text))
        # In `:param path path:` the name follows its type.
        closed = [match for match in found if doc.style == "sphinx" and text[match.end() :].lstrip().startswith(":")]
        start, end = (closed or found)[0].span()
        body.rows[row] = text[:start] + new.strip("*<>") + text[end:]


def _remove(body: Body, name: str) -> None:
    while about := _about(doc := body.parse(), name):
        entry = about[0]
        if sum(other.start == entry.start for other in doc.entries) > 1:  # `x, y : int`
            word = rf"`*{re.escape(name)}`*"
            row = body.rows[entry.start]
            body.rows[entry.start] = re.sub(rf"(?<![\w*]){word}, ?|, ?{word}(?!\w)", "", row, count=1)
            if body.rows[entry.start] == row:
                return
            continue
        section = next(each for each in doc.sections if each.start <= entry.start < each.end)
        start, end, lines = entry.start, entry.end, body.lines
        if end == section.end and not any(section.start <= other.start < start for other in doc.entries):
            start = section.start  # its last entry takes the heading along
        if end == len(lines) or not lines[end].strip():
            start = without_blank_tail(lines, 0, start)
        body.delete(start, end)


def _add(body: Body, function: Function, item: Item, description: str, layout: Layout) -> None:
    doc, lines = body.parse(), body.lines
    if any((field.kind, field.name) == (item.kind, item.name) for field in doc.types):
        item = item._replace(type="")
    siblings = [entry for entry in doc.of_kind(item.kind) if not entry.keyword]
    section = next((section for section in doc.sections if section.kind == item.kind), None)
    if siblings:
        at = _place_among(siblings, doc, function, item)
        body.insert(at, layout.entry(item, description, indent_of(lines[siblings[0].start])))
    elif section and layout.has_headings:
        at, indent = section.start + len(layout.heading(item.kind)), indent_of(lines[section.start])
        if [line.strip(" \t.") for line in lines[at : section.end]] == ["None"]:  # "it has none" is no longer so
            body.delete(at, section.end)
        body.insert(at, layout.entry(item, description, indent + layout.entry_indent))
    else:
        at = _place_of_section(doc, lines, item.kind)
        new = [*layout.heading(item.kind), *layout.entry(item, description, layout.entry_indent)]
        apart = layout.has_headings or not doc.sections
        before = [""] * (apart and at > 0 and bool(lines[at - 1].strip()))
        after = [""] * (apart and at < len(lines) and bool(lines[at].strip()))
        body.insert(at, before + new + after)


def _place_among(siblings: list[Entry], doc: Doc, function: Function, item: Item) -> int:
    """Return the line for a new entry: after that of the nearest earlier parameter."""
    names = [bare(parameter.name) for parameter in parameters_of(function)]
    if item.kind != "param":
        return siblings[-1].end
    listed = {bare(entry.name) for entry in siblings}
    previous = next((name for name in reversed(names[: names.index(bare(item.name))]) if name in listed), None)
    fields = [entry for entry in doc.types if entry.kind == "param"]
    if previous is None:
        return min(entry.start for entry in siblings + fields)
    return max(entry.end for entry in siblings + fields if bare(entry.name) == previous)


def _place_of_section(doc: Doc, lines: list[str], kind: str) -> int:
    earlier = ("keyword", *KINDS[: KINDS.index(kind)]) if kind != "param" else ()
    if ends := [section.end for section in doc.sections if section.kind in earlier]:
        return max(ends)
    return doc.sections[0].start if doc.sections else without_blank_tail(lines, 0, len(lines))
