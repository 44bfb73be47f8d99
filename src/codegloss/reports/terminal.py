"""Summaries and search results as text for a terminal."""

import shutil
import sys
import textwrap
from collections.abc import Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from codegloss.api.records import Summary
    from codegloss.api.search import Hit

_NAME_WIDTH = 34


def printable(text: str) -> str:
    """Spell out whatever a terminal would act on instead of showing."""
    return text if text.isprintable() else "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


class SummaryTable:
    """Formats one row at a time, under a heading for each file."""

    def __init__(self) -> None:
        self._path: str | None = None
        self._width = shutil.get_terminal_size().columns if sys.stdout.isatty() else 0

    def rows(self, summary: Summary) -> str:
        lines = []
        if summary.path != self._path:
            lines += [""] * (self._path is not None) + [printable(summary.path)]
            self._path = summary.path
        label = f"{summary.line:>6}  {printable(summary.name):<{_NAME_WIDTH}} {summary.confidence:>4.0%}  "
        lines.append(self._wrapped(label, summary.summary))
        for (kind, name), text in summary.descriptions.items():
            lines.append(self._wrapped(f"{'':10}{printable(f'{kind} {name}'):<{_NAME_WIDTH + 4}} ", text))
        return "\n".join(lines)

    def _wrapped(self, label: str, text: str) -> str:
        margin = " " * (_NAME_WIDTH + 15)
        if self._width < len(margin) + 25 or len(label) > self._width - 20:
            return label + printable(text)
        return textwrap.fill(printable(text), self._width, initial_indent=label, subsequent_indent=margin) or label


def hit_table(hits: Sequence[Hit]) -> str:
    """Give each function's place in a form that editors open, and under it what the function says of itself."""
    return "\n".join(
        f"{hit.score:5.2f}  {printable(f'{hit.path}:{hit.line}: {hit.name}')}\n{'':9}{printable(hit.headline)}"
        for hit in hits
    )
