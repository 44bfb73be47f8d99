"""The paper's data: numpy 1.11.0, scipy 0.17.0 and scikit-learn 0.17.1, compiled but never imported."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from codegloss.errors import CodeglossError, FileError
from codegloss.source.function import Function
from codegloss.source.languages import language_of
from codegloss.source.parsing import functions_in
from codegloss.source.reading import decode_source
from codegloss.topic_model.arrays import Rows
from codegloss.training.cleaning import is_fit_file
from codegloss.training.corpus import Folder
from codegloss.training.manifest import Package, fetch
from codegloss.training.topics.compiling import Compiled, compile_functions

_FEWEST = 50
_WHEEL = "cp34-cp34m-manylinux1_x86_64.whl"
_HASHES = {
    ("numpy", "1.11.0"): "b8f4afab6b8438036a99cf3384eccc7da6286c6e6077cfedb5651fd5fdcaeda0",
    ("scipy", "0.17.0"): "7e52f7f62ebd5fc44d91f2a1e5ad3bc39dadb6284c4154a16d44f6000b8b7994",
    ("scikit_learn", "0.17.1"): "5c08809cdccb29ca7d5dcd5937bb9afa945750d3e136afdd73851f6e33f4e786",
}


def library_files() -> Iterator[tuple[str, bytes]]:
    packages = [
        Package("python", name, version, "train", "BSD-3-Clause", f"{name}-{version}-{_WHEEL}", sha256)
        for (name, version), sha256 in _HASHES.items()
    ]
    fetch(packages, None, ("--platform=manylinux1_x86_64", "--python-version=3.4", "--abi=cp34m"))
    for package in packages:
        yield from sorted(package.files())


def folder_files(folders: Iterable[Path]) -> Iterator[tuple[str, bytes]]:
    for folder in folders:
        named = ((f"{folder.resolve().name}/{path}", raw) for path, raw in Folder(folder).files())
        yield from ((path, raw) for path, raw in named if language_of(path) == "python")


@dataclass(frozen=True)
class Split:
    train: Rows
    valid: Rows
    test: Rows


@dataclass(frozen=True)
class Library:
    functions: list[Function]  # the undocumented too: they are context
    compiled: list[Compiled]
    skipped: list[str]  # files that this interpreter cannot compile

    @classmethod
    def of(cls, files: Iterable[tuple[str, bytes]]) -> Library:
        library = cls([], [], [])
        for path, raw in files:
            if is_fit_file(path, raw):
                try:
                    source = decode_source(raw, path, "python")
                    found = compile_functions(source, functions_in(source))
                except FileError:
                    library.skipped.append(path)
                    continue
                library.functions.extend(found)
                library.compiled.extend(found.values())
        return library

    @property
    def documented(self) -> Rows:
        return np.flatnonzero([bool(function.doc) for function in self.functions])

    def split(self, by_module: bool, seed: int) -> Split:
        """Keep a fifth for testing, as the paper does, and a tenth for every choice that we make."""
        rows = self.documented
        if len(rows) < _FEWEST:
            raise CodeglossError(f"the study needs {_FEWEST} documented Python functions, and found {len(rows)}")
        groups = np.unique([self.functions[row].path if by_module else row for row in rows], return_inverse=True)[1]
        ranks = np.random.default_rng(seed).permutation(groups.max() + 1)[groups]
        before = np.searchsorted(np.sort(ranks), ranks) / len(rows)
        parts = rows[before >= 0.3], rows[(before >= 0.2) & (before < 0.3)], rows[before < 0.2]
        if not all(map(len, parts)):
            raise CodeglossError("too few modules to split into training, validation and test")
        return Split(*parts)
