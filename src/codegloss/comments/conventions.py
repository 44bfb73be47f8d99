"""How a project writes its comments: from its linters' settings, else from the comments it already has."""

import configparser
import re
import tomllib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from codegloss.comments.mood import DESCRIPTIVE, IMPERATIVE, mood_of
from codegloss.comments.parse import parse_doc
from codegloss.comments.prose import summary_of
from codegloss.source.function import Function

PYTHON_STYLES = ("google", "numpy", "sphinx")
_USUAL_WIDTHS = (79, 88, 100, 120)
_STYLE_KEYS = (
    "ruff.lint.pydocstyle.convention ruff.pydocstyle.convention pydocstyle.convention pydoclint.style "
    "flake8.docstring-convention"
)
_WIDTH_KEYS = (
    "ruff.lint.pycodestyle.max-doc-length flake8.max-doc-length ruff.line-length black.line-length "
    "flake8.max-line-length pycodestyle.max-line-length pylint.format.max-line-length"
)
_EDITORCONFIG_SUFFIX = {"python": "py", "java": "java"}


@dataclass(frozen=True, slots=True)
class Conventions:
    style: str = "google"
    mood: str = IMPERATIVE
    width: int = 88
    width_is_rule: bool = False  # set in the project's configuration, rather than guessed
    types: bool = True  # entries repeat the annotations
    summary_below_quotes: bool = False  # in docstrings of several lines
    quotes: str = '"""'


def conventions_of(
    language: str, root: Path | None, texts: Sequence[str], documented: Sequence[tuple[Function, str]]
) -> Conventions:
    """Learn from a sample of a project's files, and from its documented functions with their comments as written."""
    tools = _tool_settings(root) if root and language == "python" else {}
    docs = [(function, parse_doc(function.doc or "", language)) for function, _ in documented]
    moods = (mood_of(summary_of(function.doc or "", language)) for function, _ in documented)
    widths = [*_settings(tools, _WIDTH_KEYS), *(_editorconfig_widths(root, language) if root else ())]
    ruled_width = next((int(width) for width in widths if str(width).isdecimal()), None)
    conventions = Conventions(
        style="javadoc",
        mood=_commonest(filter(None, moods), IMPERATIVE if language == "python" else DESCRIPTIVE),
        width=ruled_width or (88 if "ruff" in tools or "black" in tools else _observed_width(texts, language)),
        width_is_rule=ruled_width is not None,
    )
    if language == "java":
        return conventions
    ruled_style = next((style for style in _settings(tools, _STYLE_KEYS) if style in PYTHON_STYLES), None)
    ruled_types = next(_settings(tools, "pydoclint.arg-type-hints-in-docstring"))
    typed = (
        any(entry.type for entry in doc.of_kind("param")) or bool(doc.types)
        for function, doc in docs
        if doc.of_kind("param") and any(parameter.annotation for parameter in function.parameters)
    )
    below = (bool(re.match(r"\w*(\"\"\"|''') *\n", written)) for _, written in documented if "\n" in written)
    return replace(
        conventions,
        style=ruled_style or _commonest((doc.style for _, doc in docs if doc.entries and doc.style), "google"),
        types=str(ruled_types).lower() != "false" if "pydoclint" in tools else _commonest(typed, True),
        summary_below_quotes=_commonest(below, False),
        quotes=_commonest((written[-3:] for _, written in documented if written.endswith(("'''", '"""'))), '"""'),
    )


def _commonest[T](values: Iterable[T], default: T) -> T:
    counts = Counter(values)
    return max(counts, key=lambda value: (counts[value], value == default), default=default)


def _observed_width(texts: Sequence[str], language: str) -> int:
    """Return the narrowest usual limit that nearly every line keeps to."""
    lengths = sorted(len(line) for text in texts for line in text.split("\n"))
    if len(lengths) < 200:  # too few to have come near a limit
        return 88 if language == "python" else 100
    return next((width for width in _USUAL_WIDTHS if lengths[len(lengths) * 99 // 100] <= width), _USUAL_WIDTHS[-1])


def _tool_settings(root: Path) -> dict[str, Any]:
    """Gather other tools' settings by tool name. Those tools, not we, complain about a broken file."""
    tools: dict[str, Any] = {}
    for name in ("tox.ini", "setup.cfg", ".flake8", ".pydocstyle"):
        tools |= {
            tool: {key.replace("_", "-"): value for key, value in keys.items()} for tool, keys in _ini(root / name)
        }
    tools |= _toml(root / "pyproject.toml").get("tool", {})
    ruff = _toml(root / ".ruff.toml") or _toml(root / "ruff.toml")
    return tools | {"ruff": ruff} if ruff else tools


def _settings(tools: dict[str, Any], dotted_keys: str) -> Iterator[Any]:
    for key in dotted_keys.split():
        value: Any = tools
        for part in key.split("."):
            value = value.get(part) if isinstance(value, dict) else None
        yield value


def _editorconfig_widths(root: Path, language: str) -> Iterator[str]:
    applies = re.compile(rf"\*+|\*+\.(\{{.*)?\b{_EDITORCONFIG_SUFFIX[language]}\b(.*\}})?")
    for pattern, keys in reversed(_ini(root / ".editorconfig")):
        if applies.fullmatch(pattern) and "max_line_length" in keys:
            yield keys["max_line_length"]


def _toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text("utf-8-sig"))
    except OSError, ValueError:
        return {}


def _ini(path: Path) -> list[tuple[str, dict[str, str]]]:
    parser = configparser.RawConfigParser(strict=False, inline_comment_prefixes=("#", ";"))
    try:
        parser.read_string("[top]\n" + path.read_text("utf-8-sig"))  # .editorconfig has keys above its sections
    except OSError, ValueError, configparser.Error:
        return []
    return [(name, dict(parser[name])) for name in parser.sections()]
