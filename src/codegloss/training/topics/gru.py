"""Training of the paper's network, with the two changes that its authors proposed for it."""

from collections.abc import Iterator, Sequence

import numpy as np
import torch
from gensim.models import KeyedVectors, Word2Vec
from torch.nn import functional

from codegloss.topic_model.arrays import Matrix, Rows
from codegloss.topic_model.opcodes import Activations, batches_by_length, gru_logits, numbered, padded
from codegloss.training.topics.fitting import glorot, zeros

_VECTOR, _STATE, _DENSE, _NAME, _CHANNELS = 8, 64, 128, 64, 64
_KERNEL, _STRIDE = 5, 4
_BATCH = 64


def opcode_vectors(sequences: Sequence[list[str]], seed: int) -> KeyedVectors:
    return Word2Vec(sequences, vector_size=_VECTOR, window=10, min_count=1, seed=seed, workers=1).wv


class Gru:
    """A network together with the sequences that it can be asked about, by row."""

    def __init__(
        self,
        sequences: Sequence[list[str]],
        vectors: KeyedVectors,
        topics: int,
        operands: Sequence[list[list[int]]] = (),
        convolution: bool = False,
    ) -> None:
        """`operands` numbers the words of each instruction's name or constant."""
        self._sequences, self._operands = numbered(sequences, vectors.index_to_key), operands
        self.weights = {"opcodes": functional.pad(torch.tensor(vectors.vectors), (0, 0, 2, 0))}
        width = _VECTOR
        if operands:
            words = 1 + max((word for steps in operands for step in steps for word in step), default=0)
            self.weights["names"] = (0.1 * torch.randn(words, _NAME)).requires_grad_()
            width += _NAME
        if convolution:
            self.weights |= {"convolution": glorot(_CHANNELS, width, _KERNEL), "convolution.bias": zeros(_CHANNELS)}
            width = _CHANNELS
        for gate in ("reset", "update", "candidate"):
            self.weights[f"{gate}.input"] = glorot(width, _STATE)
            self.weights[f"{gate}.state"] = torch.nn.init.orthogonal_(zeros(_STATE, _STATE))
            self.weights[f"{gate}.bias"] = zeros(_STATE)
        self.weights["update.bias"].data.fill_(-2)  # remember by default, or the start of a function is soon lost
        self.weights |= {"dense": glorot(_STATE, _DENSE), "dense.bias": zeros(_DENSE)}
        self.weights |= {"output": glorot(_DENSE, topics), "output.bias": zeros(topics)}

    def epoch(self, rows: Rows, targets: Matrix) -> Iterator[tuple[torch.Tensor, Matrix]]:
        """Yield batches of about equal length, which spares most of the padding."""
        jitter = torch.empty(len(rows)).uniform_(0.8, 1.2).tolist()
        lengths = [len(self._sequences[row]) * factor for row, factor in zip(rows, jitter, strict=True)]
        batches = list(batches_by_length(lengths, _BATCH))
        for number in torch.randperm(len(batches)).tolist():
            batch = rows[batches[number]]
            yield self._logits(batch, training=True), targets[batch]

    @torch.no_grad()
    def predict(self, rows: Rows) -> Matrix:
        result = np.empty((len(rows), len(self.weights["output.bias"])), np.float32)
        for batch in batches_by_length([len(self._sequences[row]) for row in rows], 256):
            result[batch] = self._logits(rows[batch], training=False).softmax(dim=1).numpy()
        return result

    def _logits(self, rows: Rows, training: bool) -> torch.Tensor:
        steps = torch.from_numpy(padded([self._sequences[row] for row in rows]))
        inputs, is_padding = self.weights["opcodes"][steps], steps == 0
        if self._operands:
            inputs = torch.cat([inputs, self._names(rows, len(steps))], dim=2)
        if "convolution" in self.weights:
            kernel, bias = self.weights["convolution"], self.weights["convolution.bias"]
            convolved = functional.conv1d(inputs.permute(1, 2, 0), kernel, bias, padding="same").relu()
            convolved = convolved * ~is_padding.T[:, None]
            inputs = functional.max_pool1d(convolved, _STRIDE, ceil_mode=True).permute(2, 0, 1)
            is_padding = is_padding[::_STRIDE]
        masks = [
            functional.dropout(torch.ones(len(rows), width), rate, training)
            for width, rate in ((inputs.shape[2], 0.25), (_STATE, 0.25), (_DENSE, 0.5))
        ]
        logits: torch.Tensor = gru_logits(
            self.weights, inputs, is_padding, Activations(torch.tanh, torch.sigmoid), masks
        )
        return logits

    def _names(self, rows: Rows, length: int) -> torch.Tensor:
        nothing: list[list[int]] = [[]] * length
        bags = [bag for row in rows for bag in (self._operands[row] + nothing)[:length]]
        words = torch.tensor([word for bag in bags for word in bag], dtype=torch.long)
        starts = torch.from_numpy(np.cumsum([0, *map(len, bags[:-1])]))
        summed = functional.embedding_bag(words, self.weights["names"], starts, mode="sum")
        return summed.view(len(rows), length, _NAME).transpose(0, 1)
