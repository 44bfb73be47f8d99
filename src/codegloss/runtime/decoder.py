"""Run the decoder graph over slots of a key-value cache."""

import mmap
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from codegloss.runtime.onnx_session import open_session
from codegloss.runtime.shape import CAPACITY, Matrix, Shape

# Attention for a single token takes a kernel that sums in another order, and 8-bit rounding magnifies the last digit.
# With a throwaway second token, a result is the same to the bit however its sequence was cut into steps.
_FEWEST_STEPS = 2
_USUAL_LENGTH = 256  # tokens


class Network:
    """A prepared model in memory. Several threads may share it, each with its own `Slots`."""

    def __init__(self, folder: Path, threads: int) -> None:
        self.shape = Shape.of(folder)
        self.embeddings = np.load(folder / "embeddings.npy", mmap_mode="r")
        self.session = open_session(folder / "decoder.onnx", threads)


class Feed(NamedTuple):
    slot: int
    tokens: Sequence[int]
    wanted: int  # how many of the last tokens need a prediction


class Slots:
    """Sequences in progress: their tokens, and the keys and values that the network computed for them."""

    def __init__(self, network: Network, count: int) -> None:
        self.network, shape = network, network.shape
        self.tokens = np.full((count, CAPACITY), -1, np.int32)
        self.lengths = np.zeros(count, np.int32)
        size = (shape.layers, 2, count, shape.shared_heads, CAPACITY, shape.head_width)
        # Mapped by hand: NumPy would ask for huge pages, which make the unused tail of every slot cost memory.
        self._memory = mmap.mmap(-1, 4 * int(np.prod(size)), access=mmap.ACCESS_COPY)
        self.cache: Matrix = np.frombuffer(self._memory, np.float32).reshape(size)
        self._outgrown: set[int] = set()
        self._bindings: dict[tuple[int, int], Any] = {}

    def keep(self, slot: int, donor: int, length: int) -> None:
        """Make a slot hold the first tokens of another, or of itself."""
        if self.lengths[slot] > _USUAL_LENGTH:
            self._outgrown.add(slot)
        if slot in self._outgrown and length < _USUAL_LENGTH // 2:  # on to another function
            self._release_tail(slot)
        if slot != donor:
            self.cache[:, :, slot, :, :length] = self.cache[:, :, donor, :, :length]
            self.tokens[slot, :length] = self.tokens[donor, :length]
        self.tokens[slot, length:] = -1
        self.lengths[slot] = length

    def advance(self, feeds: Sequence[Feed]) -> tuple[Matrix, Matrix]:
        """Append tokens. Return log-probabilities [wanted, vocabulary] and queries [wanted, layers, heads, width]."""
        first, stop = min(feed.slot for feed in feeds), max(feed.slot for feed in feeds) + 1
        steps = max(_FEWEST_STEPS, *(len(feed.tokens) for feed in feeds))
        counts = np.zeros(stop - first, np.int32)
        packed: list[int] = []
        wanted: list[int] = []
        for slot, tokens, predictions in feeds:
            counts[slot - first] = len(tokens)
            packed += range((slot - first) * steps, (slot - first) * steps + len(tokens))
            wanted += range(len(packed) - predictions, len(packed))
            self.tokens[slot, self.lengths[slot] : self.lengths[slot] + len(tokens)] = tokens
        by_sequence = np.zeros((stop - first) * steps, np.int32)
        by_sequence[packed] = np.arange(len(packed))
        padded = np.where(counts, np.maximum(counts, _FEWEST_STEPS), 0).astype(np.int32)
        lengths = np.maximum(self.lengths[first:stop] + padded, 1)
        inputs: dict[str, NDArray[Any]] = {
            "embedded": self.network.embeddings[[token for feed in feeds for token in feed.tokens]].astype(np.float32),
            "by_sequence": by_sequence.reshape(-1, steps),
            "packed": np.array(packed, np.int32),
            "wanted": np.array(wanted, np.int32),
            "new_counts": padded,
            "last_positions": lengths - 1,
            "longest": np.array(max(lengths.max(), steps), np.int32),
        }
        binding = self._binding(first, stop)
        for name, array in inputs.items():
            binding.bind_cpu_input(name, array)
        self.network.session.run_with_iobinding(binding)
        self.lengths[first:stop] += counts
        logprobs, projections = (value.numpy() for value in binding.get_outputs()[-2:])
        _bind_results(binding)  # or each idle binding would keep its last, large results alive
        shape = self.network.shape
        return logprobs, projections.reshape(len(wanted), shape.layers, -1, shape.head_width)[:, :, : shape.heads]

    def _release_tail(self, slot: int) -> None:
        """Give back what a long prompt took. Otherwise every slot ends up as large as the longest."""
        self._outgrown.remove(slot)
        *outer, head, token, _ = self.cache.strides
        for layer, kind, number in np.ndindex(*self.cache.shape[:2], self.cache.shape[3]):
            start = layer * outer[0] + kind * outer[1] + slot * outer[2] + number * head + _USUAL_LENGTH * token
            if hasattr(mmap, "MADV_DONTNEED") and start % mmap.PAGESIZE == 0:
                self._memory.madvise(mmap.MADV_DONTNEED, start, (CAPACITY - _USUAL_LENGTH) * token)

    def _binding(self, first: int, stop: int) -> Any:
        """Bind past and present to the same memory, so that the cache grows in place."""
        if (first, stop) not in self._bindings:
            binding = self._bindings[first, stop] = self.network.session.io_binding()
            for layer, pair in enumerate(self.cache[:, :, first:stop]):
                for kind, part in zip(("keys", "values"), pair, strict=True):
                    place = ("cpu", 0, np.float32, part.shape, part.ctypes.data)
                    binding.bind_input(f"{kind}{layer}", *place)
                    binding.bind_output(f"new_{kind}{layer}", *place)
            _bind_results(binding)
        return self._bindings[first, stop]


def _bind_results(binding: Any) -> None:
    for name in ("logprobs", "projections"):
        binding.bind_output(name)
