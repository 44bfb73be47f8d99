"""A trained topic model: a folder of JSON and safetensors, and what it says about functions."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file, save

from codegloss.errors import FileError
from codegloss.source.function import Function
from codegloss.topic_model.arrays import Matrix, softmax
from codegloss.topic_model.features import marked, words_of
from codegloss.topic_model.opcodes import numbered, opcode_names, predict_from_opcodes
from codegloss.topic_model.recursive import recursive_logits
from codegloss.topic_model.structure import Structure
from codegloss.topic_model.vocabulary import Vocabulary

FORMAT = 1
SHIPPED = Path(__file__).parents[1] / "models" / "topics"


class TopicWeights(NamedTuple):
    weights: Matrix  # functions by topics; a row sums to 1
    words: Sequence[tuple[str, ...]]  # of each topic. Its id is its place here, and its column in `weights`


def topic_weights(functions: Sequence[Function], context: bool = True, folder: Path = SHIPPED) -> TopicWeights:
    """Predict the shipped topics from code alone.

    With `context`, functions inform those they share a class, module or folder with, and their callers.
    """
    model = TopicModel.load(folder)
    return TopicWeights(model.predict(functions, context), model.words)


@dataclass(frozen=True)
class TopicModel:
    words: Sequence[tuple[str, ...]]
    vocabulary: Vocabulary
    recursive: dict[str, Matrix]
    python: str  # the version whose opcodes `gru` knows
    opcodes: Sequence[str]
    gru: dict[str, Matrix]

    def predict(self, functions: Sequence[Function], context: bool = True) -> Matrix:
        if not functions:
            return np.zeros((0, len(self.words)), np.float32)
        fields = marked(list(map(words_of, functions)), self.vocabulary)
        structure = Structure.of(functions) if context else Structure.none(len(functions))
        return softmax(recursive_logits(self.recursive, fields, structure))

    def predict_bytecode(self, bytecodes: Sequence[bytes]) -> Matrix:
        """The bytecode must be of version `python`."""
        names = [opcode_names(each, self.python) for each in bytecodes]
        return predict_from_opcodes(self.gru, numbered(names, self.opcodes))

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        for name, weights in (("recursive", self.recursive), ("gru", self.gru)):
            halved = {key: each.astype(np.float16) for key, each in weights.items()}
            (folder / f"{name}.safetensors").write_bytes(save(halved))
        described = {"format": FORMAT, "topics": [" ".join(words) for words in self.words], "python": self.python}
        described |= {"opcodes": self.opcodes, "stems": " ".join(self.vocabulary.stems)}
        (folder / "topics.json").write_text(json.dumps(described, indent=1) + "\n", "utf-8")

    @staticmethod
    def load(folder: Path = SHIPPED) -> TopicModel:
        return _shipped() if folder == SHIPPED else _read(folder)


@cache
def _shipped() -> TopicModel:
    return _read(SHIPPED)


def _read(folder: Path) -> TopicModel:
    try:
        described = json.loads((folder / "topics.json").read_text("utf-8"))
        if described["format"] != FORMAT:
            raise FileError(folder, f"a topic model of format {described['format']}; upgrade codegloss to read it")
        recursive, gru = (
            {key: each.astype(np.float32) for key, each in load_file(folder / f"{name}.safetensors").items()}
            for name in ("recursive", "gru")
        )
        words, vocabulary = (
            [tuple(each.split()) for each in described["topics"]],
            Vocabulary(described["stems"].split()),
        )
        sizes = len(recursive["stems"]), len(recursive["output.bias"]), len(gru["opcodes"]), len(gru["output.bias"])
        if sizes != (len(vocabulary), len(words), len(described["opcodes"]) + 2, len(words)):
            raise ValueError("its files do not belong together")
        return TopicModel(words, vocabulary, recursive, described["python"], described["opcodes"], gru)
    except (OSError, ValueError, KeyError, TypeError, AttributeError, SafetensorError) as error:
        raise FileError(folder, f"not a topic model ({error}); make one with `codegloss train --topics`") from error
