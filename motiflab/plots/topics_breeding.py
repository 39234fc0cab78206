"""One generation of the CTM GA: its pairs, one of its crossovers and one of its mutations."""

import numpy as np

from motiflab.plots.svg import BLUE, GREEN, HALF, INK, ORANGE, VERMILION, Axes, Canvas
from motiflab.topics.matching import Text
from motiflab.topics.operators import BASE, Breeding, Crossover, Mutation

_PANELS = {"selection": (0, 146), "crossover": (150, 122), "mutation": (276, 122)}
_MOST_TICKS = 100
_SHIFTS_SHOWN = 3


def breeding_svg(text: Text, breeding: Breeding | None, phase: str) -> str:
    """The panel of the current `phase` is framed. Before the first generation, the panels say what will happen."""
    canvas = Canvas(HALF, 400, "Selection, crossover and mutation in one generation")
    for number, (name, (top, height)) in enumerate(_PANELS.items(), 1):
        now = name == phase
        style = {"stroke": BLUE, "stroke_width": 2.5} if now else {"stroke": INK, "opacity": 0.2}
        canvas.rect(2, top + 1.5, HALF - 4, height - 2, "none", rx=6, **style)
        canvas.text(12, top + 16, f"{number}. {name.capitalize()}", font_weight="bold")
    if breeding is None:
        canvas.text(12, 44, "Individuals meet in random pairs, and the lower perplexity survives.")
        canvas.text(12, 194, "Two survivors swap the words beyond a random cut.")
        canvas.text(12, 320, "A few individuals have words shifted along their sequences.")
        return canvas.svg()
    _selection(canvas, breeding)
    _crossover(canvas, breeding.crossovers[0], len(breeding.crossovers), _PANELS["crossover"][0])
    if breeding.mutations:
        _mutation(canvas, text, breeding.mutations[0], len(breeding.mutations), _PANELS["mutation"][0])
    else:
        canvas.text(12, 320, "No individual was mutated in this generation.")
    return canvas.svg()


def _selection(canvas: Canvas, breeding: Breeding) -> None:
    values = breeding.perplexities[breeding.pairs]
    axes = Axes(canvas, 112, 36, HALF - 12, 118, (-0.5, len(values) - 0.5), (values.min(), values.max()))
    canvas.text(HALF - 12, 16, "✕ is eliminated", "end", 13, fill=VERMILION)
    canvas.text(HALF - 120, 16, "● survives", "end", 13, fill=GREEN)
    canvas.text(12, 77, "perplexity", size=13)
    for value, word in ((values.max(), "worst"), (values.min(), "best")):
        canvas.text(12, axes.y(value), f"{word} {value:#.5g}", size=13)
    for x, (winner, loser) in zip(map(axes.x, range(len(values))), values.tolist(), strict=True):
        canvas.line([(x, axes.y(winner)), (x, axes.y(loser))], opacity=0.35)
        canvas.path(f"M{x - 3.5:.1f} {axes.y(loser) - 3.5:.1f}l7 7m0 -7l-7 7", stroke=VERMILION, stroke_width=1.8)
        canvas.circle(x, axes.y(winner), 4, GREEN)
    canvas.text((axes.left + axes.right) / 2, 134, f"{len(values)} random pairs", "middle", 13)


def _crossover(canvas: Canvas, crossover: Crossover, count: int, top: float) -> None:
    size, cut = len(crossover.children[0]), crossover.cut
    axes = Axes(canvas, 112, top + 32, HALF - 12, top + 112, (0, size))
    canvas.text(HALF - 12, top + 16, f"the first of {count}: cut after word {cut:,} of {size:,}", "end", 13)
    mother, father = (f"parent {place + 1}" for place in crossover.parents)
    rows = ((mother, BLUE, BLUE), (father, ORANGE, ORANGE), ("child", BLUE, ORANGE), ("child", ORANGE, BLUE))
    for row, (name, head, tail) in enumerate(rows):
        y = axes.top + 19 * row + 6 * (row > 1)
        canvas.text(12, y + 7, name, size=13)
        for first, end, colour in ((0, cut, head), (cut, size, tail)):
            step = axes.x(1) - axes.x(0)  # one dash a word; the second parent's words are thinner
            dashes = f"{0.8 * step:.3f} {0.2 * step:.3f}" if size <= _MOST_TICKS else ""
            ends = [(axes.x(first), y + 7), (axes.x(end), y + 7)]
            canvas.line(ends, colour, stroke_width=15 if colour == BLUE else 9, stroke_dasharray=dashes)
    canvas.line([(axes.x(cut) - 0.6, axes.top - 5), (axes.x(cut) - 0.6, axes.bottom + 4)], stroke_width=2)


def _mutation(canvas: Canvas, text: Text, mutation: Mutation, count: int, top: float) -> None:
    changed = np.flatnonzero(mutation.before != mutation.after)
    title = f"the first of {count}: {len(changed):,} of {len(mutation.before):,} words moved"
    canvas.text(HALF - 12, top + 16, f"{title}, from dashed to shaded", "end", 13)
    for row, place in enumerate(changed[:_SHIFTS_SHOWN]):
        (old, width), new = divmod(int(mutation.before[place]), BASE), int(mutation.after[place]) // BASE
        first, end, y = min(old, new), max(old, new) + width, top + 43 + 28 * row
        left, letter = 112, min(11, (HALF - 124) / (end - first))
        canvas.text(12, y, f"{abs(new - old)} to the {'right' if new > old else 'left'}", size=13)
        canvas.rect(left + (new - first) * letter, y - 9, width * letter, 18, ORANGE, opacity=0.4)
        canvas.rect(
            left + (old - first) * letter, y - 11, width * letter, 22, "none", stroke=INK, stroke_dasharray="3 2"
        )
        spell(canvas, left, y, text.letters[first:end], letter)


def spell(canvas: Canvas, left: float, y: float, letters: str, step: float) -> None:
    """Letters in cells that are `step` wide."""
    spread = f"{(len(letters) - 0.2) * step:.1f}"
    canvas.text(left + 0.1 * step, y, letters, size=min(14, 1.5 * step), font_family="monospace", textLength=spread)
