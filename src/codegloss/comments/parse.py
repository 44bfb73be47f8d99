"""Read the sections of a doc comment in whichever style it uses."""

from dataclasses import replace

from codegloss.comments.doc import Doc
from codegloss.comments.fields import read_fields, read_javadoc
from codegloss.comments.headings import read_google, read_numpy


def parse_doc(text: str, language: str) -> Doc:
    """Parse a comment that has lost its quotes, stars and indentation. Any text is accepted."""
    lines = text.split("\n")
    if language == "java":
        return read_javadoc(lines)
    readers = ((read_numpy, "---" in text or "===" in text), (read_fields, ":" in text or "@" in text))
    docs = [read(lines) for read, possible in (*readers, (read_google, ":" in text)) if possible]
    best = max(docs, key=lambda doc: (len(doc.entries), doc.style is not None), default=Doc())
    mixed = any(doc is not best and (doc.of_kind("param") or not doc.understood) for doc in docs)
    return replace(best, understood=False) if mixed else best
