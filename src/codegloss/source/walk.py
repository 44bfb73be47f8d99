"""Find the source files that a person wrote."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from pathspec import GitIgnoreSpec

from codegloss.errors import CodeglossError, FileError, OnError, fail
from codegloss.source.languages import language_of
from codegloss.source.project import project_root

_FOREIGN_FOLDERS = frozenset(
    ("__pycache__", "node_modules", "site-packages", "dist-packages", "__pypackages__", "vendor", "_vendor", "vendored",
     "_vendored", "third_party", "thirdparty", "generated-sources", "generated-test-sources")
)  # fmt: skip
# These are build output only beside a build file: elsewhere they may be ordinary packages.
_OUTPUT_FOLDERS = frozenset(("build", "dist", "target"))
_BUILD_FILES = frozenset(("setup.py", "pyproject.toml", "pom.xml", "build.gradle", "build.gradle.kts"))
_GENERATED = re.compile(
    rb"^\W*(?:@generated\b|(?:code |file |this (?:file|code|class|module) (?:is|was|has been) )?"
    rb"(?:(?:auto(?:matically)?[- ]?)generated\b|generated (?:by|from|automatically)\b))"
    rb"|^\W.*\bgenerated\b.*\bdo not (?:edit|modify)\b",
    re.IGNORECASE | re.MULTILINE,
)
HEAD_BYTES = 1500

_Watch = Callable[[Path], None]
_Rules = tuple[tuple[Path, GitIgnoreSpec], ...]  # each with the folder that it speaks for, outermost first


def source_files(
    paths: Iterable[str | Path], exclude: Sequence[str] = (), on_error: OnError = fail, watch: _Watch = lambda _: None
) -> Iterator[Path]:
    """Yield each file named, and the source files under each folder named, once.

    `watch` is told of each folder and file that the result depends on, just before it is read.
    """
    seen: set[Path] = set()
    walker = _Walker(exclude, on_error, watch)
    for path in map(Path, paths):
        if "::" in path.name and not os.path.lexists(path):
            on_error(FileError(path, "No such file; only `explain` and `similar` take FILE::NAME"))
            continue
        found = walker.under(path) if os.path.isdir(path) else iter([path])  # noqa: PTH112 (never raises)
        empty = True
        for file in found:
            empty = False
            if (real := Path(os.path.realpath(file))) not in seen:
                seen.add(real)
                yield file
        if empty:
            on_error(FileError(path, "no Python or Java files here, or all are ignored"))


def is_foreign_folder(name: str) -> bool:
    return name.startswith(".") or name in _FOREIGN_FOLDERS


def is_generated(head: bytes) -> bool:
    """Tell from the comments that open a file whether a program wrote it."""
    return bool(_GENERATED.search(re.split(rb"(?m)^\s*(?:def|class|public) ", head[:HEAD_BYTES], maxsplit=1)[0]))


class _Walker:
    def __init__(self, exclude: Sequence[str], on_error: OnError, watch: _Watch) -> None:
        try:
            self.exclude = GitIgnoreSpec.from_lines(exclude)
        except ValueError as error:
            raise CodeglossError(f"--exclude: {error}") from error
        self.on_error, self.watch = on_error, watch

    def under(self, top: Path) -> Iterator[Path]:
        """Walk a folder in name order. Links to folders are not followed, so loops cannot form."""
        real = top.resolve()
        stack = [(top, real, self._inherited_rules(real))]
        bases = {real, project_root(real) or real, Path.cwd()}  # an --exclude glob may start from any of these
        while stack:
            shown, folder, rules = stack.pop()
            self.watch(folder)
            try:
                entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
            except OSError as error:
                self.on_error(FileError(shown, error.strerror or str(error)))
                continue
            names = {entry.name for entry in entries}
            if folder != real and names & {"pyvenv.cfg", "conda-meta"}:
                continue
            if ".gitignore" in names:
                rules += self._rules_of(folder)
            below = []
            for entry in entries:
                path = folder / entry.name
                if entry.is_dir(follow_symlinks=False):
                    output = entry.name in _OUTPUT_FOLDERS and names & _BUILD_FILES
                    if not (is_foreign_folder(entry.name) or output or self._ignored(path, "/", rules, bases)):
                        below.append((shown / entry.name, path, rules))
                elif language_of(path) and not self._ignored(path, "", rules, bases) and self._authored(path):
                    yield shown / entry.name
            stack += reversed(below)

    def _inherited_rules(self, folder: Path) -> _Rules:
        """Collect the ignore files between the repository's top and a folder, unless they ignore that folder."""
        top = next((parent for parent in (folder, *folder.parents) if os.path.lexists(parent / ".git")), folder)
        above = [parent for parent in reversed(folder.parents) if parent.is_relative_to(top)]
        rules = sum(map(self._rules_of, above), ())
        return () if self._ignored(folder, "/", rules, set()) else rules

    def _rules_of(self, folder: Path) -> _Rules:
        self.watch(file := folder / ".gitignore")
        try:
            lines = file.read_text("utf-8-sig", errors="replace").splitlines()
        except OSError:
            return ()
        return ((folder, GitIgnoreSpec.from_lines(filter(_is_pattern, lines))),)

    def _ignored(self, path: Path, slash: str, rules: _Rules, bases: set[Path]) -> bool:
        if self.exclude and any(
            self.exclude.match_file(path.relative_to(base).as_posix() + slash)
            for base in bases
            if path.is_relative_to(base)
        ):
            return True
        for base, spec in reversed(rules):
            verdict = spec.check_file(path.relative_to(base).as_posix() + slash).include
            if verdict is not None:
                return verdict
        return False

    def _authored(self, path: Path) -> bool:
        self.watch(path)
        try:
            if not path.is_file():
                return not path.is_dir()  # reading it will name the cause
            with path.open("rb") as file:
                return not is_generated(file.read(HEAD_BYTES))
        except OSError:
            return True


def _is_pattern(line: str) -> bool:
    """Git passes over a malformed line; pathspec raises."""
    try:
        GitIgnoreSpec.from_lines([line])
    except ValueError:
        return False
    return True
