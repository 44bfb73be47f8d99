"""The topics of functions, classes, modules and packages."""

from collections.abc import Sequence
from pathlib import Path
from typing import Unpack, get_args

import numpy as np

from codegloss.api.topic_records import Profile, Survey
from codegloss.errors import CodeglossError, FileError, OnError, fail
from codegloss.settings import Level, Options, Settings
from codegloss.source.compiled import is_compiled, read_compiled
from codegloss.source.function import Function
from codegloss.source.parsing import functions_in
from codegloss.source.reading import read_source
from codegloss.source.walk import source_files
from codegloss.topic_model.own import fit_topics
from codegloss.topic_model.shipped import SHIPPED, TopicModel

MOST_TOPICS = 200


def topics(
    paths: str | Path | Sequence[str | Path],
    *more: str | Path,
    level: Level = "function",
    top: int = 5,
    fit: bool = False,
    count: int | None = None,
    opcodes: bool = False,
    topic_model: str | Path | None = None,
    on_error: OnError = fail,
    **options: Unpack[Options],
) -> list[Profile]:
    """Return the `top` topics of each function, class, module or package.

    `fit` learns `count` topics from the code's own comments. `opcodes` labels `.pyc` files from their opcodes alone.
    """
    if level not in get_args(Level) or top < 1:
        raise CodeglossError(f"level must be one of {', '.join(get_args(Level))}, and top at least 1")
    named = [*([paths] if isinstance(paths, str | Path) else paths), *more]
    settings = Settings.load(named, **options)
    return survey(named, settings, fit, count, opcodes, topic_model, on_error).profiles(level, top)


def survey(
    paths: Sequence[str | Path],
    settings: Settings,
    fit: bool = False,
    count: int | None = None,
    opcodes: bool = False,
    topic_model: str | Path | None = None,
    on_error: OnError = fail,
) -> Survey:
    if fit and (opcodes or topic_model):
        raise CodeglossError("--fit learns a model of its own, so it cannot go with --opcodes or --topic-model")
    if count is not None and not (fit and 2 <= count <= MOST_TOPICS):
        raise CodeglossError(f"--count goes with --fit, and runs from 2 to {MOST_TOPICS}")
    files = list(source_files(paths, settings.exclude, on_error))
    if fit:
        functions = _functions(files, on_error)
        own = fit_topics(functions, count)
        return Survey(functions, own.weights, own.topics.words, own.from_comment)
    model = TopicModel.load(Path(topic_model or SHIPPED))
    if opcodes:
        functions, bytecodes = _bytecodes(files, model.python, on_error)
        weights = model.predict_bytecode(bytecodes)
    else:
        functions = _functions(files, on_error)
        weights = model.predict(functions, settings.context)
    return Survey(functions, weights, model.words, np.zeros(len(functions), bool))


def _functions(files: Sequence[Path], on_error: OnError) -> list[Function]:
    functions = []
    for file in files:
        try:
            functions += read_compiled(file).functions if is_compiled(file) else functions_in(read_source(file))
        except FileError as error:
            on_error(error)
    return functions


def _bytecodes(files: Sequence[Path], python: str, on_error: OnError) -> tuple[list[Function], list[bytes]]:
    functions, bytecodes = [], []
    for file in files:
        try:
            if not is_compiled(file):
                raise FileError(file, "--opcodes reads only .pyc files")
            if (compiled := read_compiled(file)).python != python:
                cause = f"compiled by Python {compiled.python}, and the opcode model knows only {python}"
                raise FileError(file, f"{cause}; leave out --opcodes")
            functions += compiled.functions
            bytecodes += compiled.bytecodes
        except FileError as error:
            on_error(error)
    return functions, bytecodes
