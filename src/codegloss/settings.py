"""The options that commands share, and their defaults from a project's configuration file."""

import os
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, TypedDict, Unpack, get_args

from codegloss.errors import CodeglossError, FileError
from codegloss.source.project import project_root

InterpreterName = Literal["attention", "deletion", "none"]
Revision = Literal["lookups", "plain"]
Format = Literal["table", "jsonl"]
Level = Literal["function", "class", "module", "package"]


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Options(TypedDict, total=False):
    """`Settings` as keyword arguments. None leaves the default."""

    model: str | Path | None
    interpreter: InterpreterName | None
    revision: Revision | None
    context: bool | None
    exclude: Sequence[str] | None
    cache: bool | None
    threads: int | None
    format: Format | None


@dataclass(frozen=True)
class Settings:
    model: str = "default"
    interpreter: InterpreterName | None = None  # attention, if the model has it
    revision: Revision = "lookups"
    context: bool = True
    exclude: tuple[str, ...] = ()
    cache: bool = True
    threads: int = field(default_factory=lambda: min(8, available_cores()))
    format: Format = "table"

    @classmethod
    def load(cls, near: Sequence[str | Path] = (), **options: Unpack[Options]) -> Settings:
        """Combine the options with the configuration of the first path's project. Excludes add up."""
        given = _checked({name: value for name, value in options.items() if value is not None})
        configured = _configured(project_root(near[0] if near else Path.cwd()) or Path.cwd())
        exclude = (*configured.get("exclude", ()), *given.get("exclude", ()))
        combined: dict[str, Any] = configured | given | {"exclude": exclude}
        return cls(**combined)


def is_address(model: str) -> bool:
    return "://" in model


_CHOICES = {"interpreter": get_args(InterpreterName), "revision": get_args(Revision), "format": get_args(Format)}


def _checked(values: dict[str, Any]) -> dict[str, Any]:
    for name, value in values.items():
        if name in _CHOICES:
            valid, wanted = value in _CHOICES[name], "one of " + ", ".join(_CHOICES[name])
        elif name in ("context", "cache"):
            valid, wanted = isinstance(value, bool), "true or false"
        elif name == "threads":
            valid, wanted = type(value) is int and 1 <= value <= 256, "a whole number from 1 to 256"
        elif name == "exclude":
            valid = isinstance(value, list | tuple) and all(isinstance(glob, str) for glob in value)
            wanted = "a list of globs"
        elif name == "model":
            valid, wanted = isinstance(value, str | Path), "a name, a folder or a URL"
        else:
            raise CodeglossError(f"unknown setting {name!r}")
        if not valid:
            raise CodeglossError(f"{name} must be {wanted}")
    return values | ({"model": str(values["model"])} if "model" in values else {})


def _configured(root: Path) -> dict[str, Any]:
    own = (root / "codegloss.toml").is_file()
    file = root / ("codegloss.toml" if own else "pyproject.toml")
    if not file.is_file():
        return {}
    try:
        if not own and b"codegloss" not in file.read_bytes():  # then a fault in it is none of our business
            return {}
        document = tomllib.loads(file.read_text("utf-8-sig"))
        values = _checked(document.get("tool", {}).get("codegloss", document if own else {}))
    except (OSError, ValueError, AttributeError, CodeglossError) as error:
        raise FileError(file, str(error)) from error
    if is_address(model := values.get("model", "default")):
        raise FileError(file, "a configuration file cannot name a model URL; pass it with --model")
    return values | ({"model": str(root / model)} if model not in ("default", "small") else {})
