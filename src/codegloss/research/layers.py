"""Attention and recurrence over padded batches."""

import torch
from torch import Tensor, nn

from codegloss.research.vocabulary import PAD


def attend(queries: Tensor, states: Tensor, tokens: Tensor) -> tuple[Tensor, Tensor]:
    """Masked dot-product attention. Return the contexts [batch, steps, width] and weights [batch, steps, tokens]."""
    weights = (queries @ states.mT).masked_fill((tokens == PAD)[:, None], -torch.inf).float().softmax(-1)
    return weights @ states, weights


def last_states(states: Tensor, tokens: Tensor) -> Tensor:
    """Return each row's state at its last real token."""
    return states[torch.arange(len(tokens)), (tokens != PAD).sum(1) - 1]


def run_lstm(lstm: nn.LSTM, inputs: Tensor, state: list[Tensor]) -> tuple[Tensor, list[Tensor]]:
    """Run an LSTM whose state is kept batch first, as search needs it."""
    outputs, after = lstm(inputs, tuple(part.transpose(0, 1).contiguous() for part in state) or None)
    return outputs, [part.transpose(0, 1) for part in after]


class AttentionalOutput(nn.Module):
    """softmax(W · tanh(W₁h + W₂ · context))"""

    def __init__(self, width: int, words: int, dropout: float) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            nn.Linear(2 * width, width), nn.Tanh(), nn.Dropout(dropout), nn.Linear(width, words)
        )

    def forward(self, states: Tensor, contexts: Tensor) -> Tensor:
        return torch.log_softmax(self.layers(torch.cat([states, contexts], -1)).float(), -1)
