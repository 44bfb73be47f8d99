"""The pinned projects of the default corpus, and how to fetch them. Nothing in them is ever run."""

import csv
import hashlib
import shutil
import subprocess
import sys
import tarfile
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

import httpx

from codegloss.errors import CodeglossError, FileError
from codegloss.source.languages import language_of
from codegloss.source.reading import MAX_FILE_BYTES
from codegloss.storage import cache_folder

DEFAULT_MANIFEST = Path(__file__).with_name("manifest.tsv")


@dataclass(frozen=True)
class Package:
    """A wheel from PyPI, or the upstream archive of a Debian source package."""

    language: str
    name: str
    version: str
    split: str
    licence: str
    file: str  # for Debian, the path below the mirror's root
    sha256: str

    @property
    def archive(self) -> Path:
        return cache_folder("archives") / PurePosixPath(self.file).name

    def is_fetched(self) -> bool:
        return self.archive.is_file() and hashlib.sha256(self.archive.read_bytes()).hexdigest() == self.sha256

    def files(self) -> Iterator[tuple[str, bytes]]:
        """Yield the path and content of each file in the package's language."""
        if self.archive.suffix == ".whl":
            with zipfile.ZipFile(self.archive) as wheel:
                for entry in wheel.infolist():
                    if language_of(entry.filename) == self.language and entry.file_size <= MAX_FILE_BYTES:
                        yield entry.filename, wheel.read(entry)
        else:
            with tarfile.open(self.archive) as tar:
                for member in tar:
                    wanted = language_of(member.name) == self.language and member.size <= MAX_FILE_BYTES
                    if wanted and member.isfile() and (file := tar.extractfile(member)):
                        yield member.name, file.read()


def read_manifest(path: Path) -> list[Package]:
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            return [Package(**row) for row in csv.DictReader(file, delimiter="\t")]
    except (OSError, UnicodeError, TypeError) as error:
        raise FileError(path, f"not a manifest: {error}") from error


def fetch(packages: Sequence[Package], debian_mirror: str | None, tags: Sequence[str] = ("--platform=any",)) -> None:
    """Download the archives that the cache lacks, and check their hashes. `tags` tell pip which wheels."""
    missing = [package for package in packages if not package.is_fetched()]
    if wheels := [f"{package.name}=={package.version}" for package in missing if package.language == "python"]:
        options = ["--quiet", "--no-deps", "--only-binary=:all:", *tags, "--ignore-requires-python"]
        command = [sys.executable, "-m", "pip", "download", *options, f"--dest={cache_folder('archives')}", *wheels]
        if subprocess.run(command, stdout=sys.stderr).returncode:
            raise CodeglossError("pip could not download the corpus's wheels")
    if sources := [package for package in missing if package.language != "python"]:
        mirror = (debian_mirror or _apt_mirror()).rstrip("/")
        for package in sources:
            try:
                response = httpx.get(f"{mirror}/{package.file}", follow_redirects=True, timeout=120)
                package.archive.write_bytes(response.raise_for_status().content)
            except httpx.HTTPError as error:
                raise CodeglossError(f"cannot download {package.file}: {str(error).splitlines()[0]}") from error
    for package in missing:
        if not package.is_fetched():
            raise FileError(package.archive, "does not have the hash that the manifest gives")


def _apt_mirror() -> str:
    if shutil.which("apt-get"):
        command = ["apt-get", "indextargets", "--format", "$(REPO_URI)", "Label: Debian"]
        if mirrors := subprocess.run(command, capture_output=True, text=True).stdout.split():
            return mirrors[0]
    raise CodeglossError("no Debian mirror is set up on this machine; name one with --debian-mirror")
