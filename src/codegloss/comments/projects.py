"""What `write` and `check` need to know about the project around a file, each part found when first asked for."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from codegloss.comments.conventions import Conventions, conventions_of
from codegloss.comments.findings import Baseline
from codegloss.comments.hierarchy import Hierarchy
from codegloss.comments.history import History
from codegloss.comments.ledger import Ledger
from codegloss.errors import FileError, ignore
from codegloss.source.languages import language_of
from codegloss.source.parsing import functions_in
from codegloss.source.project import project_root
from codegloss.source.reading import read_source
from codegloss.source.walk import source_files

SAMPLED_FILES = 100


class Project:
    def __init__(self, root: Path | None, given: Sequence[str | Path], exclude: Sequence[str]) -> None:
        self.root = root
        self.hierarchy = Hierarchy(lambda: self._files)
        self.history = History(root) if root else None
        self._paths, self._exclude = [root] if root else given, exclude
        self._conventions: dict[str, Conventions] = {}

    @cached_property
    def ledger(self) -> Ledger:
        return Ledger(self.root)

    @cached_property
    def baseline(self) -> Baseline | None:
        return Baseline(self.root) if self.root else None

    def conventions(self, language: str) -> Conventions:
        if language not in self._conventions:
            self._conventions[language] = self._learn_conventions(language)
        return self._conventions[language]

    def _learn_conventions(self, language: str) -> Conventions:
        files = [path for path in self._files if language_of(path) == language]
        texts, documented = [], []
        for path in files[:: 1 + len(files) // SAMPLED_FILES]:
            with suppress(FileError):
                source = read_source(path)
                texts.append(source.text)
                functions = functions_in(source, tolerant=True)
                documented += [(each, source.text[slice(*each.doc_span)]) for each in functions if each.doc_span]
        return conventions_of(language, self.root, texts, documented)

    @cached_property
    def _files(self) -> list[Path]:
        return list(source_files(self._paths, self._exclude, ignore))


class Projects:
    """The projects that the files of one run belong to."""

    def __init__(self, given: Sequence[str | Path], exclude: Sequence[str]) -> None:
        self._given, self._exclude = given, exclude
        self._by_folder: dict[Path, Project] = {}
        self._by_root: dict[Path | None, Project] = {}

    def of(self, path: str | Path) -> Project:
        folder = Path(path).resolve().parent
        if folder not in self._by_folder:
            root = project_root(folder)
            self._by_folder[folder] = self._by_root.setdefault(root, Project(root, self._given, self._exclude))
        return self._by_folder[folder]
