"""The sentence encoder: a text to a vector of length 1."""

from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from codegloss.retrieval.passages import MOST_TOKENS
from codegloss.runtime.folders import SHIPPED
from codegloss.storage import stamp

FOLDER = SHIPPED / "search"
GRAPH, TOKENIZER = "encoder.onnx", "tokenizer.json"
WIDTH = 384


class Encoder:
    """It reads one text at a time: nothing is padded, and no vector depends on another. Threads may share it."""

    def __init__(self, folder: Path) -> None:
        from tokenizers import Tokenizer

        from codegloss.runtime.onnx_session import open_session

        self._session = open_session(folder / GRAPH, 1)
        self._tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
        self._tokenizer.encode_special_tokens = True  # a user's "[SEP]" is only text
        self._tokenizer.enable_truncation(MOST_TOKENS)
        self._tokenizer.no_padding()

    def __call__(self, text: str) -> NDArray[np.float32]:
        tokens = self._tokenizer.encode(text[: MOST_TOKENS * 16].encode(errors="replace").decode()).ids
        inputs = {"tokens": np.array([tokens], np.int32), "positions": np.arange(len(tokens), dtype=np.int32)}
        vector: NDArray[np.float32] = self._session.run(None, inputs)[0][0]
        return vector


@cache
def shipped_encoder() -> Encoder:
    return Encoder(FOLDER)


def encoder_version() -> tuple[int, ...]:
    return stamp(FOLDER / GRAPH)
