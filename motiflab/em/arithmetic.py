"""The numbers behind one step, for showing and for checking by hand. They are read off the real E and M steps."""

import math
from dataclasses import dataclass

import numpy as np

from motiflab.core.mixture import Mixture, call_sites, e_step, m_step
from motiflab.model import Floats, SequenceSet, Site


@dataclass(frozen=True, eq=False)
class Window:
    """One window's way from letters to a posterior."""

    site: Site
    in_motif: Floats
    """The probability of each of its letters, read in the motif's direction, under the matrix."""
    in_background: Floats
    odds: float
    all_odds: float
    """The sum over every window of the sequence, on every strand searched."""
    windows: int
    posterior: float


def weigh(sequences: SequenceSet, mixture: Mixture) -> tuple[Floats, tuple[Site, ...]]:
    """The E step's posteriors, and the sites that they point to."""
    expectation = e_step(sequences, mixture)
    positions, strands = call_sites(sequences, mixture, expectation)
    return expectation.posterior, sequences.sites_at(positions, strands, mixture.width, np.zeros(len(positions)))


def window_of(sequence: SequenceSet, mixture: Mixture, start: int | None, strand: str | None) -> Window | None:
    """A window of one sequence, or None if it holds an ambiguous letter. What is not given is the likeliest."""
    expectation, width = e_step(sequence, mixture), mixture.width
    if start is None:
        start = int(expectation.log_odds.max(axis=0).argmax())
    row = int(expectation.log_odds[:, start].argmax()) if strand is None else "+-".index(strand)
    if not math.isfinite(log_odds := expectation.log_odds[row, start]):
        return None
    site = sequence.site(0, start, width, "+-"[row])
    in_motif = mixture.matrix[np.arange(width), sequence.alphabet.encode(site.letters)]
    in_background = np.exp(mixture.background.log_probabilities(sequence.codes)[start : start + width])
    odds = np.exp(expectation.log_odds[np.isfinite(expectation.log_odds)])
    posterior = float(expectation.posterior[row, start])
    return Window(
        site, in_motif, in_background[:: 1 - 2 * row], float(np.exp(log_odds)), float(odds.sum()), len(odds), posterior
    )


def recount(sequences: SequenceSet, mixture: Mixture, pseudocounts: Floats) -> tuple[Floats, Floats]:
    """The expected counts under a mixture, and the matrix that the M step makes of them."""
    counts = e_step(sequences, mixture).counts
    return counts, m_step(sequences, mixture, counts, pseudocounts).matrix
