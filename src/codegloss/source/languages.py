"""The languages we read. Adding one means adding its file and naming it here."""

from pathlib import Path

from codegloss.source.java import Java
from codegloss.source.python import Python
from codegloss.source.syntax import Language

LANGUAGES: dict[str, Language] = {language.name: language for language in (Python(), Java())}
SUFFIXES = {suffix: language.name for language in LANGUAGES.values() for suffix in language.suffixes}


def language_of(path: str | Path) -> str | None:
    return SUFFIXES.get(Path(path).suffix.lower())
