"""Scores and counts of every window of a fixed width."""

from dataclasses import replace

import numpy as np

from motiflab.core.jit import kernel
from motiflab.model import Codes, Floats, InputError, Ints, SequenceSet, Site, name_some


def window_scores(codes: Codes, weights: Floats, both_strands: bool) -> Floats:
    """Sum `weights[k, letter]` over the window that starts at each flat position.

    Returns shape (strands, positions), with -inf for a window that holds a non-letter. Row 1 scores the reverse
    complement of the same letters.
    """
    width, size = weights.shape
    tables = np.full((1 + both_strands, width, size + 1), -np.inf)
    tables[0, :, :size] = weights
    if both_strands:
        tables[1, :, :size] = weights[::-1, ::-1]
    scores = np.full((len(tables), len(codes)), -np.inf)
    _sum_windows(codes, tables, scores)
    return scores


@kernel
def _sum_windows(codes: Codes, tables: Floats, scores: Floats) -> None:
    width = tables.shape[1]
    for strand in range(len(tables)):
        for start in range(len(codes) - width + 1):
            total = 0.0
            for k in range(width):
                total += tables[strand, k, codes[start + k]]
            scores[strand, start] = total


def window_counts(codes: Codes, weights: Floats, width: int, size: int) -> Floats:
    """Count each letter at each position of the windows, given a weight of shape (strands, positions) for each."""
    counts = np.zeros((len(weights), width, size))
    _add_windows(codes, weights, counts)
    return counts[0] + counts[1, ::-1, ::-1] if len(counts) == 2 else counts[0]


@kernel
def _add_windows(codes: Codes, weights: Floats, counts: Floats) -> None:
    for strand in range(len(weights)):
        for start in range(len(codes)):
            weight = weights[strand, start]
            if weight > 1e-15:
                for k in range(counts.shape[1]):
                    counts[strand, k, codes[start + k]] += weight


def window_starts(sequences: SequenceSet, width: int) -> Ints:
    """The flat positions at which a window of `width` unambiguous letters starts."""
    breaks = np.concatenate(([0], np.cumsum(sequences.codes == sequences.alphabet.size)))
    return np.flatnonzero(breaks[width:] == breaks[:-width])


def usable(sequences: SequenceSet, width: int) -> tuple[SequenceSet, tuple[str, ...]]:
    """Keep the sequences that have room for a site, and return a note that names the others."""
    room = np.diff(np.searchsorted(window_starts(sequences, width), sequences.offsets)) > 0
    if room.all():
        return sequences, ()
    if not room.any():
        raise InputError(
            f"No sequence has {width} unambiguous letters in a row (the longest sequence has "
            f"{sequences.lengths.max():,} letters). Choose a smaller width or longer sequences."
        )
    names = name_some([sequences.names[i] for i in np.flatnonzero(~room)])
    return sequences.subset(np.flatnonzero(room)), (
        f"Left out, for want of {width} unambiguous letters in a row: {names}.",
    )


def erase(sequences: SequenceSet, sites: tuple[Site, ...]) -> SequenceSet:
    """Overwrite sites with the wildcard, so that a further search finds something else."""
    texts = [bytearray(text, "ascii") for text in sequences.texts]
    for site in sites:
        texts[sequences.index[site.sequence]][site.start : site.end] = sequences.alphabet.wildcard.encode() * (
            site.end - site.start
        )
    return replace(sequences, texts=tuple(text.decode() for text in texts))
