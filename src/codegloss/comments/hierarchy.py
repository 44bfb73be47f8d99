"""Which of a project's classes extend which, found without parsing more files than a question needs."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path

from codegloss.errors import FileError
from codegloss.source.function import Function
from codegloss.source.parsing import functions_in
from codegloss.source.reading import read_source

_HEADERS = {
    "python": re.compile(r"class (\w+)(?:\[[^\]]*\])?(?:\(([^)]*)\))?:"),
    "java": re.compile(r"(?:class|interface) +([A-Z][\w$]*)([^{;*]*)\{"),
}
_TYPE_ARGUMENTS = re.compile(r"<(?:[^<>]|<[^<>]*>)*>|\[[^\]]*\]|\w+ *= *[\w.]+|\bpermits\b[^{]*")


class Hierarchy:
    """Classes are matched by their simple names."""

    def __init__(self, files: Callable[[], Iterable[Path]]) -> None:
        self._files = files
        self._resolved = cache(lambda path: Path(path).resolve())
        self._methods: dict[Path, set[tuple[str, str, int]]] = {}

    def learn(self, path: str | Path, functions: Iterable[Function]) -> None:
        """Note the methods of a file that was parsed anyway."""
        inherited = (each for each in functions if each.owner and "private" not in each.modifiers)
        self._methods[self._resolved(path)] = {(each.owner, *_method_key(each)) for each in inherited}

    def ancestors(self, function: Function) -> set[str]:
        found, waiting = set(), list(function.bases)
        while waiting:
            if (name := waiting.pop()) not in found:
                found.add(name)
                waiting += [base for _, bases in self._declarations(function, name) for base in bases]
        return found

    def overrides(self, function: Function) -> bool:
        """Tell whether one of the project's classes above this method's has a method like it."""
        return any(
            (name, *_method_key(function)) in self._methods_in(path)
            for name in self.ancestors(function)
            for path, _ in self._declarations(function, name)
            if name != function.owner or path != self._resolved(function.path)
        )

    def _declarations(self, function: Function, name: str) -> list[tuple[Path, list[str]]]:
        """A class in the function's own file hides others of its name."""
        everywhere = self._classes.get((function.language, name), [])
        here = self._resolved(function.path)
        return [each for each in everywhere if each[0] == here and name != function.owner] or everywhere

    @cached_property
    def _classes(self) -> dict[tuple[str, str], list[tuple[Path, list[str]]]]:
        classes = defaultdict(list)
        for path in self._files():
            with suppress(FileError):
                source = read_source(path)
                for name, header in _HEADERS[source.language].findall(source.text):
                    bases = re.findall(r"[\w$]+(?![\w$.])", _TYPE_ARGUMENTS.sub("", header))
                    classes[source.language, name].append((self._resolved(source.path), bases))
        return classes

    def _methods_in(self, path: Path) -> set[tuple[str, str, int]]:
        if path not in self._methods:
            self._methods[path] = set()
            with suppress(FileError):
                self.learn(path, functions_in(read_source(path), tolerant=True))
        return self._methods[path]


def _method_key(function: Function) -> tuple[str, int]:
    return function.short_name, len(function.parameters) if function.language == "java" else 0
