"""The position weight matrix that the machine is judged against, and the dependences that it cannot see."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import NamedTuple

import numpy as np

from motiflab.fsm.gaps import by_length
from motiflab.fsm.machine import GAP
from motiflab.fsm.words import Words
from motiflab.model import Floats, Ints, Motif

_PSEUDOCOUNT = 1.0


@dataclass(frozen=True, eq=False)
class Pwm:
    motif: Motif
    """For the logo: one row for each column of the alignment, with no pseudocount."""
    weights: Floats
    """Log-odds in bits against even letters. An inner column that is mostly gaps has no row."""
    threshold: float = 0.0
    """The lowest score of any positive."""

    @classmethod
    def of(cls, words: Words, members: Sequence[str]) -> "Pwm":
        """Count the members in the positives' alignment, each as often as it was seen. A gap favours no letter."""
        size, rows = words.alphabet.size, words.frame.align(members)
        seen = np.array([max(words.counts[word], 1) for word in members], float)
        counts = np.array([np.bincount(column, seen, size + 1) for column in rows.T])
        letters = counts[:, :size] + counts[:, size:] / size
        matrix = (letters + _PSEUDOCOUNT / size) / (seen.sum() + _PSEUDOCOUNT)
        solid = counts[:, size] <= seen.sum() / 2
        inner = np.maximum.accumulate(solid) & np.maximum.accumulate(solid[::-1])[::-1]
        motif = Motif(words.alphabet, letters / seen.sum(), np.full(size, 1 / size), len(members))
        pwm = cls(motif, np.log2(matrix * size)[solid | ~inner])
        return replace(pwm, threshold=float(pwm.scores(words.positives).min()))

    def scores(self, words: Sequence[str]) -> Floats:
        """Each word's log-odds at its best offset. Letters beyond the matrix, and ambiguous ones, score 0."""
        scores = np.zeros(len(words))
        for members, codes in by_length(self.motif.alphabet, words):
            length = codes.shape[1]
            overhang = max(0, length - len(self.weights))
            weights = np.pad(self.weights, ((overhang, overhang), (0, 1)))
            offsets = range(len(weights) - length + 1)
            scores[members] = np.max([sum(weights[o + k, codes[:, k]] for k in range(length)) for o in offsets], axis=0)
        return scores.round(9)  # so that equal sums are equal in whatever order they were added


def false_positives_by_misses(positive_scores: Floats, negative_scores: Floats) -> Ints:
    """The paper's Table 1: entry n is the fewest false positives of any threshold that misses at most n positives."""
    below = np.searchsorted(np.sort(negative_scores), np.sort(positive_scores))
    return np.append(len(negative_scores) - below, 0)


class Dependence(NamedTuple):
    first: int
    second: int
    bits: float
    """The mutual information of the two aligned positions, which count from 0."""
    letters: str
    """The two letters that exceed by most what independent positions would give."""
    observed: float
    expected: float


def dependences(words: Words) -> list[Dependence]:
    """How much each two positions of the positives tell about each other, weighted by count, strongest first."""
    symbols = words.alphabet.letters + GAP
    shares = np.array(list(words.positive_counts.values()), float)
    shares = shares / shares.sum() if shares.any() else np.full(len(shares), 1 / len(shares))
    found = []
    for first, second in combinations(range(words.frame.width), 2):
        joint = np.zeros((len(symbols), len(symbols)))
        np.add.at(joint, (words.aligned[:, first], words.aligned[:, second]), shares)
        apart = np.outer(joint.sum(axis=1), joint.sum(axis=0))
        bits = max(0.0, float(joint[joint > 0] @ np.log2(joint[joint > 0] / apart[joint > 0])))
        a, b = divmod(int((joint - apart).argmax()), len(symbols))
        found.append(Dependence(first, second, bits, symbols[a] + symbols[b], float(joint[a, b]), float(apart[a, b])))
    return sorted(found, key=lambda pair: -pair.bits)
