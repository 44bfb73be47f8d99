"""`codegloss corpus`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from codegloss.cli import options
from codegloss.cli.output import progress, say
from codegloss.errors import FileError
from codegloss.settings import available_cores


def corpus(
    out: Annotated[Path, Option("--out", metavar="FOLDER", help="Where to write the corpus.")],
    folders: Annotated[list[Path] | None, Argument(help="Projects, one a folder. Without any, the manifest's.")] = None,
    manifest: Annotated[Path | None, Option(metavar="FILE", help="Pinned packages to use instead of ours.")] = None,
    debian_mirror: Annotated[str | None, Option(metavar="URL", help="For Java sources; by default apt's.")] = None,
    exclude: options.Exclude = None,
    threads: options.Threads = None,
) -> None:
    """Build (function, summary) pairs to train on, split by project."""
    from codegloss.training.corpus import Folder, build_corpus, split_folders
    from codegloss.training.manifest import DEFAULT_MANIFEST, Package, fetch, read_manifest

    for folder in folders or ():
        if not folder.is_dir():
            raise FileError(folder, "not a folder")
    packages = read_manifest(manifest or DEFAULT_MANIFEST) if manifest or not folders else []
    if packages:
        say(f"Fetching {len(packages)} packages.")
        fetch(packages, debian_mirror)
    projects: list[Package | Folder] = [*packages, *split_folders(folders or [], exclude or [])]
    with progress("Reading projects", len(projects)) as advance:
        counts = build_corpus(projects, out, threads or available_cores(), advance)
    for (language, split), count in sorted(counts.items()):
        print(f"{language:8}{split:7}{count:>9,} pairs")
    if not counts.total():
        raise FileError(out, "the corpus is empty: no function had a usable doc comment")
