"""ast-attendgru (LeClair et al., 2019): one GRU encoder for the code's words and one for its tree's shape."""

from collections.abc import Mapping, Sequence
from itertools import islice
from typing import Any

import torch
from torch import Tensor, nn

from codegloss.research.layers import attend, last_states
from codegloss.research.network import Input, Step, WordNetwork
from codegloss.research.sizes import Sizes
from codegloss.research.tree import Node, sbt
from codegloss.research.vocabulary import Vocabulary
from codegloss.source.function import Span


class AstAttendGru(WordNetwork):
    stream_names = ("code", "tree")

    def __init__(self, sizes: Sizes, tables: Mapping[str, Any]) -> None:
        super().__init__(sizes, tables)
        self.tree_words, width = Vocabulary(tables["tree"]), sizes.width
        self.code_embedding = nn.Embedding(len(self.code_words), sizes.embedding)
        self.tree_embedding = nn.Embedding(len(self.tree_words), sizes.tree_embedding)
        self.summary_embedding = nn.Embedding(len(self.summary_words), sizes.embedding)
        self.tree_encoder = nn.GRU(sizes.tree_embedding, width, batch_first=True)
        self.code_encoder = nn.GRU(sizes.embedding, width, batch_first=True)
        self.decoder = nn.GRU(sizes.embedding, width, batch_first=True)
        # The original flattens all summary positions into one softmax. This head runs for each step.
        dense = nn.Linear(3 * width, width), nn.ReLU(), nn.Dropout(sizes.dropout)
        self.output = nn.Sequential(*dense, nn.Linear(width, len(self.summary_words)))

    @classmethod
    def words_in(cls, stream: str, nodes: Sequence[Node]) -> list[str]:
        if stream == "tree":
            return [token.text for token in sbt(nodes, values=False)]
        return super().words_in(stream, nodes)

    def read(self, nodes: Sequence[Node], focuses: Sequence[Span] | None = None) -> Input:
        code = super().read(nodes, focuses)
        tree = self.tree_words.numbers(token.text for token in islice(sbt(nodes, values=False), self.sizes.tree_cap))
        return code._replace(streams=(*code.streams, tree))

    def encode(self, *streams: Tensor) -> tuple[list[Tensor], Any]:
        code, tree = streams
        tree_states, _ = self.tree_encoder(self.tree_embedding(tree))
        code_states, _ = self.code_encoder(self.code_embedding(code), last_states(tree_states, tree)[None])
        return [code_states, code, tree_states, tree], [last_states(code_states, code)]

    def decode(self, memory: Sequence[Tensor], state: Any, tokens: Tensor, wanted: Tensor) -> Step:
        states, last = self.decoder(self.summary_embedding(tokens), state[0][None])
        (from_code, weights), (from_tree, _) = attend(states, *memory[:2]), attend(states, *memory[2:])
        logits = self.output(torch.cat([from_code, from_tree, states], -1)[wanted])
        return Step(logits.float().log_softmax(-1), weights, [last[0]])
