"""Describe a change to a file as a patch that `git apply` takes."""

import difflib
import io
import os
import re

_NEEDS_QUOTES = re.compile(rb'["\\\x00-\x1f\x7f]')


def unified_patch(name: str, old: bytes, new: bytes) -> bytes:
    """Work on bytes, so that the patch holds the file's own encoding and line endings."""
    before, after = io.BytesIO(old).readlines(), io.BytesIO(new).readlines()
    lines = difflib.diff_bytes(difflib.unified_diff, before, after, _label(f"a/{name}"), _label(f"b/{name}"))
    return b"".join(line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n" for line in lines)


def _label(name: str) -> bytes:
    plain = os.fsencode(name)
    escaped = _NEEDS_QUOTES.sub(lambda match: b"\\%03o" % ord(match[0]), plain)
    if escaped != plain:
        return b'"' + escaped + b'"'
    return plain + b"\t" if b" " in plain else plain
