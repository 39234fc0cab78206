"""Sites under one another, with their flanks."""

import html
from collections.abc import Sequence

from motiflab.model import SequenceSet, Site, shorten
from motiflab.plots.svg import FULL, Canvas

_ROW, _LETTER = 22, 13


def alignment_svg(sequences: SequenceSet, sites: Sequence[Site], flank: int) -> str:
    """Positions count from 1, with the end included."""
    width = max(len(site.letters) for site in sites)
    names = [shorten(site.sequence, 24) for site in sites]
    left = max(70, 8.2 * max(map(len, names)))
    first = left + 270 + _LETTER * flank
    canvas = Canvas(max(FULL, first + _LETTER * (width + flank + 2)), _ROW * (len(sites) + 1) + 4, "Aligned sites")

    def cells(y: float, name: str, *numbers: str, **style: object) -> None:
        canvas.text(0, y, name, "start", 14, **style)
        for i, number in enumerate(numbers, 1):
            canvas.text(left + 62 * i, y, number, "end", 14, **style)

    def letters(x: float, y: float, text: str, coloured: bool) -> None:
        colours = sequences.alphabet.colours if coloured else {}
        spans = "".join(f'<tspan fill="{colours[c]}">{c}</tspan>' if c in colours else html.escape(c) for c in text)
        places = " ".join(f"{x + _LETTER * i:.0f}" for i in range(len(text)))
        style = 'font-weight="700" font-size="17"' if coloured else 'opacity="0.65" font-size="15"'
        canvas.parts.append(f'<text x="{places}" y="{y + 5}" font-family="monospace" {style}>{spans}</text>')

    cells(10, "sequence", "start", "end", "strand", "score", font_weight=600)
    canvas.text(first, 10, "site", font_weight=600)
    for i, (name, site) in enumerate(zip(names, sites, strict=True), 1):
        y = 10 + _ROW * i
        cells(y, name, str(site.start + 1), str(site.end), site.strand.replace("-", "−"), f"{site.score:.1f}")
        before, after = sequences.flanks(site, flank)
        letters(first - _LETTER * (len(before) + 0.5), y, before.lower(), coloured=False)
        letters(first, y, site.letters, coloured=True)
        letters(first + _LETTER * (width + 0.5), y, after.lower(), coloured=False)
    return canvas.svg()
