"""The dimensions of a Llama-style model."""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

CAPACITY = 1024  # tokens in one sequence
Matrix = NDArray[np.float32]


@dataclass(frozen=True)
class Shape:
    layers: int
    width: int
    heads: int
    shared_heads: int  # of keys and values
    norm_epsilon: float
    rope_theta: float

    @property
    def head_width(self) -> int:
        return self.width // self.heads

    @classmethod
    def of(cls, folder: Path) -> Shape:
        config = json.loads((folder / "config.json").read_text("utf-8"))
        return cls(
            config["num_hidden_layers"],
            config["hidden_size"],
            config["num_attention_heads"],
            config["num_key_value_heads"],
            config["rms_norm_eps"],
            config.get("rope_theta") or config["rope_parameters"]["rope_theta"],
        )

    def rotary_angles(self, positions: int) -> NDArray[np.float64]:
        rates = self.rope_theta ** -(np.arange(0, self.head_width, 2) / self.head_width)
        return np.outer(np.arange(positions), rates)
