"""The settings of a training run."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Recipe:
    stage1_examples: int = 310_000
    stage2_examples: int = 20_000
    validation_examples: int = 3000
    stage1_minutes: float | None = None  # the schedule speeds up to end in time
    stage2_minutes: float | None = None
    learning_rate: float = 1e-3
    rank: int = 16
    batch_tokens: int = 0  # 0 suits it to the device
    seed: int = 0


# For `train --on`: minutes of work, and gentle enough not to undo the long run.
ADAPTING = Recipe(stage1_examples=0, stage2_examples=250, validation_examples=100, learning_rate=3e-4)
