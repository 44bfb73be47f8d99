"""One pass over examples, which a kill interrupts for at most a few minutes' work."""

import logging
import random
import shutil
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import torch
from peft.helpers import disable_input_dtype_casting

from codegloss.research.device import DEVICE
from codegloss.storage import whole_or_not_at_all
from codegloss.training.examples import Example
from codegloss.training.network import loss_of

CHECKPOINT_SECONDS = 120.0
_WARM_UP = 0.03  # of the pass
_SORTED_TOGETHER = 4096
_log = logging.getLogger("codegloss")


class Schedule(NamedTuple):
    first_rate: float
    last_rate: float
    batch_tokens: int
    minutes: float | None = None


def fit(
    model: Any, examples: Sequence[Example], held_out: Sequence[Example], schedule: Schedule, checkpoint: Path
) -> int:
    """Train, going on from the checkpoint if there is one. Return how many examples were seen."""
    weights = {name: weight for name, weight in model.named_parameters() if weight.requires_grad}
    optimizer = torch.optim.AdamW(weights.values(), betas=(0.9, 0.98), weight_decay=0.0, fused=True)
    step, spent = 0, 0.0
    if checkpoint.exists():
        saved = torch.load(checkpoint, DEVICE, weights_only=True)
        model.load_state_dict(saved["weights"], strict=False)
        optimizer.load_state_dict(saved["optimizer"])
        step, spent = saved["step"], saved["seconds"]
        _log.info("Going on from step %d.", step)
    size = schedule.batch_tokens or (16384 if DEVICE.type == "cuda" else 2048)
    batches, checks = batches_of(examples, size), batches_of(held_out, size)
    if len(batches) > 300 and shutil.which("g++"):  # a shorter pass would not repay it
        for layer in model.get_base_model().model.layers:
            layer.compile(dynamic=True)

    with disable_input_dtype_casting(model):
        started, last_saved = time.monotonic() - spent, time.monotonic()
        reported = _progress(step, len(batches), spent, schedule.minutes)
        while (progress := _progress(step, len(batches), spent, schedule.minutes)) < 1:
            rate = schedule.first_rate + progress * (schedule.last_rate - schedule.first_rate)
            optimizer.param_groups[0]["lr"] = rate * min(1, (step + 1) / min(100, 1 + _WARM_UP * len(batches)))
            torch.autograd.backward(loss_of(model, batches[step]))
            torch.nn.utils.clip_grad_norm_(weights.values(), 1.0)
            optimizer.step()
            optimizer.zero_grad()
            step, spent = step + 1, time.monotonic() - started
            if time.monotonic() - last_saved > CHECKPOINT_SECONDS:
                state = {"weights": weights, "optimizer": optimizer.state_dict(), "step": step, "seconds": spent}
                with whole_or_not_at_all(checkpoint) as draft:
                    torch.save(state, draft)
                # On a processor, the validation loss costs too much to compute at every checkpoint.
                due = DEVICE.type == "cuda" or int(4 * progress) > int(4 * reported)
                _report(model, checks if due else [], progress, batches[:step], spent)
                reported = progress
                last_saved = time.monotonic()
        _report(model, checks, 1, batches[:step], spent)
    return sum(map(len, batches[:step]))


def batches_of(examples: Sequence[Example], tokens: int) -> list[list[Example]]:
    """Put examples of like length together, so that little is padding."""
    batches: list[list[Example]] = []
    for start in range(0, len(examples), _SORTED_TOGETHER):
        window: list[list[Example]] = [[]]
        for example in sorted(examples[start : start + _SORTED_TOGETHER], key=lambda each: len(each.roles)):
            if window[-1] and (len(window[-1]) + 1) * len(example.roles) > tokens:
                window.append([])
            window[-1].append(example)
        random.Random(start).shuffle(window)
        batches += window
    return batches


def _progress(step: int, steps: int, seconds: float, minutes: float | None) -> float:
    return max(step / steps if steps else 1, seconds / 60 / minutes if minutes else 0)


def _report(
    model: Any, checks: list[list[Example]], progress: float, done: list[list[Example]], seconds: float
) -> None:
    message = f"{progress:4.0%}: {sum(map(len, done))} examples in {seconds:.0f} s"
    if checks:  # with gradients on, a compiled layer needs no second compilation
        total = sum(loss_of(model, batch).item() * len(batch) for batch in checks)
        message += f", validation loss {total / sum(map(len, checks)):.4f}"
    _log.info(message)
