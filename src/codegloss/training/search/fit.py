"""Teach the encoder to place a query nearer to its function than to the others in the batch."""

import logging
import random
from collections.abc import Sequence
from typing import Any

import torch
from torch.nn.functional import cross_entropy, normalize

from codegloss.research.device import DEVICE, FAST_TYPE
from codegloss.retrieval.passages import MOST_TOKENS
from codegloss.training.search.queries import Item, batches

_SHARPNESS = 20.0
_RATE = 1e-4  # for batches of 512
_GROUPS = 4
_log = logging.getLogger("codegloss")


class Pooled(torch.nn.Module):
    def __init__(self, network: Any) -> None:
        super().__init__()
        self.network = network

    def forward(self, tokens: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        states = self.network(input_ids=tokens, attention_mask=mask).last_hidden_state  # [texts, tokens, width]
        return normalize((states.float() * mask[..., None]).sum(1))


def fit(network: Any, tokenizer: Any, projects: Sequence[Sequence[Item]], examples: int, seed: int) -> None:
    size, chance = 512 if DEVICE.type == "cuda" else 64, random.Random(seed)
    steps, rate = -(-examples // size), _RATE * (size / 512) ** 0.5
    torch.manual_seed(seed)
    tokenizer.enable_truncation(MOST_TOKENS)
    tokenizer.enable_padding()
    model = Pooled(network).to(DEVICE).eval()  # dropout is slow on a processor, and one pass cannot overfit
    network.embeddings.requires_grad_(False)  # words that the corpus lacks keep their meaning
    optimizer = torch.optim.AdamW([each for each in model.parameters() if each.requires_grad], fused=True)

    def embed(texts: Sequence[str]) -> torch.Tensor:
        """Run texts of like length together, so that little is padding."""
        tokens = torch.tensor([each.ids for each in tokenizer.encode_batch_fast(texts)])
        order = (tokens > 0).sum(1).argsort()
        groups = [rows[:, : int((rows[-1] > 0).sum())].to(DEVICE) for rows in tokens[order].chunk(_GROUPS)]
        with torch.autocast(DEVICE.type, FAST_TYPE, enabled=torch.float32 != FAST_TYPE):
            return torch.cat([model(rows, (rows > 0).long()) for rows in groups])[order.argsort()]

    for step, batch in zip(range(steps), batches(projects, size, chance), strict=False):
        optimizer.param_groups[0]["lr"] = rate * min((step + 1) / (0.05 * steps + 1), 1 - step / steps)
        queries, passages = map(embed, zip(*batch, strict=True))
        scores, right = _SHARPNESS * queries @ passages.T, torch.arange(len(batch), device=DEVICE)
        loss = (cross_entropy(scores, right) + cross_entropy(scores.T, right)) / 2
        torch.autograd.backward(loss)
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimizer.step()
        optimizer.zero_grad()
        if step % 50 == 0:
            _log.info("Step %d of %d: loss %.3f.", step, steps, loss.item())
    network.cpu()
