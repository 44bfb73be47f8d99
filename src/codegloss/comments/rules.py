"""The exact rules that compare a comment's sections with the signature."""

import re
from collections.abc import Iterator

from codegloss.comments.doc import Doc, Entry
from codegloss.comments.findings import Finding
from codegloss.comments.parse import parse_doc
from codegloss.comments.signature import drift_of, inherits_text, is_variadic
from codegloss.source.function import Function

_NOTHING = re.compile(r"\W*(?:none|nothing|void|no ?return|never|n/?a|(?:does not|doesn't|no) )\b|\W*$", re.IGNORECASE)


def signature_findings(function: Function) -> Iterator[Finding]:
    doc = parse_doc(function.doc or "", function.language)
    if doc.understood and doc.of_kind("param"):
        yield from _parameter_findings(function, doc)
    if any(map(_promises_value, _results(doc))) and _never_gives(function):
        yield Finding.about(function, "extra-return", "documents a return value, but never returns one")


def _parameter_findings(function: Function, doc: Doc) -> Iterator[Finding]:
    drift = drift_of(function, doc)
    for entry, item in drift.renamed:
        message = f"documents `{entry.name}`, but the parameter is called `{item.name}`"
        yield Finding.about(function, "renamed-param", message, entry.name)
    for item in () if inherits_text(function) else drift.missing:
        yield Finding.about(function, "missing-param", f"parameter `{item.name}` is not documented", item.name)
    for entry in () if is_variadic(function) else drift.extra:  # it may describe what *args or **kwargs takes
        yield Finding.about(function, "extra-param", f"documents `{entry.name}`, which is not a parameter", entry.name)


def _results(doc: Doc) -> list[Entry]:
    return [entry for entry in (*doc.entries, *doc.types) if entry.kind == "returns"]


def _promises_value(entry: Entry) -> bool:
    return not _NOTHING.match(entry.type or entry.text)


def _never_gives(function: Function) -> bool:
    if function.language == "java":
        return not function.returns
    if function.returns or function.yields or any("abstract" in name for name in function.decorators):
        return False
    return function.return_type == "None" or not _is_stub(function)


def _is_stub(function: Function) -> bool:
    """Tell whether the body does nothing or always raises; such a function documents what its overrides return."""
    body = re.sub(r"#.*", "", function.code[function.body_start :])
    first = re.search(r"^([ \t]*)\S", body, re.MULTILINE)
    if not first or body.strip() in ("pass", "...", "return", "return None"):
        return True
    return bool(re.search(rf"^{first[1]}raise\b", body, re.MULTILINE))
