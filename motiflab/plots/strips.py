"""The spread of a few groups of values, as rows of dots."""

from collections import Counter
from collections.abc import Mapping, Sequence

from motiflab.plots.svg import HALF, SERIES, Axes, Canvas

_ROW = 50


def strips_svg(groups: Mapping[str, Sequence[float]], label: str) -> str:
    """Values that coincide share one dot, which says how many they are. A bar marks each group's mean."""
    values = [value for group in groups.values() for value in group]
    margin = max(0.06 * (max(values) - min(values)), 0.5)
    canvas = Canvas(HALF, 3 * _ROW + 46, label)
    axes = Axes(canvas, 70, 4, HALF - 20, 3 * _ROW + 6, (min(values) - margin, max(values) + margin))
    axes.x_axis(f"{label}; a bar marks the mean", whole=False, most=5)
    for i, (name, group) in enumerate(groups.items()):
        y, mean = 34 + _ROW * i, axes.x(sum(group) / len(group))
        canvas.text(0, y, name)
        canvas.line([(axes.left, y), (axes.right, y)], opacity=0.15)
        canvas.line([(mean, y - 11), (mean, y + 11)], stroke_width=2)
        for x, count in Counter(8 * round(axes.x(value) / 8) for value in group).items():
            canvas.circle(x, y, 6, SERIES[i], opacity=0.8)
            if count > 1:
                canvas.text(x, y - 19, f"×{count}", "middle", 13)
    return canvas.svg()
