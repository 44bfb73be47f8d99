"""The settings of one model. The presets give their values."""

from dataclasses import dataclass
from typing import Literal, get_args

Architecture = Literal["codenn", "deepcom", "ast-attendgru", "ncs", "t5"]
ARCHITECTURES: tuple[Architecture, ...] = get_args(Architecture)


@dataclass(frozen=True)
class Sizes:
    width: int = 256
    embedding: int = 100  # ast-attendgru's words
    tree_embedding: int = 10
    layers: int = 1
    heads: int = 8
    feed_forward: int = 2048
    dropout: float = 0.0
    vocabulary: int = 30_000
    checkpoints: tuple[str, ...] = ()  # of T5: the first that can be had
    code_cap: int = 100  # tokens
    tree_cap: int = 100
    focus_cap: int = 32
    summary_cap: int = 30
    beam: int = 1
    bfloat16: bool = False  # multiply in it where the hardware can; the weights stay float32
    batch: int = 32
    optimizer: Literal["adam", "adamw", "sgd"] = "adam"
    rate: float = 1e-3
    stage2_share: float = 0.2  # of that rate; a fresh optimizer at all of it undoes much of stage 1
    warm_up: int = 0  # steps
    clip: float = 5.0
    most_functions: int = 0  # for stage 1 to train on; 0 for all
    epochs: int = 40  # at most
    stage2_epochs: int = 40
    patience: int = 3  # epochs without a better validation loss
