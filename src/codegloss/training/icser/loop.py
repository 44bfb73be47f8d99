"""The one training loop: on any device or several, stopping early, and going on after a kill."""

import logging
import math
import random
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from accelerate import Accelerator
from accelerate.utils import broadcast_object_list

from codegloss.research.network import Example, Network
from codegloss.storage import whole_or_not_at_all

CHECKPOINT_SECONDS = 120.0
_OPTIMIZERS: dict[str, Any] = {"adam": torch.optim.Adam, "adamw": torch.optim.AdamW, "sgd": torch.optim.SGD}
_SORTED_TOGETHER = 16  # batches
_log = logging.getLogger("codegloss")


def processes() -> Accelerator:
    """Without a GPU, accelerate joins the processes that were launched together only if it is told so."""
    return Accelerator(cpu=not torch.cuda.is_available())


def fit(
    network: Network,
    examples: Sequence[Example],
    held_out: Sequence[Example],
    epochs: int,
    seed: int,
    checkpoint: Path,
    name: str = "",
) -> list[float]:
    """Leave the network at its best epoch, and return each epoch's validation loss."""
    accelerator, sizes = processes(), network.sizes
    network.to(accelerator.device)
    optimizer = _OPTIMIZERS[sizes.optimizer](network.parameters(), lr=sizes.rate, fused=True)
    kept: dict[str, Any] = {"step": 0, "losses": [], "best": None}
    if checkpoint.exists():
        kept = torch.load(checkpoint, accelerator.device, weights_only=True)
        network.load_state_dict(kept["weights"])
        optimizer.load_state_dict(kept["optimizer"])
    model, optimizer = accelerator.prepare(network, optimizer)
    losses, last_saved = kept["losses"], time.monotonic()

    def save_now_and_then() -> None:
        nonlocal last_saved
        if accelerator.is_main_process and time.monotonic() - last_saved >= CHECKPOINT_SECONDS:
            state = kept | {"weights": network.state_dict(), "optimizer": optimizer.state_dict()}
            with whole_or_not_at_all(checkpoint) as draft:
                torch.save(state, draft)
            last_saved = time.monotonic()

    while len(losses) < epochs and not _stalled(losses, sizes.patience):
        batches = batches_of(examples, sizes.batch, random.Random(f"{seed} {len(losses)}"))
        steps = -(-len(batches) // accelerator.num_processes)
        model.train()
        for step in range(kept["step"], steps * (len(losses) + 1)):
            place = step % steps * accelerator.num_processes + accelerator.process_index
            torch.manual_seed(hash((seed, step, place)))  # so that dropout is the same after a kill
            optimizer.param_groups[0]["lr"] = sizes.rate * min(1, (step + 1) / (sizes.warm_up + 1))
            accelerator.backward(model(batches[place % len(batches)]))
            accelerator.clip_grad_norm_(model.parameters(), sizes.clip)
            optimizer.step()
            optimizer.zero_grad()
            kept["step"] = step + 1
            save_now_and_then()
        (loss,) = broadcast_object_list([_loss_on(network, held_out)])  # all processes must stop together
        if not losses or loss < min(losses):
            kept["best"] = {name: weight.clone() for name, weight in network.state_dict().items()}
        losses.append(loss)
        if accelerator.is_main_process:
            _log.info("%s, epoch %d: validation loss %.3f", name, len(losses), loss)
    network.load_state_dict(kept["best"])
    return list(losses)


def batches_of(examples: Sequence[Example], size: int, chance: random.Random) -> list[list[Example]]:
    """Put examples of like length together, so that little is padding."""
    shuffled, batches = chance.sample(examples, len(examples)), list[list[Example]]()
    for start in range(0, len(shuffled), size * _SORTED_TOGETHER):
        window = sorted(shuffled[start : start + size * _SORTED_TOGETHER], key=lambda each: len(each.input.spans))
        batches += (window[first : first + size] for first in range(0, len(window), size))
    chance.shuffle(batches)
    return batches


def _stalled(losses: Sequence[float], patience: int) -> bool:
    return bool(losses) and len(losses) - losses.index(min(losses)) > patience


@torch.no_grad()
def _loss_on(network: Network, examples: Sequence[Example]) -> float:
    """Return the mean loss of a token."""
    batches = batches_of(examples, network.eval().sizes.batch, random.Random(0))
    loss = sum(float(network(batch)) * len(batch) for batch in batches) / sum(len(each.target) for each in examples)
    return math.inf if math.isnan(loss) else loss
