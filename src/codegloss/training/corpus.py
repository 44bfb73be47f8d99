"""Build a corpus of (function, summary) pairs from packages or folders."""

import gzip
import json
import sysconfig
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path, PurePath

from codegloss.errors import FileError, ignore
from codegloss.source.languages import language_of
from codegloss.source.parsing import functions_in
from codegloss.source.reading import decode_source
from codegloss.source.walk import source_files
from codegloss.storage import Store, digest
from codegloss.training.cleaning import fingerprints, is_beside_the_point, is_fit_file
from codegloss.training.labels import labelled_pairs
from codegloss.training.manifest import Package
from codegloss.training.pairs import FORMAT, LABELLED, SPLITS, Pair, split_file

MOST_ROWS = {"python": 1200, "java": 2500}  # for one package, so that none dominates
MOST_REPEATS = 3  # of one summary in one project
_CLEANING_VERSION = 1

_Row = tuple[str, str, str, list[str]]  # JSON, language, summary, fingerprints


@dataclass(frozen=True)
class Folder:
    """A project on disk."""

    path: Path
    split: str = "train"
    exclude: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return str(self.path)

    def files(self) -> Iterator[tuple[str, bytes]]:
        for file in source_files([self.path], self.exclude, ignore):
            if file.is_file():
                yield file.name if file == self.path else file.relative_to(self.path).as_posix(), file.read_bytes()


def split_folders(paths: Sequence[Path], exclude: Sequence[str]) -> list[Folder]:
    """Hold out one folder in ten for validation and, given ten or more, one in ten for testing."""
    ordered = sorted(paths, key=lambda path: digest(path.resolve().name))
    splits = {1: "valid", 9: "test"}
    return [Folder(path, splits.get(rank % 10, "train"), tuple(exclude)) for rank, path in enumerate(ordered)]


def build_corpus(
    projects: Sequence[Package | Folder], out: Path, workers: int, advance: Callable[[], None]
) -> Counter[tuple[str, str]]:
    """Write the corpus, and return the number of pairs for each language and split."""
    out.mkdir(parents=True, exist_ok=True)
    (out / "corpus.json").unlink(missing_ok=True)  # it marks a finished corpus
    counts: Counter[tuple[str, str]] = Counter()
    listed = []
    with ExitStack() as stack:
        pool = stack.enter_context(ProcessPoolExecutor(workers))
        files = {split: stack.enter_context(gzip.open(split_file(out, split), "wt", 2, "utf-8")) for split in SPLITS}
        seen = _standard_library_fingerprints()
        for project, rows in zip(projects, pool.map(_rows_of, projects), strict=True):
            before = counts.total()
            for line, language, is_target in _without_duplicates(rows, seen):
                files[project.split].write(line + "\n")
                counts[language, project.split] += is_target
            listed.append({"name": project.name, "split": project.split, "pairs": counts.total() - before})
            advance()
        packages = [project for project in projects if isinstance(project, Package)]
        with gzip.open(split_file(out, LABELLED), "wt", 2, "utf-8") as file:
            file.writelines(pool.map(_labelled_rows, packages))
    (out / "corpus.json").write_text(json.dumps({"format": FORMAT, "projects": listed}, indent=1), "utf-8")
    return counts


def pairs_in(files: Iterable[tuple[str, bytes]]) -> Iterator[Pair]:
    for path, raw in files:
        if (
            (language := language_of(path))
            and is_fit_file(path, raw)
            and (b'"""' in raw or b"/**" in raw or b"'''" in raw)
        ):
            try:
                functions = functions_in(decode_source(raw, path, language), tolerant=True)
            except FileError:
                continue
            yield from filter(
                None, (Pair.of(function) for function in functions if function.doc and len(function.code) < 12_000)
            )


def _rows_of(project: Package | Folder) -> list[_Row]:
    if isinstance(project, Folder):
        return [_row(pair, project.name) for pair in pairs_in(project.files())]
    store, key = Store("corpus"), digest(_CLEANING_VERSION, project.name, project.sha256)
    if stored := store.get(key):
        return [tuple(row) for row in json.loads(gzip.decompress(stored))]
    # Whole folders in a fixed shuffle: a capped package keeps both its variety and its neighbours.
    files = [file for file in project.files() if not is_beside_the_point(file[0])]
    files.sort(key=lambda file: (digest(PurePath(file[0]).parent.as_posix()), file[0]))
    capped = zip(range(MOST_ROWS[project.language]), pairs_in(files), strict=False)
    rows = [_row(pair, project.name) for _, pair in capped]
    store.put(key, gzip.compress(json.dumps(rows).encode(), 1))
    return rows


def _labelled_rows(package: Package) -> str:
    return "".join(pair.to_json(package.name) + "\n" for pair in labelled_pairs(package))


def _row(pair: Pair, project: str) -> _Row:
    prints = fingerprints(pair.function, pair.function.doc or "")
    return pair.to_json(project), pair.function.language, pair.summary, list(prints)


def _without_duplicates(rows: list[_Row], seen: set[str]) -> Iterator[tuple[str, str, bool]]:
    """Drop what another project has. A project's repeats of itself stay as context, as they would for a user."""
    own: set[str] = set()
    repeats: Counter[str] = Counter()
    for line, language, summary, prints in rows:
        if seen.isdisjoint(prints):
            repeats[summary] += 1
            if summary and (repeats[summary] > MOST_REPEATS or not own.isdisjoint(prints)):
                line, summary = json.dumps(json.loads(line) | {"reference": "", "descriptions": []}), ""
            own.update(prints)
            yield line, language, bool(summary)
    seen |= own


def _standard_library_fingerprints() -> set[str]:
    """We test on the standard library, so its copies in other packages must stay out."""
    library = Folder(Path(sysconfig.get_path("stdlib")), exclude=("test/", "tests/", "idlelib/"))
    return {mark for *_, prints in _rows_of(library) for mark in prints}
