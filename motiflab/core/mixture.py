"""The motif-or-background mixture, with the one E step and the one M step that every method shares.

Three site models differ only in how window odds become posteriors:

- OOPS: each sequence holds one site, equally likely at each of its windows.
- ZOOPS: a sequence holds one site with probability `rate`, and otherwise none.
- TCM: reading from left to right, a site begins with probability `rate` and a background letter otherwise, so
  that a sequence holds any number of sites and they never overlap.

All logarithms are natural unless a name says bits.
"""

import math
from dataclasses import dataclass, replace

import numpy as np

from motiflab.core.jit import kernel
from motiflab.core.windows import window_counts, window_scores
from motiflab.model import Background, Finding, Floats, Ints, Motif, SequenceSet

_RATE_MARGIN = 1e-9


@dataclass(frozen=True, eq=False)
class Mixture:
    matrix: Floats
    """Shape (width, letters), all above zero."""
    background: Background
    both_strands: bool
    site_model: str = "oops"
    rate: float = 1.0

    @property
    def width(self) -> int:
        return len(self.matrix)


@dataclass(frozen=True, eq=False)
class Expectation:
    log_odds: Floats
    """Shape (strands, flat positions): ln P(window | motif) - ln P(window | background)."""
    posterior: Floats
    """Of the same shape: the probability that a site starts here."""
    log_likelihood: float


def e_step(sequences: SequenceSet, mixture: Mixture) -> Expectation:
    """Find how likely a site is at each window, given the mixture."""
    letters = mixture.background.log_probabilities(sequences.codes)
    log_odds = window_scores(sequences.codes, np.log(mixture.matrix), mixture.both_strands)
    running = np.concatenate(([0.0], np.cumsum(letters)))
    log_odds[:, : max(0, len(running) - mixture.width)] -= running[mixture.width :] - running[: -mixture.width]
    posterior = np.zeros_like(log_odds)
    if mixture.site_model == "tcm":
        gain = _any_number(log_odds, letters, mixture.width, mixture.rate, posterior)
    else:
        gain = _at_most_one(log_odds, sequences.offsets, mixture.rate, posterior)
    return Expectation(log_odds, posterior, float(running[-1] + gain))


@kernel
def _at_most_one(log_odds: Floats, offsets: Ints, rate: float, posterior: Floats) -> float:
    """Fill in posteriors, and return the sum over sequences of ln(1 - rate + rate * mean odds)."""
    gain = 0.0
    for i in range(len(offsets) - 1):
        peak, windows = -math.inf, 0
        for strand in range(len(log_odds)):
            for start in range(offsets[i], offsets[i + 1]):
                windows += log_odds[strand, start] > -math.inf
                peak = max(peak, log_odds[strand, start])
        if windows == 0:
            continue
        total = 0.0  # odds are divided by exp(peak), so that none overflows
        for strand in range(len(log_odds)):
            for start in range(offsets[i], offsets[i + 1]):
                posterior[strand, start] = math.exp(log_odds[strand, start] - peak)
                total += posterior[strand, start]
        with_site = peak + math.log(rate * total / windows)
        either = np.logaddexp(with_site, math.log(1 - rate)) if rate < 1 else with_site
        scale = math.exp(with_site - either) / total
        for strand in range(len(log_odds)):
            for start in range(offsets[i], offsets[i + 1]):
                posterior[strand, start] *= scale
        gain += either
    return gain


@kernel
def _any_number(log_odds: Floats, letters: Floats, width: int, rate: float, posterior: Floats) -> float:
    """Fill in posteriors by the forward-backward algorithm, and return the log-likelihood over the background's."""
    strands, length = log_odds.shape
    log_site, log_letter = math.log(rate / strands), math.log(1 - rate)
    forward = np.zeros(length + 1)  # forward[j]: all ways to explain the letters before j
    for end in range(1, length + 1):
        forward[end] = forward[end - 1] + (log_letter if letters[end - 1] < 0 else 0.0)
        if end >= width:
            for strand in range(strands):
                forward[end] = np.logaddexp(
                    forward[end], forward[end - width] + log_site + log_odds[strand, end - width]
                )
    boundary = np.zeros(length + 1)  # boundary[j]: the probability that no site spans the gap before j
    boundary[length] = 1.0
    for end in range(length, 0, -1):
        rest = boundary[end]
        if end >= width:
            start = end - width
            for strand in range(strands):
                share = boundary[end] * math.exp(forward[start] + log_site + log_odds[strand, start] - forward[end])
                posterior[strand, start] = share
                boundary[start] += share
                rest -= share
        boundary[end - 1] += max(rest, 0.0)
    return float(forward[length])


def expected_counts(sequences: SequenceSet, posterior: Floats, width: int) -> Floats:
    """Shape (width, letters): each window's letters, added up with its posterior as the weight."""
    return window_counts(sequences.codes, posterior, width, sequences.alphabet.size)


def m_step(sequences: SequenceSet, mixture: Mixture, counts: Floats, pseudocounts: Floats) -> Mixture:
    """Turn expected counts into the next mixture. `pseudocounts` has shape (letters,).

    A background of order 0 is re-estimated from the letters outside the sites, with the two strands pooled if both
    are searched. One of a higher order stays as it was fitted.
    """
    outside = sequences.letter_counts - counts.sum(axis=0)
    if mixture.both_strands:
        outside = (outside + outside[::-1]) / 2
    outside = np.maximum(outside, 0)
    background = mixture.background
    if background.order == 0:
        background = Background.of(_normalised(outside + pseudocounts))
    rate, sites = mixture.rate, counts[0].sum()
    if mixture.site_model != "oops":
        chances = len(sequences) if mixture.site_model == "zoops" else sites + outside.sum()
        rate = min(max(sites / chances, _RATE_MARGIN), 1 - _RATE_MARGIN)
    return replace(mixture, matrix=_normalised(counts + pseudocounts), background=background, rate=float(rate))


def _normalised(counts: Floats) -> Floats:
    return counts / counts.sum(axis=-1, keepdims=True)


def log_prior(mixture: Mixture, pseudocounts: Floats) -> float:
    """The Dirichlet prior that the pseudocounts stand for, taken as 0 at its peak.

    EM never lowers the log-likelihood plus this term, though it may lower the log-likelihood alone.
    """
    rows = mixture.matrix if mixture.background.order else np.vstack((mixture.matrix, mixture.background.frequencies))
    return float((np.log(rows / _normalised(pseudocounts)) @ pseudocounts).sum())


def refine(sequences: SequenceSet, mixture: Mixture, pseudocounts: Floats, rounds: int) -> Mixture:
    """Take a fixed number of E and M steps."""
    for _ in range(rounds):
        counts = expected_counts(sequences, e_step(sequences, mixture).posterior, mixture.width)
        mixture = m_step(sequences, mixture, counts, pseudocounts)
    return mixture


def call_sites(sequences: SequenceSet, mixture: Mixture, expectation: Expectation) -> tuple[Ints, Ints]:
    """The flat positions and strands of the sites: wherever one is likelier than not, its best window."""
    either_strand = expectation.posterior.sum(axis=0)
    if mixture.site_model == "tcm":
        positions = _separate_peaks(either_strand, mixture.width)
    else:
        firsts = sequences.offsets[:-1]
        best = expectation.posterior.max(axis=0)
        peaks = np.flatnonzero(best == np.repeat(np.maximum.reduceat(best, firsts), sequences.lengths + 1))
        positions = peaks[np.searchsorted(peaks, firsts)][np.add.reduceat(either_strand, firsts) > 0.5]
    return positions, expectation.posterior[:, positions].argmax(axis=0)


def _separate_peaks(posterior: Floats, width: int) -> Ints:
    """Windows that do not overlap, best first, where the windows that overlap them hold a site more likely than not."""
    running = np.concatenate(([0.0], np.cumsum(posterior)))
    candidates = np.flatnonzero(posterior > 0.1)
    near = (
        running[np.minimum(candidates + width // 2 + 1, len(posterior))]
        - running[np.maximum(candidates - width // 2, 0)]
    )
    candidates = candidates[near > 0.5]
    free, kept = np.ones(len(posterior), bool), []
    for start in candidates[np.argsort(-posterior[candidates], kind="stable")].tolist():
        if free[start]:
            kept.append(start)
            free[max(0, start - width + 1) : start + width] = False
    return np.array(sorted(kept), np.int64)


def finding_of(sequences: SequenceSet, mixture: Mixture) -> Finding:
    """The mixture as a motif with its sites."""
    expectation = e_step(sequences, mixture)
    positions, strands = call_sites(sequences, mixture, expectation)
    sites = sequences.sites_at(
        positions, strands, mixture.width, expectation.log_odds[strands, positions] / math.log(2)
    )
    motif = Motif(sequences.alphabet, mixture.matrix, mixture.background.frequencies, max(len(sites), 1))
    return Finding(motif, sites, mixture.both_strands, expectation.log_likelihood)
