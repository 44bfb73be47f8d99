"""DeepCom (Hu et al., 2018): an attentional LSTM encoder-decoder that reads only the flattened syntax tree."""

from collections.abc import Mapping, Sequence
from itertools import islice
from typing import Any

import torch
from torch import Tensor, nn

from codegloss.research.layers import AttentionalOutput, attend, last_states, run_lstm
from codegloss.research.network import Input, Step, WordNetwork
from codegloss.research.sizes import Sizes
from codegloss.research.tree import Node, label, sbt
from codegloss.source.function import Span


class DeepCom(WordNetwork):
    def __init__(self, sizes: Sizes, tables: Mapping[str, Any]) -> None:
        super().__init__(sizes, tables)
        width, between = sizes.width, sizes.dropout * (sizes.layers > 1)
        self.code_embedding = nn.Embedding(len(self.code_words), width)
        self.summary_embedding = nn.Embedding(len(self.summary_words), width)
        # One module a layer shows every layer's last real state without packing, which is slow on a processor.
        self.encoder = nn.ModuleList(nn.LSTM(width, width, batch_first=True) for _ in range(sizes.layers))
        self.decoder = nn.LSTM(width, width, sizes.layers, batch_first=True, dropout=between)
        self.dropout = nn.Dropout(sizes.dropout)
        self.output = AttentionalOutput(width, len(self.summary_words), sizes.dropout)

    @classmethod
    def words_in(cls, stream: str, nodes: Sequence[Node]) -> list[str]:
        named = [node for node in nodes if node.kind]
        return ["(", ")", *map(label, named), *(node.kind for node in named if node.text)]

    def read(self, nodes: Sequence[Node], focuses: Sequence[Span] | None = None) -> Input:
        code = [token._replace(text=self._known(token.text)) for token in islice(sbt(nodes), self.sizes.code_cap)]
        focus = [self._known(label(node)) for node in nodes if node.kind and node.span in (focuses or ())]
        return self.joined(code, None if focuses is None else focus[: self.sizes.focus_cap])

    def _known(self, word: str) -> str:
        """An unknown `Type_value` falls back to `Type`."""
        return word if word in self.code_words else word.partition("_")[0]

    def encode(self, *streams: Tensor) -> tuple[list[Tensor], Any]:
        states, last = self.code_embedding(streams[0]), []
        for layer in self.encoder:
            states, _ = layer(self.dropout(states))
            last.append(last_states(states, streams[0]))
        hidden = torch.stack(last, 1)  # [batch, layers, width]
        return [states, streams[0]], [hidden, torch.zeros_like(hidden)]

    def decode(self, memory: Sequence[Tensor], state: Any, tokens: Tensor, wanted: Tensor) -> Step:
        states, state = run_lstm(self.decoder, self.dropout(self.summary_embedding(tokens)), state)
        contexts, weights = attend(states, *memory)
        return Step(self.output(states[wanted], contexts[wanted]), weights, state)
