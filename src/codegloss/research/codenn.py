"""CodeNN (Iyer et al., 2016): an LSTM decoder that attends to a bag of embeddings."""

from collections.abc import Mapping, Sequence
from typing import Any

from torch import Tensor, nn

from codegloss.research.layers import AttentionalOutput, attend, run_lstm
from codegloss.research.network import Step, WordNetwork
from codegloss.research.sizes import Sizes

_FIRST_RANGE = 0.35


class CodeNN(WordNetwork):
    def __init__(self, sizes: Sizes, tables: Mapping[str, Any]) -> None:
        super().__init__(sizes, tables)
        self.code_embedding = nn.Embedding(len(self.code_words), sizes.width)
        self.summary_embedding = nn.Embedding(len(self.summary_words), sizes.width)
        self.decoder = nn.LSTM(sizes.width, sizes.width, batch_first=True)
        self.output = AttentionalOutput(sizes.width, len(self.summary_words), sizes.dropout)
        for table in (self.code_embedding, self.summary_embedding):
            nn.init.uniform_(table.weight, -_FIRST_RANGE, _FIRST_RANGE)

    def encode(self, *streams: Tensor) -> tuple[list[Tensor], Any]:
        return [self.code_embedding(streams[0]), streams[0]], []

    def decode(self, memory: Sequence[Tensor], state: Any, tokens: Tensor, wanted: Tensor) -> Step:
        states, state = run_lstm(self.decoder, self.summary_embedding(tokens), state)
        contexts, weights = attend(states, *memory)
        return Step(self.output(states[wanted], contexts[wanted]), weights, state)
