"""NCS (Ahmad et al., 2020): a Transformer with relative source positions that can copy from the code."""

from collections.abc import Mapping, Sequence
from typing import Any

import torch
from torch import Tensor, nn

from codegloss.research.layers import attend
from codegloss.research.network import Input, Step, WordNetwork
from codegloss.research.sizes import Sizes
from codegloss.research.transformer import DecoderLayer, EncoderLayer
from codegloss.research.tree import Node
from codegloss.research.vocabulary import PAD, SEPARATOR, UNKNOWN
from codegloss.source.function import Span


class Ncs(WordNetwork):
    def __init__(self, sizes: Sizes, tables: Mapping[str, Any]) -> None:
        super().__init__(sizes, tables)
        self.code_embedding = nn.Embedding(len(self.code_words), sizes.width)
        self.summary_embedding = nn.Embedding(len(self.summary_words), sizes.width)
        self.summary_places = nn.Embedding(sizes.summary_cap, sizes.width)
        self.encoder = nn.ModuleList(EncoderLayer(sizes) for _ in range(sizes.layers))
        self.decoder: Any = nn.ModuleList(DecoderLayer(sizes) for _ in range(sizes.layers))
        self.dropout = nn.Dropout(sizes.dropout)
        self.output = nn.Linear(sizes.width, len(self.summary_words))
        self.copy_query, self.gate = nn.Linear(sizes.width, sizes.width, bias=False), nn.Linear(sizes.width, 1)

    def read(self, nodes: Sequence[Node], focuses: Sequence[Span] | None = None) -> Input:
        """The second stream is the first again, numbered as the summary's words are."""
        code, focus = self.code_and_focus(nodes, focuses)
        source, words = self.joined(code, focus), [token.text for token in code]
        new_words = tuple(word for word in dict.fromkeys([*words, *(focus or ())]) if word not in self.summary_words)
        copies = self.writable(words, new_words)
        if focus is not None:
            copies += (SEPARATOR, *self.writable(focus, new_words))
        return Input((*source.streams, copies), source.spans, new_words)

    def encode(self, *streams: Tensor) -> tuple[list[Tensor], Any]:
        code, copies = streams
        states = self.dropout(self.code_embedding(code))
        for layer in self.encoder:
            states = layer(states, (code == PAD)[:, None, None])
        return [states, copies, *(part for layer in self.decoder for part in layer.cross.keys_and_values(states))], []

    def decode(self, memory: Sequence[Tensor], state: Any, tokens: Tensor, wanted: Tensor) -> Step:
        code, copies, *sources = memory
        places = torch.arange(tokens.shape[1], device=tokens.device) + (state[0].shape[2] if state else 0)
        known = tokens.masked_fill(tokens >= len(self.summary_words), UNKNOWN)
        states, after = self.dropout(self.summary_embedding(known) + self.summary_places(places)), []
        for number, layer in enumerate(self.decoder):
            own = slice(2 * number, 2 * number + 2)
            states, past, weights = layer(states, state[own], sources[own], (copies == PAD)[:, None, None])
            after += past
        _, pointed = attend(self.copy_query(states) / self.sizes.width**0.5, code, copies)
        gate = self.gate(states[wanted]).float().sigmoid()
        written = self.output(states[wanted]).float().softmax(-1)
        chances = nn.functional.pad((1 - gate) * written, (0, copies.shape[1]))
        chances = chances.scatter_add(1, copies[wanted.nonzero()[:, 0]], gate * pointed[wanted])
        return Step((chances + 1e-20).log(), weights.mean(1), after)
