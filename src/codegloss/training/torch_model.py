"""The adapted model on PyTorch: for a GPU during training, and as the full-precision reference."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch

from codegloss.research.device import DEVICE, FAST_TYPE
from codegloss.runtime.engine import MAX_NEW_TOKENS, Completion, Decoding, Request
from codegloss.runtime.folders import ModelFolder
from codegloss.storage import digest
from codegloss.summaries.adapted import AdaptedModel
from codegloss.summaries.prompt import Prompts
from codegloss.training.network import load_merged

_BATCH_TOKENS = 160_000 if DEVICE.type == "cuda" else 4000


class TorchModel(AdaptedModel):
    batch_size = 8192

    def __init__(self, folder: ModelFolder, dtype: torch.dtype = FAST_TYPE) -> None:
        super().__init__(folder.card)
        self.identity = digest(folder.weights_id(), folder.card, str(dtype))
        self.network = load_merged(folder.base(), folder.adapter, dtype)
        self._prompts = Prompts(folder.base() / "tokenizer.json")

    @property
    def prompts(self) -> Prompts:
        return self._prompts

    @property
    def engine(self) -> TorchEngine:
        return TorchEngine(self.network, self.decoding)


class TorchEngine:
    """Plain batched decoding. It takes none of the short cuts that a request allows."""

    def __init__(self, network: Any, decoding: Decoding) -> None:
        self.network, self.decoding = network, decoding

    def complete(self, requests: Sequence[Request]) -> list[Completion]:
        order = sorted(range(len(requests)), key=lambda index: -len(requests[index].prompt))
        answers: dict[int, Completion] = {}
        while order:
            size = max(1, _BATCH_TOKENS // (len(requests[order[0]].prompt) + MAX_NEW_TOKENS))
            batch, order = order[:size], order[size:]
            answers.update(zip(batch, self._decode([requests[index] for index in batch]), strict=True))
        return [answers[index] for index in range(len(requests))]

    @torch.inference_mode()
    def _decode(self, requests: list[Request]) -> list[Completion]:
        width, heads = len(requests[0].prompt), requests[0].heads
        padded = np.full((len(requests), width), -1)
        for row, request in enumerate(requests):
            padded[row, width - len(request.prompt) :] = request.prompt
        ids = torch.from_numpy(padded).to(DEVICE)
        mask, ids = ids >= 0, ids.clamp(min=0)
        positions = (mask.cumsum(1) - 1).clamp(min=0)
        self.network.set_attn_implementation("sdpa")
        cache = self.network.model(
            ids[:, :-1], attention_mask=mask[:, :-1], position_ids=positions[:, :-1], use_cache=True
        ).past_key_values
        self.network.set_attn_implementation("eager")  # the one that reports its weights

        answers = [Completion([], []) for _ in requests]
        looks: list[list[Any]] = [[] for _ in requests]
        rows, last, positions = list(range(len(requests))), ids[:, -1:], positions[:, -1:]
        done: set[int] = set()
        while len(done) < len(requests):
            inputs = {"attention_mask": mask, "position_ids": positions, "cache": cache}
            output = self.network(last, **inputs, output_attentions=bool(heads))
            logprobs = output.logits[:, -1].float().log_softmax(-1)
            step = mask.shape[1] - width
            last = self._choose(logprobs, [requests[row] for row in rows], step)
            picked = zip(rows, last[:, 0].tolist(), logprobs.gather(1, last)[:, 0].tolist(), strict=True)
            if heads:
                seen = (
                    torch.stack([output.attentions[layer][:, head, 0, :width] for layer, head in heads], 1)
                    .float()
                    .cpu()
                    .numpy()
                )
            for place, (row, token, logprob) in enumerate(picked):
                if row not in done:
                    answers[row].tokens.append(token)
                    answers[row].logprobs.append(logprob)
                    if heads:
                        looks[row].append(seen[place, :, width - len(requests[row].prompt) :])
                    if token == self.decoding.stop or step + 1 == MAX_NEW_TOKENS:
                        done.add(row)
            mask, positions = torch.cat([mask, mask[:, -1:]], 1), positions + 1
            if 0 < len(alive := [place for place, row in enumerate(rows) if row not in done]) < 0.8 * len(rows):
                kept = torch.tensor(alive, device=DEVICE)
                cache.batch_select_indices(kept)
                rows, last, mask, positions = [rows[place] for place in alive], last[kept], mask[kept], positions[kept]
        return [answer._replace(attention=_renormalised(look)) for answer, look in zip(answers, looks, strict=True)]

    def _choose(self, logprobs: torch.Tensor, requests: list[Request], step: int) -> torch.Tensor:
        biased = logprobs.clone()
        biased[:, self.decoding.full_stop] -= self.decoding.full_stop_penalty
        if not step:
            biased[:, self.decoding.stop] = -torch.inf
        chosen = biased.argmax(-1, keepdim=True)
        for place, request in enumerate(requests):
            if request.forced and step < len(request.guess):
                chosen[place] = request.guess[step]
        return chosen


def _renormalised(looks: list[Any]) -> Any:
    """Make each step's attention to the prompt sum to one, as the local engine's does."""
    if not looks:
        return None
    weights = np.stack(looks)
    return weights / np.maximum(weights.sum(axis=-1, keepdims=True), 1e-30)
