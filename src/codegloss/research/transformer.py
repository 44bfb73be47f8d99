"""Transformer layers, with the relative positions of Shaw et al. (2018) in the encoder."""

import torch
from torch import Tensor, nn

from codegloss.research.sizes import Sizes

FARTHEST = 32  # relative position, either way


class Attention(nn.Module):
    def __init__(self, sizes: Sizes, relative: bool = False) -> None:
        super().__init__()
        self.heads, self.dropout = sizes.heads, nn.Dropout(sizes.dropout)
        self.query, self.key, self.value, self.out = (nn.Linear(sizes.width, sizes.width) for _ in range(4))
        self.norm = nn.LayerNorm(sizes.width)
        shape = 2, 2 * FARTHEST + 1, sizes.width // sizes.heads  # keys and values, shared by the heads
        self.distances = nn.Parameter(0.02 * torch.randn(shape)) if relative else None

    def keys_and_values(self, states: Tensor) -> list[Tensor]:
        return [self._split(self.key(states)), self._split(self.value(states))]

    def forward(self, states: Tensor, keys: Tensor, values: Tensor, hidden: Tensor) -> tuple[Tensor, Tensor]:
        """Return the states after this sub-layer, and the weights [batch, heads, queries, keys]."""
        queries = self._split(self.query(states)) / keys.shape[-1] ** 0.5
        scores = queries @ keys.mT
        if self.distances is not None:
            places = torch.arange(keys.shape[2], device=keys.device)
            apart = ((places - places[:, None]).clamp(-FARTHEST, FARTHEST) + FARTHEST).expand_as(scores)
            scores = scores + (queries @ self.distances[0].T).gather(-1, apart)
        weights = scores.masked_fill(hidden, -torch.inf).softmax(-1)
        mixed = weights @ values
        if self.distances is not None:
            by_distance = weights.new_zeros(*weights.shape[:-1], 2 * FARTHEST + 1).scatter_add(-1, apart, weights)
            mixed = mixed + by_distance @ self.distances[1]
        return self.norm(states + self.dropout(self.out(mixed.transpose(1, 2).flatten(2)))), weights

    def _split(self, states: Tensor) -> Tensor:
        return states.view(*states.shape[:2], self.heads, -1).transpose(1, 2)  # [batch, heads, tokens, width]


class FeedForward(nn.Module):
    def __init__(self, sizes: Sizes) -> None:
        super().__init__()
        up, down = nn.Linear(sizes.width, sizes.feed_forward), nn.Linear(sizes.feed_forward, sizes.width)
        self.layers, self.norm = (
            nn.Sequential(up, nn.ReLU(), down, nn.Dropout(sizes.dropout)),
            nn.LayerNorm(sizes.width),
        )

    def forward(self, states: Tensor) -> Tensor:
        after: Tensor = self.norm(states + self.layers(states))
        return after


class EncoderLayer(nn.Module):
    def __init__(self, sizes: Sizes) -> None:
        super().__init__()
        self.attention, self.feed_forward = Attention(sizes, relative=True), FeedForward(sizes)

    def forward(self, states: Tensor, padding: Tensor) -> Tensor:
        states, _ = self.attention(states, *self.attention.keys_and_values(states), padding)
        after: Tensor = self.feed_forward(states)
        return after


class DecoderLayer(nn.Module):
    def __init__(self, sizes: Sizes) -> None:
        super().__init__()
        self.own, self.cross, self.feed_forward = Attention(sizes), Attention(sizes), FeedForward(sizes)

    def forward(
        self, states: Tensor, past: list[Tensor], source: list[Tensor], padding: Tensor
    ) -> tuple[Tensor, list[Tensor], Tensor]:
        """Return the new states, the keys and values so far, and the attention to the source."""
        own = self.own.keys_and_values(states)
        if past:
            own = [torch.cat(both, 2) for both in zip(past, own, strict=True)]
        steps, length = states.shape[1], own[0].shape[2]
        future = torch.ones(steps, length, dtype=torch.bool, device=states.device).triu(length - steps + 1)
        states, _ = self.own(states, *own, future)
        states, weights = self.cross(states, *source, padding)
        return self.feed_forward(states), own, weights
