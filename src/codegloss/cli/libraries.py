"""What a command does just before it imports the numerical libraries."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from codegloss.errors import CodeglossError


def limit_threads(threads: int | None) -> None:
    """NumPy and PyTorch read these when they are first imported."""
    if threads:
        os.environ.update(OMP_NUM_THREADS=str(threads), OPENBLAS_NUM_THREADS=str(threads))


@contextmanager
def train_extra() -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        remedy = "run `install_gensim.py`" if error.name == "gensim" else "install codegloss with its `train` extra"
        raise CodeglossError(f"training needs {error.name}: {remedy}") from error
