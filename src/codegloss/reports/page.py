"""Explanations as one HTML page that needs nothing outside itself."""

import base64
import hashlib
from collections.abc import Iterable
from importlib.resources import files
from pathlib import Path, PurePath
from typing import Any

from jinja2 import Environment, StrictUndefined
from markupsafe import Markup

from codegloss.api.explain import Explanation
from codegloss.errors import FileError
from codegloss.reports.markup import Piece, mark_up
from codegloss.reports.terminal import printable
from codegloss.source.languages import language_of


def check_destination(path: Path) -> None:
    """Fail before the work, not after it. `--html a.py b.py` is a slip that must not cost a source file."""
    if language_of(path):
        raise FileError(path, "--html takes the page to write, and this names a source file")
    if path.is_dir() or not path.absolute().parent.is_dir():
        raise FileError(path, "--html needs the name of a file in a folder that exists")


def page(explanations: Iterable[Explanation], title: str) -> str:
    return rendered("page", title, functions=list(map(_function, explanations)))


def rendered(name: str, title: str, **values: object) -> str:
    """Fill the template of a name. Every page has `page.css` and `shared.js` before its own style and script."""
    template, script = _templates(f"{name}.html"), _templates("shared.js", f"{name}.js")
    style = _templates(*dict.fromkeys(["page.css", f"{name}.css"]))
    environment = Environment(autoescape=True, undefined=StrictUndefined)
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return environment.from_string(template).render(
        title=printable(title),
        # The browser itself then refuses every request, and every script and style but these two.
        policy=f"default-src 'none'; img-src data:; style-src {_hash(style)}; script-src {_hash(script)}",
        style=Markup(style),
        script=Markup(script),
        **values,
    )


def _templates(*names: str) -> str:
    return "".join(files("codegloss.reports").joinpath("templates", name).read_text("utf-8") for name in names)


def _function(explanation: Explanation) -> dict[str, Any]:
    marked = mark_up(explanation)
    return {
        "path": printable(PurePath(explanation.path).as_posix()),
        "name": printable(explanation.name),
        "line": explanation.line,
        "confidence": explanation.confidence,
        "words": [word._asdict() | {"source": printable(word.source)} for word in marked.words],
        "sentences": list(marked.sentences.items()),
        "lines": [(number, list(map(_visible, pieces)), seen) for number, pieces, seen in marked.lines],
        "comments": [(printable(label), _visible(piece)) for label, piece in marked.comments],
    }


def _visible(piece: Piece) -> Piece:
    """Spell out invisible characters, such as those that make code read in another order than it runs."""
    return piece._replace(text="\t".join(map(printable, piece.text.split("\t"))))


def _hash(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
