"""Write the decoder as an ONNX graph.

Tokens of several sequences travel packed, without padding, as [tokens, width]. Only attention sees them by sequence.
No scale depends on more than one token, so no result depends on its batch.
"""

from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper

from codegloss.runtime.builder import GraphBuilder
from codegloss.runtime.prepare import Precision
from codegloss.runtime.shape import CAPACITY, Matrix
from codegloss.runtime.weights import RotatedWeights

NORMED_RANGE = 4.2  # in standard deviations: rotated, normed activations are close to Gaussian
_ALIGNMENT = 65536  # lets ONNX Runtime map the weights instead of reading them


def write_decoder(weights: RotatedWeights, precision: Precision, folder: Path) -> None:
    np.save(folder / "embeddings.npy", weights.embeddings().astype(np.float16))
    with (folder / "weights.bin").open("wb") as data:
        onnx.save(_Decoder(weights, precision, data).build(), folder / "decoder.onnx")


def integer_product() -> bytes:
    """Return a model that multiplies an unsigned matrix `a` by a signed matrix `b`."""
    value = helper.make_tensor_value_info
    inputs = [value("a", TensorProto.UINT8, None), value("b", TensorProto.INT8, None)]
    product = (graph := GraphBuilder()).op("MatMulInteger", "a", "b")
    model: bytes = graph.model(inputs, [value(product, TensorProto.INT32, None)]).SerializeToString()
    return model


class _Decoder(GraphBuilder):
    def __init__(self, weights: RotatedWeights, precision: Precision, data: BinaryIO) -> None:
        super().__init__()
        self.weights, self.shape, self.precision, self.data = weights, weights.shape, precision, data
        angles = self.shape.rotary_angles(CAPACITY)
        self.cos, self.sin = (self.constant(table(angles).astype(np.float32)) for table in (np.cos, np.sin))
        self.ones = self.constant(np.ones(self.shape.width, np.float32))
        self.zero_point = self.constant(np.array(128, np.uint8))
        self.last_axis = self.constant(np.array([-1]))

    def build(self) -> onnx.ModelProto:
        shape, weights = self.shape, self.weights
        stream, queries = "embedded", []
        for layer in range(shape.layers):
            projected = self.product(self.normed(stream), weights.query_key_value(layer))
            queries.append(self.op("Gather", projected, "wanted"))
            attended = self.attention(layer, self.op("Gather", projected, "by_sequence"))
            rows = "packed"
            if layer == shape.layers - 1:  # past here, only tokens whose successor is wanted matter
                stream, rows = self.op("Gather", stream, "wanted"), self.op("Gather", "packed", "wanted")
            attended = self.op("Gather", self.op("Flatten", attended, axis=2), rows)
            stream = self.op("Add", stream, self.scaled_product(attended, weights.attention_output(layer)))
            normed = self.normed(stream)
            gate, up = (self.product(normed, weights.gate_or_up(layer, which)) for which in ("gate", "up"))
            hidden = self.op("Mul", self.op("QuickGelu", gate, domain="com.microsoft", alpha=1.0), up)
            stream = self.op("Add", stream, self.scaled_product(hidden, weights.down(layer)))
        logits = self.product(self.normed(stream), weights.logits())
        self.nodes.append(helper.make_node("LogSoftmax", [logits], ["logprobs"], axis=-1))
        self.nodes.append(helper.make_node("Concat", queries, ["projections"], axis=1))
        return self.model(*self.inputs_and_outputs())

    def attention(self, layer: int, projected: str) -> str:
        inputs = [projected, "", "", f"keys{layer}", f"values{layer}", "last_positions", "longest", self.cos, self.sin]
        self.nodes.append(
            helper.make_node(
                "GroupQueryAttention",
                [*inputs, *[""] * 7, "new_counts"],
                [f"attended{layer}", f"new_keys{layer}", f"new_values{layer}"],
                domain="com.microsoft",
                num_heads=self.shape.heads,
                kv_num_heads=self.shape.shared_heads,
                do_rotary=1,
            )
        )
        return f"attended{layer}"

    def normed(self, stream: str) -> str:
        normed = self.op("RMSNormalization", stream, self.ones, epsilon=self.shape.norm_epsilon)
        return self.quantized(normed, NORMED_RANGE / 127)

    def quantized(self, values: str, step: float) -> str:
        if self.precision == "float32":
            return values
        return self.op("QuantizeLinear", values, self.constant(np.array(step, np.float32)), self.zero_point)

    def product(self, values: str, matrix: Matrix, step: float = NORMED_RANGE / 127) -> str:
        if self.precision == "float32":
            return self.op("MatMul", values, self.constant(matrix))
        scales = np.maximum(np.abs(matrix).max(axis=0), 1e-12) / np.float32(127)
        offset = 128 if self.precision == "uint8" else 0
        levels = (np.rint(matrix / scales) + offset).astype(self.precision)
        weights = [self.constant(part) for part in (levels, np.array(step, np.float32), scales)]
        zero_points = self.zero_point, self.constant(np.array(offset, self.precision))
        return self.op("MatMulIntegerToFloat", values, *weights, *zero_points, domain="com.microsoft")

    def scaled_product(self, values: str, matrix: Matrix) -> str:
        """Multiply activations that have outliers, with a scale for each token."""
        if self.precision == "float32":
            return self.product(values, matrix)
        high, low = (self.op(extreme, values, self.last_axis) for extreme in ("ReduceMax", "ReduceMin"))
        largest = self.op("Max", high, self.op("Neg", low), self.constant(np.array(1e-12, np.float32)))
        unit = self.op("Mul", values, self.op("Reciprocal", largest))
        return self.op("Mul", self.product(self.quantized(unit, 1 / 127), matrix, 1 / 127), largest)

    def constant(self, array: NDArray[Any]) -> str:
        if array.nbytes < _ALIGNMENT:
            return super().constant(array)
        name = f"constant{len(self.constants)}"
        self.data.write(bytes(-self.data.tell() % _ALIGNMENT))
        tensor = TensorProto(name=name, dims=array.shape, data_type=helper.np_dtype_to_tensor_dtype(array.dtype))
        tensor.data_location = TensorProto.EXTERNAL
        for key, value in (("location", "weights.bin"), ("offset", self.data.tell()), ("length", array.nbytes)):
            tensor.external_data.add(key=key, value=str(value))
        self.data.write(array.tobytes())
        self.constants.append(tensor)
        return name

    def inputs_and_outputs(self) -> tuple[list[Any], list[Any]]:
        value = helper.make_tensor_value_info
        cache: list[str | int] = ["sequences", self.shape.shared_heads, "capacity", self.shape.head_width]
        caches = [f"{kind}{layer}" for layer in range(self.shape.layers) for kind in ("keys", "values")]
        inputs = [
            value("embedded", TensorProto.FLOAT, ["tokens", self.shape.width]),
            value("by_sequence", TensorProto.INT32, ["sequences", "steps"]),  # the token at each padded place
            value("packed", TensorProto.INT32, ["tokens"]),  # the padded place of each token
            value("wanted", TensorProto.INT32, ["wanted"]),
            value("new_counts", TensorProto.INT32, ["sequences"]),
            value("last_positions", TensorProto.INT32, ["sequences"]),
            value("longest", TensorProto.INT32, []),
            *(value(name, TensorProto.FLOAT, cache) for name in caches),
        ]
        outputs = [value(name, TensorProto.FLOAT, None) for name in ("logprobs", "projections")]
        outputs += [value(f"new_{name}", TensorProto.FLOAT, cache) for name in caches]
        return inputs, outputs
