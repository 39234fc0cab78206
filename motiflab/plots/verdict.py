"""A motif's score among the best scores of shuffled data."""

import numpy as np

from motiflab.model import Verdict
from motiflab.plots.svg import HALF, INK, VERMILION, Axes, Canvas


def verdict_svg(verdict: Verdict, height: float = 170) -> str:
    """One dot for each shuffled copy, stacked into a histogram. There must be at least one."""
    nulls = np.array(verdict.null_scores)
    low, high = min(nulls.min(), verdict.score), max(nulls.max(), verdict.score)
    margin = max(0.08 * (high - low), 0.5)
    canvas = Canvas(HALF, height, "This motif's score beside the best scores in shuffled sequences")
    axes = Axes(canvas, 16, 24, HALF - 16, height - 38, (low - margin, high + margin))
    axes.x_axis("score (nats of evidence; higher is stronger)", whole=False)
    counts, edges = np.histogram(nulls, bins=46, range=axes.x_range)
    rise = min(10.0, (axes.bottom - axes.top - 10) / counts.max())
    for count, middle in zip(counts, (edges[1:] + edges[:-1]) / 2, strict=True):
        for level in range(count):
            canvas.circle(axes.x(middle), axes.bottom - 6 - level * rise, 4.5, INK, opacity=0.45)
    x = axes.x(verdict.score)
    canvas.line([(x, axes.top), (x, axes.bottom)], VERMILION, stroke_width=3)
    canvas.circle(20, 9, 4.5, INK, opacity=0.45)
    canvas.text(30, 9, f"best motif in each of {len(nulls)} shuffled copies", size=13)
    leftward = x > HALF / 2
    canvas.text(
        x + (-8 if leftward else 8), axes.top + 10, "this motif", "end" if leftward else "start", font_weight=600
    )
    return canvas.svg()
