"""What the five networks have in common: what they read, and how training and search call them."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from functools import partial
from itertools import chain, islice
from typing import Any, ClassVar, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from codegloss.evaluation.metrics import like_a_reference
from codegloss.research.device import DEVICE, FAST_TYPE
from codegloss.research.sizes import Sizes
from codegloss.research.tree import Node, Token, within, words_of
from codegloss.research.vocabulary import END, PAD, SEPARATOR, START, UNKNOWN, Vocabulary
from codegloss.source.function import Span


class Input(NamedTuple):
    streams: tuple[tuple[int, ...], ...]  # the first is the code, then any focuses
    spans: tuple[Span, ...]  # of that code's tokens
    new_words: tuple[str, ...] = ()  # that a copying model can write, beyond its vocabulary


class Example(NamedTuple):
    input: Input
    target: tuple[int, ...]


class Step(NamedTuple):
    logprobs: Tensor  # [wanted, vocabulary]
    attention: Tensor  # [batch, steps, first stream]
    state: Any


class Network(nn.Module, ABC):
    first, end = START, END
    never_written: tuple[int, ...] = (PAD, UNKNOWN, START, SEPARATOR)

    def __init__(self, sizes: Sizes, tables: Mapping[str, Any]) -> None:
        """`tables` is what the network needs besides its weights, as plain JSON."""
        super().__init__()
        self.sizes, self.tables = sizes, tables

    @classmethod
    @abstractmethod
    def untrained(cls, sizes: Sizes, trees: Sequence[Sequence[Node]], summaries: Sequence[str]) -> Network: ...

    @abstractmethod
    def read(self, nodes: Sequence[Node], focuses: Sequence[Span] | None = None) -> Input:
        """Stage 2 passes `focuses`. They follow a separator with a budget of their own."""

    @abstractmethod
    def target(self, summary: str, source: Input) -> tuple[int, ...]: ...

    @abstractmethod
    def pieces(self, tokens: Sequence[int], source: Input) -> list[str]:
        """Return what each token adds to the summary's text."""

    @abstractmethod
    def encode(self, *streams: Tensor) -> tuple[list[Tensor], Any]:
        """Return the memory that every step reads, batch first, and the decoder's first state."""

    @abstractmethod
    def decode(self, memory: Sequence[Tensor], state: Any, tokens: Tensor, wanted: Tensor) -> Step:
        """Feed tokens [batch, steps], and predict the successors of the `wanted` ones."""

    def select(self, state: Any, rows: Tensor) -> Any:
        return [part[rows] for part in state]

    def arithmetic(self) -> torch.autocast:
        """Return the context in which to encode and decode."""
        return torch.autocast(DEVICE.type, torch.bfloat16, self.sizes.bfloat16 and torch.bfloat16 == FAST_TYPE)

    def start(self, inputs: Sequence[Input]) -> tuple[list[Tensor], Any]:
        return self.encode(*map(self.padded, zip(*(each.streams for each in inputs), strict=True)))

    def padded(self, rows: Sequence[Sequence[int]]) -> Tensor:
        tensors = [torch.tensor(row or (UNKNOWN,)) for row in rows]
        return pad_sequence(tensors, batch_first=True, padding_value=PAD).to(next(self.parameters()).device)

    def forward(self, batch: Sequence[Example]) -> Tensor:
        """Return the mean loss of a summary, with teacher forcing."""
        targets = self.padded([each.target for each in batch])
        fed = torch.cat([torch.full_like(targets[:, :1], self.first), targets[:, :-1]], 1)
        with self.arithmetic():
            step = self.decode(*self.start([each.input for each in batch]), fed, targets != PAD)
        return nn.functional.nll_loss(step.logprobs, targets[targets != PAD], reduction="sum") / len(batch)


class WordNetwork(Network):
    """A network that is trained from scratch, on vocabularies of the training data's words."""

    stream_names: ClassVar[tuple[str, ...]] = ("code",)

    def __init__(self, sizes: Sizes, tables: Mapping[str, Any]) -> None:
        super().__init__(sizes, tables)
        self.code_words, self.summary_words = Vocabulary(tables["code"]), Vocabulary(tables["summary"])

    @classmethod
    def untrained(cls, sizes: Sizes, trees: Sequence[Sequence[Node]], summaries: Sequence[str]) -> Network:
        words = {name: chain.from_iterable(map(partial(cls.words_in, name), trees)) for name in cls.stream_names}
        words["summary"] = chain.from_iterable(like_a_reference(summary).split() for summary in summaries)
        return cls(sizes, {name: Vocabulary.of(each, sizes.vocabulary).words for name, each in words.items()})

    @classmethod
    def words_in(cls, stream: str, nodes: Sequence[Node]) -> list[str]:
        return [token.text for token in words_of(nodes)]

    def read(self, nodes: Sequence[Node], focuses: Sequence[Span] | None = None) -> Input:
        return self.joined(*self.code_and_focus(nodes, focuses))

    def code_and_focus(
        self, nodes: Sequence[Node], focuses: Sequence[Span] | None
    ) -> tuple[list[Token], list[str] | None]:
        focus = [token.text for token in words_of(within(nodes, focuses or ()))][: self.sizes.focus_cap]
        return list(islice(words_of(nodes), self.sizes.code_cap)), None if focuses is None else focus

    def joined(self, code: Sequence[Token], focus: Sequence[str] | None) -> Input:
        stream = self.code_words.numbers(token.text for token in code)
        if focus is not None:
            stream += (SEPARATOR, *self.code_words.numbers(focus))
        return Input((stream,), tuple(token.span for token in code))

    def target(self, summary: str, source: Input) -> tuple[int, ...]:
        words = like_a_reference(summary).split()[: self.sizes.summary_cap - 1]
        return (*self.writable(words, source.new_words), END)

    def writable(self, words: Sequence[str], new_words: Sequence[str]) -> tuple[int, ...]:
        beyond = {word: number for number, word in enumerate(new_words, len(self.summary_words))}
        return tuple(map(beyond.get, words, self.summary_words.numbers(words), strict=True))

    def pieces(self, tokens: Sequence[int], source: Input) -> list[str]:
        known = self.summary_words.words
        words = (known[token] if token < len(known) else source.new_words[token - len(known)] for token in tokens)
        return [word if word in ".:;?!)" else f" {word}" for word in words]
