"""Keep a path's catalog in step with its files."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

from codegloss.errors import FileError, OnError
from codegloss.retrieval.catalog import Catalog
from codegloss.retrieval.encoder import encoder_version
from codegloss.retrieval.listing import Listing
from codegloss.settings import Settings
from codegloss.source.project import project_root
from codegloss.storage import Store, digest, stamp

Progress = Callable[[str, int], AbstractContextManager[Callable[[], None]]]

_recent: dict[str, tuple[Listing, Catalog]] = {}  # the last path searched, for a program that asks again


def unseen(label: str, total: int) -> AbstractContextManager[Callable[[], None]]:
    return nullcontext(lambda: None)


def open_catalog(path: Path, settings: Settings, on_error: OnError, progress: Progress) -> tuple[list[str], Catalog]:
    """Return the files below `path` and their catalog, as they are now."""
    if not stamp(path):
        raise FileError(path, "No such file or directory")
    top, store = path.resolve(), Store("search", settings.cache)
    key = digest(str(top), settings.exclude, settings.exclude and str(Path.cwd()), encoder_version())
    listing, catalog = _recent.get(key, (None, None)) if settings.cache else (None, None)
    listing = listing or store.load(f"listing {key}")
    if not (listing and listing.is_current()):
        store.save(f"listing {key}", listing := Listing.of(top, settings.exclude))
    catalog = catalog or store.load(f"catalog {key}")
    if not (catalog and catalog.version == listing.version):
        store.save(f"catalog {key}", catalog := _build(top, listing, settings, progress))
    _recent.clear()
    _recent[key] = listing, catalog
    for file, cause in [*listing.problems, *((listing.files[at], cause) for at, cause in catalog.problems.items())]:
        on_error(FileError(path / file, cause))
    return listing.files, catalog


def _build(top: Path, listing: Listing, settings: Settings, progress: Progress) -> Catalog:
    from codegloss.retrieval.projects import FileReader  # the parsers are slow to import
    from codegloss.retrieval.shelves import shelves_of

    files, reader, shelves = (top / file for file in listing.files), FileReader(project_root(top), settings.cache), []
    with progress("Indexing", len(listing.files)) as advance:
        for shelf in shelves_of(files, reader, settings.threads, settings.cache):
            shelves.append(shelf)
            advance()
    return Catalog(listing.version, shelves)
