"""Where a file's project begins."""

import os
from pathlib import Path

_MARKERS = (
    ".git",
    "pyproject.toml",
    "pom.xml",
    "build.gradle",
    "build.gradle.kts",
    "settings.gradle",
    "settings.gradle.kts",
)


def project_root(path: str | Path) -> Path | None:
    """Return the nearest folder at or above `path` that marks a project: never the home folder or one above it."""
    home = Path.home().resolve()
    start = Path(path).resolve()
    for folder in (start, *start.parents):
        if home.is_relative_to(folder):
            return None
        if any(os.path.lexists(folder / marker) for marker in _MARKERS):
            return folder
    return None
