"""Earlier versions of a project's files, from git. Only commands that run no hook, filter or diff driver are used."""

import os
import subprocess
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from codegloss.errors import CodeglossError, FileError
from codegloss.source.reading import Source, decode_source

MAX_COMMITS = 2000
MAX_VERSIONS = 30  # of one file


class History:
    def __init__(self, folder: Path) -> None:
        self.folder = folder.resolve()

    def commit(self, ref: str) -> str:
        found = self._git("rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}")
        if not found:
            raise CodeglossError(f"--since: git finds no commit {ref!r} from {self.folder}")
        return found.decode().strip()

    def version_at(self, commit: str, source: Source) -> Source | None:
        return next(iter(self._read([f"{commit}:./{self._name(source)}"], source)), None)

    def knows(self, source: Source) -> bool:
        return bool(self._blobs) and self._name(source) in self._blobs

    def versions(self, source: Source) -> list[Source]:
        """Return a file's committed versions, newest first, across renames. Outside a repository there are none."""
        return self._read(self._blobs.get(self._name(source), [])[:MAX_VERSIONS], source)

    def _name(self, source: Source) -> str:
        return Path(os.path.relpath(Path(source.path).resolve(), self.folder)).as_posix()

    @cached_property
    def _blobs(self) -> dict[str, list[str]]:
        """Map each file's present name to its blobs, from one pass over the log."""
        options = ("--raw", "-z", "--format=", "--no-abbrev", "--relative", "--no-show-signature", "--no-color")
        # Exact renames need no file contents, which a partial clone would fetch.
        log = self._git("log", *options, "--find-renames=100%", f"--max-count={MAX_COMMITS}", "--", "*.py", "*.java")
        fields = map(os.fsdecode, log.split(b"\0"))
        blobs: dict[str, dict[str, None]] = defaultdict(dict)
        present_name: dict[str, str] = {}
        for change in filter(str.strip, fields):
            *_, old, new, status = change.split()
            name = next(fields)
            if status.startswith("R"):
                later = next(fields)
                present_name[name] = present_name.get(later, later)
            blobs[present_name.get(name, name)] |= {blob: None for blob in (new, old) if blob.strip("0")}
        return {name: list(versions) for name, versions in blobs.items()}

    def _read(self, objects: Sequence[str], like: Source) -> list[Source]:
        request = os.fsencode("".join(f"{name}\n" for name in objects))
        output, at, versions = self._git("cat-file", "--batch", given=request) if objects else b"", 0, []
        while at < len(output):
            start = output.index(b"\n", at) + 1
            size = output[at:start].split()[-1]
            at = start + int(size) + 1 if size.isdigit() else start  # else "missing"
            if size.isdigit():
                with suppress(FileError):
                    versions.append(decode_source(output[start : at - 1], like.path, like.language))
        return versions

    def _git(self, *arguments: str, given: bytes = b"") -> bytes:
        """Return git's output: nothing if there is no git, no repository or no such object."""
        # A hook's own GIT_DIR may be relative, and would then miss from our folder.
        environment = {name: value for name, value in os.environ.items() if name not in ("GIT_DIR", "GIT_INDEX_FILE")}
        command = ["git", "-c", "core.fsmonitor=false", "-c", "protocol.allow=never", *arguments]
        try:
            done = subprocess.run(command, cwd=self.folder, env=environment, input=given, capture_output=True)
        except FileNotFoundError:
            return b""
        return b"" if done.returncode else done.stdout
