"""What a motif's column is expected to look like, and the width that follows from that.

A column's letter probabilities have a prior that is a mixture of Dirichlet distributions. Integrating them out gives
the column's evidence: ln of how much likelier its letters are in a motif than in the background. Unlike the
likelihood, evidence is negative for a column of noise, so it can choose the width.
"""

import math
from functools import cache

import numpy as np

from motiflab.core.jit import kernel
from motiflab.core.windows import Hits
from motiflab.model import PROTEIN, Alphabet, Floats, Ints

_MOST_SITES = 250
"""More sites than this are weighed in batches of this many, each paying for its own matrix. Otherwise thousands of
sites would make the faintest bias in their flanks a part of the motif."""
_COST_OF_COLUMN = 0.1
"""In nats: a prior that leans to narrow motifs."""
_COST_OF_NON_LETTER = 3.0
"""In nats, for each site that a wider motif would push off its sequence."""


class ColumnPrior:
    def __init__(self, alphabet: Alphabet, frequencies: Floats) -> None:
        alphas, weights = (_nucleotide_components if alphabet.nucleic else _protein_components)(frequencies)
        self._log_weights = np.log(weights)
        self._alphas = np.vstack((alphas.T, alphas.sum(axis=1))).copy()  # a row a letter, and one of totals
        steps = np.log(self._alphas + np.arange(_MOST_SITES + 2)[:, None, None])
        self._rising = steps.cumsum(axis=0) - steps  # [n] is ln Gamma(alpha + n) - ln Gamma(alpha)

    def weigh(self, counts: Floats, sites: float) -> tuple[Floats, Floats]:
        """ln P(letters) of each position of the counts of `sites` sites, and the posterior mean of the matrix."""
        batches = max(1.0, sites / _MOST_SITES)
        log_probabilities, matrix = np.empty(len(counts)), np.zeros((len(counts), len(self._alphas) - 1))
        terms = np.empty(len(self._log_weights))
        _weigh(counts, batches, self._alphas, self._log_weights, self._rising, terms, log_probabilities, matrix)
        return log_probabilities, matrix


def _nucleotide_components(frequencies: Floats) -> tuple[Floats, Floats]:
    """Dirichlet parameters and weights: a column demands a letter, prefers one, is anything, or is a spacer."""
    favourite = np.eye(4, dtype=bool)
    alphas = np.vstack((np.where(favourite, 10, 0.12), np.where(favourite, 2.5, 0.4), np.ones(4), 20 * frequencies))
    return alphas, np.array([0.45 / 4] * 4 + [0.3 / 4] * 4 + [0.15, 0.1])


def _protein_components(frequencies: Floats) -> tuple[Floats, Floats]:
    """A column centres on one amino acid and its kin in BLOSUM62, is anything, or is a spacer."""
    kin = frequencies * _blosum_odds()
    kin /= kin.sum(axis=1, keepdims=True)
    alphas = np.vstack((4 * kin + 0.5 * np.eye(20), 2 * frequencies, 20 * frequencies))
    return alphas, np.append(0.55 * frequencies, (0.15, 0.3))


@cache
def _blosum_odds() -> Floats:
    from Bio.Align import substitution_matrices

    half_bits = substitution_matrices.load("BLOSUM62")
    return np.exp2(np.array([[half_bits[a, b] for b in PROTEIN.letters] for a in PROTEIN.letters]) / 2)


@kernel
def _weigh(
    counts: Floats,
    batches: float,
    alphas: Floats,
    log_weights: Floats,
    rising: Floats,
    terms: Floats,
    log_probabilities: Floats,
    matrix: Floats,
) -> None:
    """An expected count of 2.3 is taken as 2 with probability 0.7, and as 3 otherwise."""
    size, components = matrix.shape[1], len(log_weights)
    for k in range(len(counts)):
        for c in range(components):
            terms[c] = log_weights[c]
        total = 0.0
        for row in range(size + 1):  # the letters' terms, less that of their total
            count, sign = (counts[k, row] / batches, 1.0) if row < size else (total, -1.0)
            total += count if row < size else 0.0
            whole = int(count)
            below, above = sign * (whole + 1 - count), sign * (count - whole)
            for c in range(components):
                terms[c] += below * rising[whole, row, c] + above * rising[whole + 1, row, c]
        peak, mass = -math.inf, 0.0
        for c in range(components):
            peak = max(peak, terms[c])
        for c in range(components):
            terms[c] = math.exp(terms[c] - peak)
            mass += terms[c]
        for c in range(components):
            share = terms[c] / (mass * (total * batches + alphas[size, c]))
            for letter in range(size):
                matrix[k, letter] += share * (counts[k, letter] + alphas[letter, c])
        log_probabilities[k] = batches * (peak + math.log(mass))


def best_span(
    log_probabilities: Floats,
    background: Floats,
    hits: Hits,
    posterior: Floats,
    margin: int,
    widths: tuple[int, int],
    centred: bool,
) -> tuple[int, int, float]:
    """The run of columns with the most evidence: its start, its end and that evidence.

    The columns begin `margin` letters before the hits. A `centred` run leaves as many on each side.
    `background` is ln P(letter) at each flat position.
    """
    evidence = log_probabilities - _COST_OF_COLUMN
    return _best_span(evidence, background, hits.positions, hits.strands, posterior, margin, *widths, centred)


@kernel
def _best_span(
    evidence: Floats,
    background: Floats,
    positions: Ints,
    strands: Ints,
    posterior: Floats,
    margin: int,
    low: int,
    high: int,
    centred: bool,
) -> tuple[int, int, float]:
    columns = len(evidence)
    for hit in range(len(positions)):
        first, weight = positions[hit] - margin, posterior[hit]
        for k in range(columns):
            letter = background[first + k] if 0 <= first + k < len(background) else 0.0
            evidence[columns - 1 - k if strands[hit] else k] -= weight * (letter if letter < 0 else _COST_OF_NON_LETTER)
    best = (0, columns, -math.inf)
    for start in range(columns):
        total = 0.0
        for end in range(start + 1, min(start + high, columns) + 1):
            total += evidence[end - 1]
            if end - start >= low and total > best[2] and (start + end == columns or not centred):
                best = (start, end, total)
    return best
