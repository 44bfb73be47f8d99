"""Write a BERT encoder with mean pooling as an ONNX graph with 8-bit weights."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
import onnx
from onnx import TensorProto, helper

from codegloss.retrieval.passages import MOST_TOKENS
from codegloss.runtime.builder import GraphBuilder
from codegloss.runtime.shape import Matrix

_LEVELS = 63  # x86 without VNNI saturates on products of larger weights
_FUSED = {"domain": "com.microsoft"}


def write_encoder(weights: Mapping[str, Matrix], layers: int, heads: int, file: Path) -> None:
    onnx.save(_Encoder(weights).build(layers, heads), file)


class _Encoder(GraphBuilder):
    def __init__(self, weights: Mapping[str, Matrix]) -> None:
        super().__init__()
        self.weights = weights

    def build(self, layers: int, heads: int) -> onnx.ModelProto:
        stream = self.embedded()
        for layer in (f"encoder.layer.{number}" for number in range(layers)):
            parts = [self.dense(stream, f"{layer}.attention.self.{part}") for part in ("query", "key", "value")]
            attended = self.op("MultiHeadAttention", *parts, num_heads=heads, **_FUSED)
            stream = self.added(
                stream, self.dense(attended, f"{layer}.attention.output.dense"), f"{layer}.attention.output"
            )
            hidden = self.op("Gelu", self.dense(stream, f"{layer}.intermediate.dense"))
            stream = self.added(stream, self.dense(hidden, f"{layer}.output.dense"), f"{layer}.output")
        vector = self.op("LpNormalization", self.op("ReduceMean", stream, self.constant(np.array([1])), keepdims=0))
        value = helper.make_tensor_value_info
        inputs = [value("tokens", TensorProto.INT32, [1, "length"]), value("positions", TensorProto.INT32, ["length"])]
        return self.model(inputs, [value(vector, TensorProto.FLOAT, None)])

    def embedded(self) -> str:
        words, places, kinds = (
            self.weights[f"embeddings.{x}_embeddings.weight"] for x in ("word", "position", "token_type")
        )
        levels, scales = (self.op("Gather", self.constant(part), "tokens") for part in _quantized(words, 127))
        tokens = self.op("Mul", self.op("Cast", levels, to=TensorProto.FLOAT), scales)
        placed = self.op("Gather", self.constant(places[:MOST_TOKENS] + kinds[0]), "positions")
        return self.added(tokens, placed, "embeddings")

    def dense(self, values: str, name: str) -> str:
        levels, scales = _quantized(self.weights[f"{name}.weight"], _LEVELS)
        matrix, steps = self.constant(levels.T), self.constant(scales[:, 0])
        bias = self.constant(self.weights[f"{name}.bias"])
        return self.op("DynamicQuantizeMatMul", values, matrix, steps, "", bias, **_FUSED)

    def added(self, stream: str, change: str, name: str) -> str:
        norm = (self.constant(self.weights[f"{name}.LayerNorm.{part}"]) for part in ("weight", "bias"))
        return self.op("SkipLayerNormalization", stream, change, *norm, epsilon=1e-12, **_FUSED)


def _quantized(matrix: Matrix, levels: int) -> tuple[np.typing.NDArray[np.int8], Matrix]:
    """Give each row a scale of its own."""
    scales = np.maximum(np.abs(matrix).max(axis=1, keepdims=True), 1e-12) / np.float32(levels)
    return np.rint(matrix / scales).astype(np.int8), scales
