"""Make generated text inert: it cannot end a comment, form an escape, or start a section, tag or doctest."""

import html
import re
import unicodedata

from codegloss.comments.headings import KIND_OF_TITLE

_HEADING = re.compile(rf"\b({'|'.join(KIND_OF_TITLE)}) ?:+", re.IGNORECASE)
_JAVA_ACTIVE = re.compile(r"@|(?<=\*)/|\\(?=u)|^[*/]")


def visible(text: str) -> str:
    """Return one line without control, direction or unassigned characters."""
    spaced = " ".join(text.split())
    return " ".join("".join(char for char in spaced if char.isprintable()).split())


def python_prose(text: str, encoding: str) -> str:
    """Prepare a sentence for a docstring. Its backslashes depend on the literal, and are left to the caller."""
    fitted = visible("".join(char if _fits(char, encoding) else _ascii_likeness(char) for char in visible(text)))
    inert = re.sub(r"([\"'>])\1{2,}", r"\1", _HEADING.sub(r"\1", fitted))
    return re.sub(r"^(?:[\s:@=-]|\.\.)+", "", inert)


def python_code(text: str, encoding: str) -> str:
    """Prepare a name or annotation, which came from the file and so nearly always fits as it is."""
    return re.sub(r"([\"'])\1{2,}", r"\1", "".join(char for char in visible(text) if _fits(char, encoding)))


def java_prose(text: str, encoding: str) -> str:
    """Prepare a sentence for Javadoc, which is HTML."""
    escaped = _JAVA_ACTIVE.sub(lambda match: f"&#{ord(match[0])};", html.escape(visible(text), quote=False))
    return "".join(char if _fits(char, encoding) else f"&#{ord(char)};" for char in escaped)


def _fits(char: str, encoding: str) -> bool:
    return char.encode(encoding, "ignore").decode(encoding) == char


def _ascii_likeness(char: str) -> str:
    if unicodedata.category(char) == "Pd":
        return "-"
    if unicodedata.category(char) in ("Pi", "Pf"):
        return "'"
    return unicodedata.normalize("NFKD", char).encode("ascii", "ignore").decode()
