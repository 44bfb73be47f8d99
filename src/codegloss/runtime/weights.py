"""A Llama-style checkpoint as NumPy matrices, with an adapter merged in and ready for 8 bits."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import ml_dtypes  # noqa: F401 (teaches NumPy bfloat16)
import numpy as np
from safetensors import safe_open

from codegloss.runtime.shape import Matrix, Shape


class RotatedWeights:
    """The same model in a randomly rotated basis, where no activation channel stands out (QuaRot).

    Each norm's weight is folded into the matrix that follows it. Every matrix is [inputs, outputs].
    """

    def __init__(self, base: Path, adapter: Path | None) -> None:
        self.shape = Shape.of(base)
        self._base: Any = safe_open(base / "model.safetensors", "numpy")
        self._lora: Mapping[str, Matrix] = {}
        if adapter:
            config = json.loads((adapter / "adapter_config.json").read_text("utf-8"))
            self._lora_scale = config["lora_alpha"] / config["r"]
            with safe_open(adapter / "adapter_model.safetensors", "numpy") as file:
                names = file.keys()
                self._lora = {name: file.get_tensor(name).astype(np.float32) for name in names}
        random = np.random.default_rng(0)
        self._stream = _orthogonal(self.shape.width, random)
        self._head = _orthogonal(self.shape.head_width, random)

    def embeddings(self) -> Matrix:
        return _product(self._tensor("model.embed_tokens"), self._stream)

    def logits(self) -> Matrix:
        return self._reading("model.embed_tokens", "model.norm")

    def query_key_value(self, layer: int) -> Matrix:
        prefix = f"model.layers.{layer}"
        query, key, value = (self._reading(f"{prefix}.self_attn.{x}_proj", f"{prefix}.input_layernorm") for x in "qkv")
        return np.hstack([query, key, self._per_head(value)])

    def attention_output(self, layer: int) -> Matrix:
        return _product(self._per_head(self._tensor(f"model.layers.{layer}.self_attn.o_proj")).T, self._stream)

    def gate_or_up(self, layer: int, which: str) -> Matrix:
        prefix = f"model.layers.{layer}"
        return self._reading(f"{prefix}.mlp.{which}_proj", f"{prefix}.post_attention_layernorm")

    def down(self, layer: int) -> Matrix:
        return _product(self._tensor(f"model.layers.{layer}.mlp.down_proj").T, self._stream)

    def _reading(self, name: str, norm: str) -> Matrix:
        return _product(self._stream.T * self._tensor(norm), self._tensor(name).T)

    def _per_head(self, matrix: Matrix) -> Matrix:
        return _product(matrix.reshape(-1, self.shape.head_width), self._head).reshape(matrix.shape)

    def _tensor(self, name: str) -> Matrix:
        weight: Matrix = self._base.get_tensor(f"{name}.weight").astype(np.float32)
        down, up = (self._lora.get(f"base_model.model.{name}.lora_{part}.weight") for part in "AB")
        return weight if down is None or up is None else weight + np.float32(self._lora_scale) * (up @ down)


def _product(left: Matrix, right: Matrix) -> Matrix:
    product: Matrix = left @ right  # NumPy's stubs say Any
    return product


def _orthogonal(size: int, random: np.random.Generator) -> Matrix:
    return np.linalg.qr(random.standard_normal((size, size)))[0].astype(np.float32)
