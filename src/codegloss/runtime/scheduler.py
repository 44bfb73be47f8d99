"""The local engine: it fills cache slots with requests, and reuses whatever prefix a slot already holds.

That one rule shares the cache between a draft and its revision, its descriptions and its deletion mutants.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from codegloss.runtime.decoder import Feed, Network, Slots
from codegloss.runtime.engine import MAX_NEW_TOKENS, Completion, Decoding, Request
from codegloss.runtime.shape import CAPACITY, Matrix

_TOKENS_PER_RUN = 192  # more would push activations out of the processor's cache
_WORTH_COPYING = 8  # tokens
_WINDOW = 128  # requests considered at once for a free slot


@dataclass
class _Answer:
    index: int
    request: Request
    unfed: Sequence[int]
    guess: Sequence[int]
    tokens: list[int] = field(default_factory=list)
    logprobs: list[float] = field(default_factory=list)
    queries: list[Matrix] = field(default_factory=list)
    done: bool = False


class LocalEngine:
    def __init__(self, network: Network, decoding: Decoding, slots: int, reuse: bool = True) -> None:
        self.slots, self.decoding, self.reuse = Slots(network, slots), decoding, reuse
        self._idle = list(range(slots))  # longest unused first
        self._angles = network.shape.rotary_angles(CAPACITY)

    def complete(self, requests: Sequence[Request]) -> list[Completion]:
        waiting = list(enumerate(requests))
        running: dict[int, _Answer] = {}
        finished: dict[int, Completion] = {}
        self._idle += [slot for slot in range(len(self.slots.lengths)) if slot not in self._idle]  # after an interrupt
        while waiting or running:
            while waiting and self._idle:
                slot, answer = self._admit(waiting)
                running[slot] = answer
                if len(answer.unfed) > _TOKENS_PER_RUN // 3:  # alone and at once, so that the next can share it
                    self._advance({slot: answer})
            for group in self._groups(running):
                self._advance(group)
            for slot in [slot for slot, answer in running.items() if answer.done]:
                answer = running.pop(slot)
                finished[answer.index] = Completion(answer.tokens, answer.logprobs, self._attention(slot, answer))
                self._idle.append(slot)
        return [finished[index] for index in range(len(requests))]

    def _admit(self, waiting: list[tuple[int, Request]]) -> tuple[int, _Answer]:
        """Start the request that an idle slot serves best, copying from a busy slot if that holds more of it."""
        shared = np.array([self._shared(request) for _, request in waiting[:_WINDOW]])
        in_idle = shared[:, self._idle]
        row, column = np.unravel_index(np.where(in_idle < _WORTH_COPYING, 0, in_idle).argmax(), in_idle.shape)
        slot, donor = self._idle.pop(column), int(shared[row].argmax())
        if shared[row, donor] < shared[row, slot] + _WORTH_COPYING:
            donor = slot
        index, request = waiting.pop(row)
        self.slots.keep(slot, donor, kept := int(shared[row, donor]))
        guess = request.guess[:-1] if self.reuse or request.forced else ()
        return slot, _Answer(index, request, request.prompt[kept:], guess)

    def _shared(self, request: Request) -> np.typing.NDArray[np.intp]:
        """Count, for each slot, the leading tokens of the prompt that it holds. The last must be fed in any case."""
        same = self.slots.tokens[:, : len(request.prompt)] == np.array(request.prompt, np.int32)
        same[:, -1 if self.reuse else 0] = False
        shared: np.typing.NDArray[np.intp] = same.argmin(axis=1)
        return shared

    def _groups(self, running: dict[int, _Answer]) -> list[dict[int, _Answer]]:
        """Attention pads each run to its longest feed, so answers that need one token wait for those that need more."""
        sizes = {slot: len(answer.unfed) + len(answer.guess) for slot, answer in running.items() if not answer.done}
        groups: list[dict[int, _Answer]] = []
        total = _TOKENS_PER_RUN
        for slot in sorted([slot for slot, size in sizes.items() if size > 1] or sizes):
            total += sizes[slot]
            if total > _TOKENS_PER_RUN:
                groups.append({})
                total = sizes[slot]
            groups[-1][slot] = running[slot]
        return groups

    def _advance(self, group: dict[int, _Answer]) -> None:
        feeds = [Feed(slot, [*answer.unfed, *answer.guess], 1 + len(answer.guess)) for slot, answer in group.items()]
        logprobs, queries = self.slots.advance(feeds)
        row = 0
        for feed, answer in zip(feeds, group.values(), strict=True):
            for step, guessed in enumerate([*answer.guess, None], row):
                self._choose(answer, logprobs[step], queries[step])
                if answer.done or answer.tokens[-1] != guessed:
                    break
            row += feed.wanted
            answer.unfed, answer.guess = answer.tokens[-1:], ()
            self.slots.keep(feed.slot, feed.slot, len(answer.request.prompt) + len(answer.tokens) - 1)

    def _choose(self, answer: _Answer, logprobs: Matrix, queries: Matrix) -> None:
        request, tokens = answer.request, answer.tokens
        stop, full_stop, penalty = self.decoding
        unbiased = float(logprobs[full_stop])
        logprobs[full_stop] -= penalty
        if not tokens:
            logprobs[stop] = -np.inf
        tokens.append(request.guess[len(tokens)] if request.forced else int(logprobs.argmax()))
        answer.logprobs.append(unbiased if tokens[-1] == full_stop else float(logprobs[tokens[-1]]))
        if request.heads:
            answer.queries.append(queries[tuple(zip(*request.heads, strict=True))])
        if request.forced:
            answer.done = len(tokens) == len(request.guess)
        else:
            early = request.enough is not None and request.enough(tokens)
            answer.done = early or tokens[-1] == stop or len(tokens) == MAX_NEW_TOKENS

    def _attention(self, slot: int, answer: _Answer) -> Matrix | None:
        """Recompute the chosen heads' attention to the prompt from their queries and the cached keys."""
        if not answer.request.heads:
            return None
        shape, length = self.slots.network.shape, len(answer.request.prompt)
        layers, heads = np.array(answer.request.heads).T
        keys = self.slots.cache[layers, 0, slot, heads // (shape.heads // shape.shared_heads), :length]
        first, second = np.split(np.stack(answer.queries, axis=1), 2, axis=-1)  # [heads, steps, width / 2]
        angles = self._angles[length - 1 : length - 1 + len(answer.tokens)]
        cos, sin = np.cos(angles).astype(np.float32), np.sin(angles).astype(np.float32)
        rotated = np.concatenate([first * cos - second * sin, second * cos + first * sin], axis=-1)
        scores = np.einsum("hsw,hpw->shp", rotated, keys) / shape.head_width**0.5
        weights: Matrix = np.exp(scores - scores.max(axis=-1, keepdims=True))
        weights /= weights.sum(axis=-1, keepdims=True)
        return weights
