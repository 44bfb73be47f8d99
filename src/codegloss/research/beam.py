"""Beam search, for every network."""

from collections.abc import Sequence
from typing import NamedTuple

import torch

from codegloss.research.network import Input, Network


class Hypothesis(NamedTuple):
    tokens: list[int]  # with the end token, if it came
    logprobs: list[float]
    looks: list[int]  # the token of code that each step attended to most


def beam_search(network: Network, inputs: Sequence[Input], width: int) -> list[Hypothesis]:
    """Return each input's summary with the best mean log-probability. Finished ones keep their place in the beam."""
    with torch.no_grad(), network.arithmetic():  # in inference mode, every step would convert the weights again
        return _search(network, inputs, width)


def _search(network: Network, inputs: Sequence[Input], width: int) -> list[Hypothesis]:
    memory, state = network.start(inputs)
    device, cap = memory[0].device, network.sizes.summary_cap
    sources = torch.arange(len(inputs), device=device)
    rows = sources.repeat_interleave(width)
    memory, state = [part[rows] for part in memory], network.select(state, rows)
    code_lengths = torch.tensor([len(each.spans) for each in inputs], device=device)
    scores = torch.full((len(inputs), width), -torch.inf, device=device)
    scores[:, 0] = 0
    history = torch.zeros(len(rows), 0, 3, device=device)  # [rows, steps, a token with its logprob and look]
    last, lengths = torch.full_like(rows, network.first), torch.zeros_like(rows)
    ended = torch.zeros_like(rows, dtype=torch.bool)
    best: dict[int, Hypothesis] = {}
    for step in range(cap):
        logprobs, attention, state = network.decode(memory, state, last[:, None], torch.ones_like(ended[:, None]))
        logprobs[:, [*network.never_written, *[network.end] * (step == 0)]] = -torch.inf
        logprobs[ended] = -torch.inf
        logprobs[ended, network.end] = 0
        in_code = (
            torch.arange(attention.shape[-1], device=device) < code_lengths[sources.repeat_interleave(width), None]
        )
        looks = (attention[:, 0] * in_code).argmax(-1)

        scores, chosen = (scores.view(-1, 1) + logprobs).view(len(sources), -1).topk(width)
        rows = (chosen // logprobs.shape[1] + width * torch.arange(len(sources), device=device)[:, None]).flatten()
        last = (chosen % logprobs.shape[1]).flatten()
        history = torch.cat([history[rows], torch.stack([last, logprobs[rows, last], looks[rows]], -1)[:, None]], 1)
        lengths, ended = lengths[rows] + ~ended[rows], last == network.end

        done = ended.view(-1, width).all(1) | (step + 1 == cap)
        if shrinking := bool(4 * done.sum() >= len(done)):  # for fewer, copying the memory costs more than it saves
            winners = (scores / lengths.view(-1, width)).argmax(1) + width * torch.arange(len(sources), device=device)
            for source, row in zip(sources[done].tolist(), winners[done].tolist(), strict=True):
                tokens, chances, places = history[row, : lengths[row]].T.tolist()
                best[source] = Hypothesis(list(map(int, tokens)), chances, list(map(int, places)))
            if done.all():
                break
            alive, sources, scores = (~done).repeat_interleave(width), sources[~done], scores[~done]
            rows, last, history, lengths, ended = (part[alive] for part in (rows, last, history, lengths, ended))
            memory = [part[alive] for part in memory]
        if shrinking or width > 1:
            state = network.select(state, rows)
    return [best[source] for source in range(len(inputs))]
