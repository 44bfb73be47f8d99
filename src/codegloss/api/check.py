"""Find the doc comments that disagree with their code, and count the functions that have none."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, Unpack

from codegloss.api.commenter import OpenCommenter, session_opener
from codegloss.api.mismatch import mismatch_findings
from codegloss.comments.findings import MISMATCH, Coverage, Finding, is_silenced
from codegloss.comments.loading import load_files
from codegloss.comments.projects import Project, Projects
from codegloss.comments.rules import signature_findings
from codegloss.comments.selection import needs_comment
from codegloss.comments.stale import stale_findings
from codegloss.comments.suspects import Suspect, suspects_in
from codegloss.errors import CodeglossError, FileError, OnError, fail
from codegloss.settings import Options, Settings
from codegloss.source.function import Function
from codegloss.source.parsing import functions_in
from codegloss.source.reading import Source
from codegloss.source.walk import source_files

_JUDGED_TOGETHER = 100  # suspects; one file's are too few to keep the cores busy


def check(
    paths: str | Path | Sequence[str | Path],
    *more: str | Path,
    mismatch: bool = True,
    since: str | None = None,
    baseline: bool = True,
    on_error: OnError = fail,
    **options: Unpack[Options],
) -> list[Finding]:
    """Return the exact findings, then the mismatches. `on_error` gets each bad file; by default it raises."""
    named = [*([paths] if isinstance(paths, str | Path) else paths), *more]
    settings = Settings.load(named, **options)
    checker = Checker(named, since=since, baseline=baseline, exclude=settings.exclude, on_error=on_error)
    return [*checker.exact(), *(checker.mismatches(session_opener(settings, named)) if mismatch else ())]


class _File(NamedTuple):
    source: Source
    project: Project
    functions: list[Function]
    checked: list[Function]  # with `since`, the changed ones


class Checker:
    """One run over some paths. Ask for `exact` first: it reads the files."""

    def __init__(
        self,
        paths: Sequence[str | Path],
        *,
        since: str | None = None,
        baseline: bool = True,
        exclude: Sequence[str] = (),
        on_error: OnError = fail,
    ) -> None:
        self._paths, self._since, self._baseline = paths, since, baseline
        self._exclude, self._on_error = exclude, on_error
        self._projects = Projects(paths, exclude)
        self._files: list[_File] = []
        self._commits: dict[Project, str] = {}
        self.accepted = 0  # findings that the baseline hid

    def exact(self, processes: int = 1) -> Iterator[Finding]:
        """Yield the findings that need no model, file by file."""
        for loaded in load_files(list(source_files(self._paths, self._exclude, self._on_error)), processes):
            try:
                if isinstance(loaded, FileError):
                    raise loaded
                file = self._file(*loaded)
            except FileError as error:
                self._on_error(error)
                continue
            self._files.append(file)
            documented = [function for function in file.checked if function.doc]
            findings = [finding for function in documented for finding in signature_findings(function)]
            if file.project.history:
                findings += stale_findings(file.source, documented, file.functions, file.project.history)
            by_place = {(function.name, function.line): function for function in documented}
            for finding in sorted(findings, key=lambda finding: finding.line):
                if self._stands(finding, by_place[finding.name, finding.line], file):
                    yield finding

    @property
    def files(self) -> int:
        return len(self._files)

    def mismatches(self, open_model: OpenCommenter, advance: Callable[[], None] = lambda: None) -> Iterator[Finding]:
        """Yield the comments that seem to describe other code. The model is opened only if words raise a doubt."""
        model, suspects = None, list[Suspect]()
        for file in self._files:
            judged = [each for each in file.checked if each.doc and not self._is_ours(each, file.project)]
            suspects += [
                suspect
                for suspect in suspects_in(judged, file.functions)
                if self._stands(Finding.about(suspect.function, MISMATCH, "", suspect.sentence), suspect.function, file)
            ]
            if len(suspects) >= (1 if file is self._files[-1] else _JUDGED_TOGETHER):
                model = model or open_model()
                yield from mismatch_findings(suspects, model)
                suspects = []
            advance()

    def coverage(self) -> list[Coverage]:
        """Count, in each file, the functions that `write` would consider."""
        counted = []
        for file in self._files:
            wanted = [function for function in file.checked if needs_comment(function, file.project.hierarchy)]
            if wanted:
                counted.append(Coverage(file.source.path, sum(bool(each.doc) for each in wanted), len(wanted)))
        return counted

    def accept(self, findings: Iterable[Finding], rules: Sequence[str]) -> None:
        """Make these the baseline's findings for the functions that were checked with these rules."""
        checked: dict[Project, list[Function]] = defaultdict(list)
        found = defaultdict(list)
        for file in self._files:
            checked[file.project] += file.checked
        for finding in findings:
            found[self._projects.of(finding.path)].append(finding)
        for project, functions in checked.items():
            if not project.baseline:
                raise CodeglossError("a baseline needs a project: a folder with .git, pyproject.toml or a build file")
            project.baseline.renew(functions, rules, found[project])

    def _file(self, source: Source, functions: list[Function]) -> _File:
        project = self._projects.of(source.path)
        project.hierarchy.learn(source.path, functions)
        unchanged = self._functions_before(source, project) if self._since else set()
        checked = [function for function in functions if not unchanged or _content(function) not in unchanged]
        return _File(source, project, functions, checked)

    def _functions_before(self, source: Source, project: Project) -> set[tuple[str, ...]]:
        if not project.history or not self._since:
            raise FileError(source.path, "is not in a git repository, which --since needs")
        if project not in self._commits:
            self._commits[project] = project.history.commit(self._since)
        if old := project.history.version_at(self._commits[project], source):
            with suppress(FileError):
                return set(map(_content, functions_in(old, tolerant=True)))
        return set()

    def _stands(self, finding: Finding, function: Function, file: _File) -> bool:
        if is_silenced(finding, function, file.source.text):
            return False
        in_baseline = self._baseline and finding in (file.project.baseline or ())
        self.accepted += in_baseline
        return not in_baseline

    @staticmethod
    def _is_ours(function: Function, project: Project) -> bool:
        """Our own comment on unchanged code would only have the model judge itself."""
        return project.ledger.wrote(function) and not project.ledger.outdated(function)


def _content(function: Function) -> tuple[str, ...]:
    return function.name, function.code, function.doc or ""
