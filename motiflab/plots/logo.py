"""Sequence logos. Both kinds draw `Motif.heights`: a quick one for pages, and logomaker's for downloads."""

import importlib.util
import io
from functools import cache
from pathlib import Path

from motiflab.model import PROTEIN, Motif
from motiflab.plots.svg import HALF, Axes, Canvas

_WIDEST_COLUMN = 64


@cache
def _glyphs() -> dict[str, str]:
    """The outline of each letter in matplotlib's bold font, stretched to fill a square of side 100."""
    from fontTools.pens.boundsPen import BoundsPen
    from fontTools.pens.svgPathPen import SVGPathPen
    from fontTools.pens.transformPen import TransformPen
    from fontTools.ttLib import TTFont

    matplotlib = importlib.util.find_spec("matplotlib")  # found, not imported: the import takes a second
    assert matplotlib and matplotlib.origin
    outlines = {}
    with TTFont(Path(matplotlib.origin).parent / "mpl-data/fonts/ttf/DejaVuSans-Bold.ttf", lazy=True) as font:
        shapes = font.getGlyphSet()
        for letter in PROTEIN.letters + "U":
            bounds, pen = BoundsPen(shapes), SVGPathPen(shapes, ntos=lambda value: f"{value:.0f}")
            shapes[letter].draw(bounds)
            left, bottom, right, top = bounds.bounds
            across, up = 100 / max(right - left, 1000), 100 / (top - bottom)  # an I is not stretched into a block
            shapes[letter].draw(TransformPen(pen, (across, 0, 0, -up, 50 - across * (left + right) / 2, up * top)))
            outlines[letter] = pen.getCommands()
    return outlines


def draw_letters(axes: Axes, motif: Motif, first: int = 1) -> None:
    """Stack the letters of each position, centred on x = first, first + 1, and so on. The y axis is in bits."""
    alphabet, parts, used = motif.alphabet, axes.canvas.parts, set()
    column, per_bit = 0.94 * (axes.x(1) - axes.x(0)), axes.y(0) - axes.y(1)
    for position, heights in enumerate((motif.heights * per_bit).tolist(), first):
        y = axes.y(0)
        for height, letter in sorted(zip(heights, alphabet.letters, strict=True)):
            y -= height
            if height >= 0.4:
                used.add(letter)
                place = f"{column / 100:.3f} 0 0 {height / 100:.3f} {axes.x(position) - column / 2:.1f} {y:.1f}"
                parts.append(
                    f'<use href="#glyph-{letter}" fill="{alphabet.colours[letter]}" transform="matrix({place})"/>'
                )
    parts += ["<defs>", *(f'<path id="glyph-{letter}" d="{_glyphs()[letter]}"/>' for letter in sorted(used)), "</defs>"]


def logo_svg(motif: Motif, width: float = HALF, height: float = 170, span: tuple[int, int] | None = None) -> str:
    """`span` is the first and last position of the axis, for logos that are to line up. The motif begins at 1."""
    low, high = span or (1, motif.width)
    canvas = Canvas(width, height, f"Sequence logo of {motif.consensus}")
    right = min(width - 6, 42 + _WIDEST_COLUMN * (high - low + 1))
    axes = Axes(canvas, 42, 8, right, height - 38, (low - 0.5, high + 0.5), (0, motif.alphabet.max_bits))
    axes.y_axis("bits", whole=True, grid=False)
    axes.x_axis("position", most=int(right / 24))
    draw_letters(axes, motif)
    return canvas.svg()


def logo_file(motif: Motif, file_format: str) -> bytes:
    """A logo for print, as "svg" or "png"."""
    import logomaker
    import pandas as pd
    from matplotlib.figure import Figure

    figure = Figure(figsize=(1 + 0.4 * motif.width, 2.4), layout="constrained")
    axes = figure.subplots()
    positions = range(1, motif.width + 1)
    heights = pd.DataFrame(motif.heights, index=positions, columns=list(motif.alphabet.letters))
    logomaker.Logo(heights, ax=axes, color_scheme=motif.alphabet.colours, font_name="DejaVu Sans")
    axes.set(ylim=(0, motif.alphabet.max_bits), xticks=positions, xlabel="position", ylabel="bits")
    axes.spines[["top", "right"]].set_visible(False)
    file = io.BytesIO()
    figure.savefig(file, format=file_format, dpi=200)
    return file.getvalue()
