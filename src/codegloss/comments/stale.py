"""Find names in a comment's prose that the code once had and has no longer."""

import builtins
import keyword
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from codegloss.comments.findings import Finding
from codegloss.comments.history import History
from codegloss.comments.parse import parse_doc
from codegloss.comments.signature import bare
from codegloss.errors import FileError
from codegloss.source.function import Function
from codegloss.source.parsing import functions_in
from codegloss.source.reading import Source

# A plain word may just be English, so a name must be marked up or spelled like code.
_MENTION = re.compile(
    r"(?:(?<!:)`+|\{@code |<code>|(?<![\w*])\*)([^\W\d]\w*)(?:\(\))?(?:`|\}|</code>|\*)"
    r"|(?<![\w./@-])(_?[A-Za-z][A-Za-z\d]*_\w+|[a-z]+[A-Z]\w*)\b"
)
_NOT_PROSE = re.compile(r"^\s*>>>.*(?:\n.*\S.*)*|<pre>.*?</pre>", re.MULTILINE)
_ABOUT_THE_PAST = re.compile(r"deprecated|renamed|removed|formerly|previously|no longer|versionchanged|replaces", re.I)
_COMMENT = re.compile(r"(?s:\"\"\".*?\"\"\"|'''.*?'''|/\*.*?\*/)|(?<!\S)(?:#|// ).*")
_WORD = re.compile(r"[^\W\d]\w*")
_EVERYDAY = frozenset((*dir(builtins), *keyword.kwlist, "self", "null", "true", "false", "this", "long", "double"))


def stale_findings(
    source: Source, judged: Sequence[Function], functions: Sequence[Function], history: History
) -> Iterator[Finding]:
    if not judged or not history.knows(source):
        return
    suspects = {function: names for function in judged if (names := _absent_names(function))}
    versions = history.versions(source) if suspects else []
    in_file = set(_WORD.findall(_COMMENT.sub(" ", source.text))) if versions else set()
    for version in versions:
        # Parsing is the cost, and a version can only have had the name if it spells it another number of times.
        names = set().union(*suspects.values())
        if all(version.text.count(name) == source.text.count(name) for name in names):
            continue
        with suppress(FileError):
            earlier = functions_in(version, tolerant=True)
            for function, absent in suspects.items():
                namesakes = [each for each in earlier if each.name == function.name]
                for name in sorted(_once_had(namesakes, function, functions, in_file) & absent):
                    absent.remove(name)
                    message = f"mentions `{name}`, which the code no longer has"
                    yield Finding.about(function, "stale-name", message, name)


def _absent_names(function: Function) -> set[str]:
    """Return the names that the prose uses and the function does not."""
    if not function.doc:
        return set()
    paragraphs = _NOT_PROSE.sub("", function.doc).split("\n\n")
    prose = "\n".join(paragraph for paragraph in paragraphs if not _ABOUT_THE_PAST.search(paragraph))
    mentioned = {marked or spelled for marked, spelled in _MENTION.findall(prose)}
    if absent := mentioned and mentioned - set(_WORD.findall(function.code)):
        # An entry's own name is for the parameter rules to judge.
        return absent - {bare(entry.name) for entry in parse_doc(function.doc, function.language).entries}
    return set()


def _once_had(earlier: list[Function], function: Function, present: Sequence[Function], in_file: set[str]) -> set[str]:
    """Return its former parameters, and the other former names that the whole file has lost."""
    used = {name for each in earlier for name in _WORD.findall(_COMMENT.sub(" ", each.code))} - _EVERYDAY
    taken = {bare(parameter.name) for each in earlier for parameter in each.parameters}
    if any(parameter.name.startswith("**") for parameter in function.parameters):
        return (used - taken) - in_file  # a former parameter may live on as a key
    overloads = [each for each in present if each.name == function.name]
    elsewhere = {bare(parameter.name) for each in overloads for parameter in each.parameters}
    return (used - in_file) | (taken - elsewhere - {each.short_name for each in present})
