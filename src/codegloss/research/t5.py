"""CodeT5 (Wang et al., 2021), or any other T5 checkpoint, fine-tuned."""

import logging
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import Any

import transformers
from tokenizers import Tokenizer
from tokenizers.decoders import DecodeStream
from torch import Tensor

from codegloss.errors import CodeglossError
from codegloss.research.network import Input, Network, Step
from codegloss.research.sizes import Sizes
from codegloss.research.tree import Node, within
from codegloss.research.vocabulary import PAD
from codegloss.source.function import Span

_SEPARATOR = "<extra_id_0>"
_LONGEST_LEAF = 80  # characters
_log = logging.getLogger("codegloss")


class T5(Network):
    def __init__(self, sizes: Sizes, tables: Mapping[str, Any]) -> None:
        super().__init__(sizes, tables)
        config: Any = transformers.T5Config(**tables["config"])
        config._attn_implementation = "eager"  # the one that reports its weights
        self.t5: Any = transformers.T5ForConditionalGeneration(config)
        self.tokenizer: Any = Tokenizer.from_str(tables["tokenizer"])
        self.tokenizer.encode_special_tokens = True
        self.first, self.end = config.decoder_start_token_id, config.eos_token_id
        special = [number for number, token in self.tokenizer.get_added_tokens_decoder().items() if token.special]
        unused = range(self.tokenizer.get_vocab_size(), config.vocab_size)
        self.never_written = tuple({*special, *unused} - {self.end})

    @classmethod
    def untrained(cls, sizes: Sizes, trees: Sequence[Sequence[Node]], summaries: Sequence[str]) -> Network:
        library: Any = transformers
        library.logging.disable_progress_bar()
        for name in sizes.checkpoints:
            try:
                pretrained = library.T5ForConditionalGeneration.from_pretrained(name)
                tokenizer = library.AutoTokenizer.from_pretrained(name, trust_remote_code=False).backend_tokenizer
            except OSError:
                _log.info("%s cannot be had.", name)
                continue
            config = pretrained.config.to_dict() | {"dropout_rate": sizes.dropout}
            network = cls(sizes, {"checkpoint": name, "config": config, "tokenizer": tokenizer.to_str()})
            network.t5.load_state_dict(pretrained.state_dict())
            return network
        raise CodeglossError(f"none of the T5 checkpoints can be had: {', '.join(sizes.checkpoints)}")

    def read(self, nodes: Sequence[Node], focuses: Sequence[Span] | None = None) -> Input:
        tokens, spans = self._subwords(nodes, self.sizes.code_cap - 1)
        if focuses is not None:
            focus, _ = self._subwords(within(nodes, focuses), self.sizes.focus_cap)
            tokens += (self.tokenizer.token_to_id(_SEPARATOR), *focus)
        return Input(((*tokens, self.end),), spans)

    def _subwords(self, nodes: Sequence[Node], cap: int) -> tuple[tuple[int, ...], tuple[Span, ...]]:
        leaves = [node for node in nodes if node.text][:cap]
        ends = [0, *(leaf.span.end for leaf in leaves)]
        texts = [
            " " * (leaf.span.start > end) + leaf.text[:_LONGEST_LEAF] for leaf, end in zip(leaves, ends, strict=False)
        ]
        encoding = self.tokenizer.encode("".join(texts), add_special_tokens=False)
        starts = [0, *accumulate(map(len, texts[:-1]))]
        spans = (leaves[bisect_right(starts, start) - 1].span for start, _ in encoding.offsets[:cap])
        return tuple(encoding.ids[:cap]), tuple(spans)

    def target(self, summary: str, source: Input) -> tuple[int, ...]:
        return (*self.tokenizer.encode(summary, add_special_tokens=False).ids[: self.sizes.summary_cap - 1], self.end)

    def pieces(self, tokens: Sequence[int], source: Input) -> list[str]:
        stream = DecodeStream(skip_special_tokens=True)
        return [stream.step(self.tokenizer, token) or "" for token in tokens]

    def encode(self, *streams: Tensor) -> tuple[list[Tensor], Any]:
        mask = streams[0] != PAD
        return [self.t5.encoder(input_ids=streams[0], attention_mask=mask).last_hidden_state, mask], None

    def decode(self, memory: Sequence[Tensor], state: Any, tokens: Tensor, wanted: Tensor) -> Step:
        inputs = {"encoder_outputs": (memory[0],), "attention_mask": memory[1], "decoder_input_ids": tokens}
        output = self.t5(**inputs, cache=state, use_cache=not self.training, output_attentions=True)
        logprobs = output.logits[wanted].float().log_softmax(-1)
        return Step(logprobs, output.cross_attentions[-1].mean(1), output.cache)

    def select(self, state: Any, rows: Tensor) -> Any:
        if state is not None:
            state.reorder_cache(rows)
        return state
