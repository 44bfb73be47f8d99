"""The two kinds of training run, from their inputs to a model folder."""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from codegloss.errors import FileError
from codegloss.runtime.folders import BASE_FILES, CARD, ModelFolder
from codegloss.storage import cache_folder, digest, stamp
from codegloss.training.corpus import Folder
from codegloss.training.material import from_corpus, from_project
from codegloss.training.recipe import Recipe
from codegloss.training.stages import Run

_WORK_VERSION = 2  # of what a run's steps keep; another release's must not be resumed


def train_on_corpus(
    corpus: Path, model: ModelFolder, fresh: bool, recipe: Recipe, out: Path, threads: int
) -> dict[str, Any]:
    with _run(model, recipe, out, threads, str(corpus.resolve()), stamp(corpus / "corpus.json"), fresh) as (
        run,
        result,
    ):
        material = run.once("examples", lambda: from_corpus(corpus, run.base / "tokenizer.json", recipe, threads))
        return run.train(material, None if fresh else model.adapter, result)


def adapt_to_project(
    path: Path, exclude: Sequence[str], model: ModelFolder, recipe: Recipe, out: Path, threads: int
) -> dict[str, Any]:
    if not path.exists():
        raise FileError(path, "No such file or directory")
    with _run(model, recipe, out, threads, str(path.resolve()), exclude) as (run, result):
        material = run.once("examples", lambda: from_project(Folder(path, exclude=tuple(exclude)), recipe))
        return run.adapt(material, model.adapter, result)


@contextmanager
def _run(model: ModelFolder, recipe: Recipe, out: Path, threads: int, *inputs: object) -> Iterator[tuple[Run, Path]]:
    """Work in a cache folder that only the same command finds again. `out` gets only a finished model."""
    if (out / CARD).exists():
        raise FileError(out, "already holds a model; name another folder")
    out.mkdir(parents=True, exist_ok=True)
    work = cache_folder("training", digest(_WORK_VERSION, model.weights_id(), recipe, str(out.resolve()), inputs))
    yield Run(model.base(), model.card, recipe, work, threads), work / "model"
    shutil.copytree(work / "model", out, dirs_exist_ok=True)
    for name in BASE_FILES if model.local_base else ():  # whoever named a checkpoint may have no network
        shutil.copyfile(model.base() / name, out / name)
    shutil.rmtree(work)
