"""METEOR 1.5, through its authors' Java program. NLTK's METEOR is another measure, about twice as high."""

import shutil
import subprocess
from collections.abc import Sequence
from importlib import metadata
from typing import NamedTuple

from codegloss.errors import CodeglossError


class Meteor(NamedTuple):
    pooled: float  # from the matches of all sentences together: the figure that papers report
    sentences: list[float]


def missing() -> str | None:
    """Say what must be installed before METEOR can be computed, if anything."""
    if not list(metadata.distributions(name="pycocoevalcap")):
        return "METEOR needs the `meteor` extra: run `pip install '.[meteor]'` in the codegloss folder"
    if shutil.which("java") is None:
        return "METEOR needs `java` on the PATH"
    return None


def meteor(references: Sequence[str], systems: Sequence[Sequence[str]]) -> list[Meteor]:
    """Score each system's predictions from 0 to 100. One call serves all, as the program takes seconds to start."""
    if reason := missing():
        raise CodeglossError(reason)
    jar = metadata.distribution("pycocoevalcap").locate_file("pycocoevalcap/meteor/meteor-1.5.jar")
    command = ["java", "-Xmx2G", "-Dfile.encoding=UTF-8", "-jar", str(jar), "-", "-", "-stdio", "-l", "en", "-norm"]
    pipe = subprocess.PIPE
    try:
        with subprocess.Popen(
            command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, encoding="utf-8", errors="replace"
        ) as program:
            return [_score(program, references, predictions) for predictions in systems]
    except (OSError, EOFError) as error:
        raise CodeglossError("the METEOR program stopped; it needs Java 8 or later and 2 GB of memory") from error


def _score(program: subprocess.Popen[str], references: Sequence[str], predictions: Sequence[str]) -> Meteor:
    pairs = zip(references, predictions, strict=True)
    counts = [_ask(program, ["SCORE", *pair], answers=1)[0] for pair in pairs]
    *sentences, pooled = (100 * float(score) for score in _ask(program, ["EVAL", *counts], answers=len(counts) + 1))
    return Meteor(pooled, sentences)


def _ask(program: subprocess.Popen[str], fields: Sequence[str], answers: int) -> list[str]:
    assert program.stdin and program.stdout
    # A request is one line with "|||" between its fields, so a sentence may hold neither.
    print(" ||| ".join(" ".join(field.replace("|||", " ").split()) for field in fields), file=program.stdin, flush=True)
    lines = [program.stdout.readline().strip() for _ in range(answers)]
    if not all(lines):
        raise EOFError
    return lines
