"""Loss curves as an SVG picture."""

from collections.abc import Mapping, Sequence

import numpy as np

_LEFT, _TOP, _WIDTH, _HEIGHT = 50, 15, 520, 260
_COLOURS = ("#1f62d0", "#1a8a4a", "#c2410c")


def loss_chart(curves: Mapping[str, Sequence[float]], baseline: float) -> str:
    """Draw each curve against the epoch, and the mean distribution's loss as a dashed line."""
    values = [baseline, *(loss for curve in curves.values() for loss in curve)]
    low, high, epochs = min(values) - 0.01, max(values) + 0.01, max(map(len, curves.values()))

    def x(epoch: float) -> float:
        return round(_LEFT + _WIDTH * epoch / epochs, 1)

    def y(loss: float) -> float:
        return round(_TOP + _HEIGHT * (high - loss) / (high - low), 1)

    parts = ['<rect width="100%" height="100%" fill="white"/>']
    for loss in np.linspace(low, high, 5):
        parts.append(f'<path d="M{x(0)} {y(loss)}h{_WIDTH}" stroke="#ddd"/>')
        parts.append(f'<text x="{_LEFT - 6}" y="{y(loss) + 4}" text-anchor="end">{loss:.2f}</text>')
    for epoch in sorted({round(epochs * quarter / 4) for quarter in range(5)}):
        parts.append(f'<text x="{x(epoch)}" y="{y(low) + 18}" text-anchor="middle">{epoch}</text>')
    parts.append(f'<text x="{x(epochs / 2)}" y="{y(low) + 36}" text-anchor="middle">epoch</text>')
    parts.append(f'<path d="M{x(0)} {y(baseline)}h{_WIDTH}" stroke="#555" stroke-dasharray="5 4"/>')
    parts.append(f'<text x="{x(epochs) + 8}" y="{y(baseline) + 4}">mean, on test</text>')
    for place, ((name, curve), colour) in enumerate(zip(curves.items(), _COLOURS, strict=False)):
        points = " ".join(f"{x(epoch)},{y(loss)}" for epoch, loss in enumerate(curve, 1))
        parts.append(f'<polyline points="{points}" fill="none" stroke="{colour}" stroke-width="1.5"/>')
        parts.append(f'<text x="{x(epochs) + 8}" y="{y(low) - 36 + 18 * place}" fill="{colour}">{name}</text>')
    opening = (
        '<svg xmlns="http://www.w3.org/2000/svg" width="680" height="320" font-family="sans-serif" font-size="12">'
    )
    return "\n".join([opening, *parts, "</svg>\n"])
