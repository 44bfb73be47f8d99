"""Replace a file so that a crash or a full disk leaves it wholly old or wholly new."""

import os
import shutil
import uuid
from pathlib import Path

from codegloss.errors import FileError


def replace_file(path: Path, new: bytes, old: bytes | None) -> None:
    """Give a file new content, provided that it still holds `old` (None: it does not exist)."""
    target = path.resolve()  # so that a symbolic link stays one
    draft = target.with_name(f".codegloss-{uuid.uuid4().hex[:12]}.tmp")
    try:
        try:
            if old is not None:
                refuse_unreplaceable(path)
            with draft.open("xb") as stream:
                if old is not None:
                    _copy_permissions(target, draft)
                stream.write(new)
                stream.flush()
                os.fsync(stream.fileno())
            if (target.read_bytes() if target.exists() else None) != old:
                raise FileError(path, "changed on disk since it was read; run the command again")
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise FileError(path, f"cannot be written: {error.strerror}") from error


def refuse_unreplaceable(path: Path) -> None:
    """Raise for the files that a rename would get around or split."""
    try:
        status = path.stat()
    except OSError as error:
        raise FileError(path, f"cannot be written: {error.strerror}") from error
    if status.st_nlink > 1:
        raise FileError(path, f"has {status.st_nlink} hard links, which replacing it would separate")
    if not os.access(path, os.W_OK):
        raise FileError(path, "is read-only")


def _copy_permissions(original: Path, draft: Path) -> None:
    wanted, actual = original.stat(), draft.stat()
    if (wanted.st_uid, wanted.st_gid) != (actual.st_uid, actual.st_gid):
        os.chown(draft, wanted.st_uid, wanted.st_gid)
    shutil.copystat(original, draft)  # the write that follows renews the time
