"""The paper's predictor: a GRU that reads nothing but opcode names."""

import json
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from codegloss.topic_model.arrays import Matrix, Rows, Tensor, softmax

STEPS = 200
_BATCH = 256
THIS_PYTHON = "{}.{}".format(*sys.version_info)


@cache
def instruction_set(python: str) -> tuple[list[str], list[str]]:
    """Return a version's opcodes and binary operators by number. `dis` knows only the running interpreter's."""
    table = json.loads(Path(__file__).with_suffix(".json").read_text("utf-8"))[python]
    return table["opcodes"].split(), table["operators"].split()


def opcode_names(bytecode: bytes, python: str = THIS_PYTHON) -> list[str]:
    """Name the instructions. All arithmetic is one opcode, so it gets its operator."""
    opcodes, operators = instruction_set(python)
    pairs = ((opcodes[code], argument) for code, argument in zip(bytecode[::2], bytecode[1::2], strict=False))
    return [
        f"{name} {operators[argument]}" if name == "BINARY_OP" and argument < len(operators) else name
        for name, argument in pairs
        if name != "CACHE"
    ]


def numbered(sequences: Sequence[Sequence[str]], vocabulary: Sequence[str]) -> list[list[int]]:
    """Number the first opcodes of each sequence from 2: 0 is padding, and 1 an unknown opcode."""
    numbers = {name: number for number, name in enumerate(vocabulary, 2)}
    return [[numbers.get(name, 1) for name in sequence[:STEPS]] or [1] for sequence in sequences]


def padded(sequences: Sequence[Sequence[int]]) -> Rows:
    """Return an array of steps by sequences."""
    steps = np.zeros((max(map(len, sequences)), len(sequences)), np.intp)
    for column, sequence in enumerate(sequences):
        steps[: len(sequence), column] = sequence
    return steps


def batches_by_length(lengths: Sequence[float], size: int) -> Iterator[Rows]:
    order = np.argsort(lengths, kind="stable")
    return (order[start : start + size] for start in range(0, len(order), size))


class Activations(NamedTuple):
    tanh: Callable[[Tensor], Tensor]
    sigmoid: Callable[[Tensor], Tensor]


def gru_logits(
    weights: Mapping[str, Tensor],
    inputs: Tensor,  # steps, sequences, features
    is_padding: Tensor,  # steps, sequences
    activations: Activations,
    masks: Sequence[Tensor] = (1.0, 1.0, 1.0),
) -> Tensor:
    """Run the network. `masks` are the dropout of the inputs, the state and the dense layer: one for each sequence."""
    (tanh, sigmoid), (input_mask, state_mask, dense_mask) = activations, masks
    inputs = inputs * input_mask
    resets, updates, candidates = (
        inputs @ weights[f"{gate}.input"] + weights[f"{gate}.bias"] for gate in ("reset", "update", "candidate")
    )
    updates = updates - 1e4 * is_padding[:, :, None]  # a shut gate carries the state past the padding
    state = 0 * resets[0]
    for reset, update, candidate in zip(resets, updates, candidates, strict=True):
        seen = state * state_mask
        recalled = sigmoid(reset + seen @ weights["reset.state"]) * (seen @ weights["candidate.state"])
        state = state + sigmoid(update + seen @ weights["update.state"]) * (tanh(candidate + recalled) - state)
    dense = tanh(state @ weights["dense"] + weights["dense.bias"]) * dense_mask
    return dense @ weights["output"] + weights["output.bias"]


def predict_from_opcodes(weights: Mapping[str, Matrix], sequences: Sequence[Sequence[int]]) -> Matrix:
    result = np.empty((len(sequences), len(weights["output.bias"])), np.float32)
    for rows in batches_by_length(list(map(len, sequences)), _BATCH):
        steps = padded([sequences[row] for row in rows])
        result[rows] = softmax(gru_logits(weights, weights["opcodes"][steps], steps == 0, Activations(np.tanh, expit)))
    return result
