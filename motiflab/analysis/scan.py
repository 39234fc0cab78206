"""Applying known motifs to sequences, with exact p-values.

A window's score is its log-odds of motif against background. Weights are rounded to small whole steps, so that the
distribution of the score of a random window can be added up exactly, one position at a time. A hit's p-value is the
probability that one random window, of independent background letters, scores at least as much.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import reduce

import numpy as np
from numpy.typing import NDArray

from motiflab.formats import motif_from_iupac
from motiflab.formats.exports import motif_id
from motiflab.model import (
    Codes,
    FinderSettings,
    Floats,
    InputError,
    Ints,
    Motif,
    SequenceSet,
    Settings,
    Site,
    counted,
    limits,
    name_some,
    setting,
)

USUAL_THRESHOLD = 1e-4
PSEUDOCOUNT = 0.1
"""Added to each position's counts in the background's proportions, as FIMO does."""

_STEPS = 20_000
"""Between the lowest score of a motif and its highest."""
_NO_LETTER = -2 * _STEPS
_BLOCK = 1 << 16


@dataclass(frozen=True)
class ScanSettings(Settings):
    threshold: float | None = setting(
        None,
        "Largest p-value",
        "A window is a hit if a random one scores as well with at most this probability. Left on auto it is 0.0001, "
        "except that a typed word must match exactly, and a motif too short to reach 0.0001 must match at its best.",
        low=1e-300,
        high=0.1,
        step=1e-4,
        main=True,
    )
    strand: str | None = field(default=None, metadata={"spec": FinderSettings.specs()["strand"]})
    background: str = setting(
        "sequences",
        "Background",
        "The letter frequencies of a random window.",
        choices={"sequences": "Those of the scanned sequences", "motif": "The motif's own", "even": "Even"},
    )


@dataclass(frozen=True, eq=False)
class Hits:
    """What one motif found."""

    motif: Motif
    sites: tuple[Site, ...]
    """In the order of the sequences. Only the best are kept when `found` passes the limit."""
    p_values: tuple[float, ...]
    found: int
    expected: float
    """How many hits sequences of these lengths would give by chance."""
    threshold: float
    """The p-value of the lowest score that counts as a hit."""

    @property
    def sentence(self) -> str:
        expected = f"{self.expected:,.0f}" if self.expected >= 10 else f"{self.expected:.2g}"
        hits = f"{counted(self.found, 'hit')} with p ≤ {self.threshold:.2g}"
        kept = f" The best {len(self.sites):,} are kept." * (len(self.sites) < self.found)
        return f"{hits}, where chance would give about {expected}.{kept}"


@dataclass(frozen=True, eq=False)
class Scan:
    sequences: SequenceSet
    hits: tuple[Hits, ...]
    """One for each motif."""
    both_strands: bool
    notes: tuple[str, ...]


def scan(motifs: Motif | Iterable[Motif], sequences: SequenceSet, settings: ScanSettings | None = None) -> Scan:
    """Find every window that scores well under each motif. Windows with an ambiguous letter are skipped."""
    settings = settings or ScanSettings()
    motifs = [motifs] if isinstance(motifs, Motif) else list(motifs)
    both_strands = FinderSettings(strand=settings.strand).both_strands(sequences.alphabet)
    notes = list(sequences.notes)
    motifs = [_adapted(motif, number, sequences) for number, motif in enumerate(motifs, 1)]
    words = _Words(sequences.codes, sequences.alphabet.size + 1)
    runs = np.diff(np.flatnonzero(sequences.codes == sequences.alphabet.size), prepend=-1) - 1
    own = _frequencies(sequences)
    most = limits.MAX_HITS // max(len(motifs), 1)
    hits, relaxed = [], []
    for motif in motifs:
        choices = {"sequences": own, "motif": motif.background, "even": np.full(len(own), 1 / len(own))}
        background = choices[settings.background]
        if both_strands:
            background = (background + background[::-1]) / 2
        weights = _log_odds(motif, background)
        steps = _in_steps(weights)
        tail = score_tail(steps, background)
        if settings.threshold is None and (is_word(motif) or tail[-1] > USUAL_THRESHOLD):
            cut = len(tail) - 1
            relaxed.append(motif.name)
        else:
            cut = int(np.searchsorted(-tail, -(settings.threshold or USUAL_THRESHOLD) * (1 + 1e-9)))
        threshold = float(tail[cut]) if cut < len(tail) else 0.0
        if cut == len(tail):
            notes.append(f"Even a perfect match to {motif.name} has p = {tail[-1]:.2g}. Raise the largest p-value.")
        found, (positions, strands, scores) = words.best_windows(steps, both_strands, cut, most)
        bits = _bits(sequences.codes, positions, strands, weights)
        sites = sequences.sites_at(positions, strands, motif.width, bits)
        windows = int(np.maximum(runs - motif.width + 1, 0).sum()) * (1 + both_strands)
        p_values = tuple(tail[scores].tolist())
        hits.append(Hits(motif, sites, p_values, found, windows * threshold, threshold or settings.threshold or 0.0))
    if cut_short := [each.motif.name for each in hits if len(each.sites) < each.found]:
        notes.append(f"Only the best {most:,} hits are kept for {name_some(cut_short)}. Lower the largest p-value.")
    if relaxed:
        notes.append(f"Only perfect matches count for a word or a very short motif: {name_some(relaxed)}.")
    return Scan(sequences, tuple(hits), both_strands, tuple(notes))


def _adapted(motif: Motif, number: int, sequences: SequenceSet) -> Motif:
    """The motif with a name, and in the sequences' alphabet. DNA and RNA motifs serve for either."""
    name = motif_id(motif, number)
    if is_word(motif) and not sequences.alphabet.nucleic:  # GXW spells nucleotides too
        return motif_from_iupac(name, sequences.alphabet)
    if motif.alphabet.size != sequences.alphabet.size:
        raise InputError(
            f"The motif {name} is {motif.alphabet.label}, but the sequences are {sequences.alphabet.label}. "
            "Choose a motif and sequences of one kind."
        )
    return replace(motif, alphabet=sequences.alphabet, name=name)


def is_word(motif: Motif) -> bool:
    """Whether the motif is just what its name spells in IUPAC codes."""
    try:
        return np.array_equal(motif_from_iupac(motif.name, motif.alphabet).matrix, motif.matrix)
    except InputError:
        return False


def _frequencies(sequences: SequenceSet) -> Floats:
    """Letter frequencies, drawn towards even ones so that a few short sequences do not set their own standard."""
    counts = sequences.letter_counts + 25
    return counts / counts.sum()


def _log_odds(motif: Motif, background: Floats) -> Floats:
    """Shape (width, letters), in bits. All the letters that a word allows at one position score the same."""
    matrix = motif.matrix
    if is_word(motif):
        allowed = (matrix > 0) * background
        matrix = allowed / allowed.sum(axis=1, keepdims=True)
    return np.log2((matrix * motif.n_sites / background + PSEUDOCOUNT) / (motif.n_sites + PSEUDOCOUNT))


def _in_steps(weights: Floats) -> Ints:
    """Weights as whole numbers, counted up from each position's lowest."""
    above = weights - weights.min(axis=1, keepdims=True)
    return np.round(above * _STEPS / max(above.max(axis=1).sum(), 1e-3)).astype(np.int64)


def score_tail(steps: Ints, background: Floats) -> Floats:
    """P(a random window scores at least s), for each s from 0 to the highest score."""
    chances = np.ones(1)
    for row in steps.tolist():
        longer = np.zeros(len(chances) + max(row))
        for step, frequency in zip(row, background, strict=True):
            longer[step : step + len(chances)] += frequency * chances
        chances = longer
    return np.minimum(np.cumsum(chances[::-1])[::-1], 1.0)


def _bits(codes: Codes, positions: Ints, strands: Ints, weights: Floats) -> Floats:
    """The unrounded scores of some windows."""
    either = np.stack((weights, weights[::-1, ::-1]))
    return sum((either[strands, k, codes[positions + k]] for k in range(len(weights))), np.zeros(len(positions)))


class _Words:
    """The sequences as overlapping short words, so that one look-up in a table scores several positions."""

    def __init__(self, codes: Codes, base: int) -> None:
        self.base, self.length, self.size = base, 5 if base == 5 else 2, len(codes)
        padded = np.append(codes, np.full(self.length, base - 1, np.uint8))
        self.numbers = np.zeros(len(codes), np.uint16)
        for k in range(self.length):
            self.numbers *= base
            self.numbers += padded[k : k + len(codes)]

    def _tables(self, steps: Ints) -> list[NDArray[np.int32]]:
        """For each stretch of the motif, the score of every word."""
        rows = np.zeros((-(-len(steps) // self.length) * self.length, self.base), np.int32)
        rows[: len(steps)] = np.column_stack((steps, np.full(len(steps), _NO_LETTER)))
        return [reduce(np.add.outer, stretch).ravel() for stretch in rows.reshape(-1, self.length, self.base)]

    def best_windows(self, steps: Ints, both_strands: bool, cut: int, most: int) -> tuple[int, Ints]:
        """How many windows score at least `cut`, and the flat positions, strands and scores of the `most` best."""
        tables = [self._tables(steps), self._tables(steps[::-1, ::-1])][: 1 + both_strands]
        found, kept, waiting = 0, [np.zeros((3, 0), np.int64)], 0
        for start in range(0, self.size - len(steps) + 1, _BLOCK):
            numbers = self.numbers[start : start + _BLOCK + len(steps) - 1].astype(np.intp)
            windows = len(numbers) - len(steps) + 1
            for strand, stretches in enumerate(tables):
                scores = np.zeros(windows, np.int32)
                for i, table in enumerate(stretches):
                    scores += table.take(numbers[i * self.length :][:windows], mode="wrap")
                places = np.flatnonzero(scores >= cut)
                kept.append(np.stack((start + places, np.full(len(places), strand), scores[places])))
                found, waiting = found + len(places), waiting + len(places)
            if waiting > 2 * most:
                kept, waiting = [_best(np.hstack(kept), most)], 0
        best = _best(np.hstack(kept), most)
        return found, best[:, np.lexsort((best[1], best[0]))]


def _best(windows: Ints, most: int) -> Ints:
    return windows[:, np.argsort(-windows[2], kind="stable")[:most]]
