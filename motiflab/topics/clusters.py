"""Greedy clustering of words by their Hamming distance."""

from collections.abc import Iterator, Sequence

import numpy as np

from motiflab.model import Alphabet, Codes, Floats, Ints

UNPAIRED = 0.6
"""What a letter costs that has no letter of the other word beside it."""


def distances(word: Codes, others: Codes, widths: Ints) -> Floats:
    """(Mismatches + 0.6 for each unpaired letter) / mean width, at the best offset. `others` is padded with 255."""
    padded = np.pad(others, ((0, 0), (len(word) - 1, len(word) - 1)), constant_values=255)
    beside = np.lib.stride_tricks.sliding_window_view(padded, len(word), axis=1)
    paired, equal = (beside != 255).sum(axis=2), (beside == word).sum(axis=2)
    both = (widths + len(word))[:, None]
    return ((paired - equal + UNPAIRED * (both - 2 * paired)) / (both / 2)).min(axis=1)


def cluster(words: Sequence[str], alphabet: Alphabet, both_strands: bool, limit: float) -> Iterator[Ints]:
    """The first word that is left founds a cluster and takes all those within `limit` of it. Yields their numbers."""
    widths = np.array([len(word) for word in words])
    codes = np.full((len(words), max(widths, default=0)), 255, np.uint8)
    for row, word in zip(codes, words, strict=True):
        row[: len(word)] = alphabet.encode(word)
    left = np.arange(len(words))
    while len(left):
        founder = codes[left[0], : widths[left[0]]]
        readings = (founder, 3 - founder[::-1]) if both_strands else (founder,)
        near = np.min([distances(word, codes[left], widths[left]) for word in readings], axis=0) <= limit + 1e-9
        yield left[near]
        left = left[~near]
