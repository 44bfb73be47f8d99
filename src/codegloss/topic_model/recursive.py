"""The recursive predictor: meaning passes down the containment tree and up the call graph.

It is written once, in operations that NumPy and PyTorch share.
"""

from collections.abc import Callable, Mapping, Sequence

from codegloss.topic_model.arrays import Sparse, Tensor, unit_rows
from codegloss.topic_model.structure import Structure

# Calls may form cycles, so no order exists in which callees come first. All functions take a step together instead.
CALL_ROUNDS = 2


def recursive_logits(
    weights: Mapping[str, Tensor],
    fields: Sequence[Sparse],
    structure: Structure,
    times: Callable[[Sparse, Tensor], Tensor] = lambda matrix, dense: matrix @ dense,
    dropout: Callable[[Tensor], Tensor] = lambda dense: dense,
) -> Tensor:
    """Return the logits of each function's topics."""

    def unit(name: str, *inputs: Tensor) -> Tensor:
        summed = sum(each @ weights[f"{name}.{place}"] for place, each in enumerate(inputs))
        return (summed + weights[f"{name}.bias"]).clip(min=0)

    own = unit("read", *(dropout(times(field, weights["stems"])) for field in fields))
    levels = [own]
    for parents in structure.parents:  # a class, module or package is first known by what it holds
        levels.append(unit("gather", times(unit_rows(parents.T), levels[-1])))
    meaning = levels.pop()
    for parents in reversed(structure.parents):
        inner = levels.pop()
        meaning = inner + unit("descend", inner, times(parents, meaning))
    placed = meaning
    for _ in range(CALL_ROUNDS):
        meaning = placed + unit("call", placed, times(structure.callees, meaning))
    return dropout(meaning) @ weights["output"] + weights["output.bias"]
