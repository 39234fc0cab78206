import itertools
import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from motiflab.core.mixture import Mixture, e_step, expected_counts, finding_of, m_step
from motiflab.model import DNA, Background, Motif, SequenceSet


def brute_force(text, mixture):
    """Enumerate every placing of sites. Returns the sequence's probability, and the posterior by (strand, start)."""
    width, codes = mixture.width, DNA.encode(text + " ")
    letter = np.exp(mixture.background.log_probabilities(codes))[:-1]
    strands = range(1 + mixture.both_strands)
    windows = [(s, j) for s in strands for j in range(len(text) - width + 1) if "N" not in text[j : j + width]]

    def probability(sites):
        inside = {j + k for _, j in sites for k in range(width)}
        outside = [i for i in range(len(text)) if i not in inside and text[i] != "N"]
        value = math.prod(letter[i] for i in outside)
        for strand, j in sites:
            word = DNA.reverse_complement(text[j : j + width]) if strand else text[j : j + width]
            value *= math.prod(mixture.matrix[k, "ACGT".index(c)] for k, c in enumerate(word))
        if mixture.site_model == "tcm":
            return value * (mixture.rate / len(strands)) ** len(sites) * (1 - mixture.rate) ** len(outside)
        return value * (mixture.rate / len(windows) if sites else 1 - mixture.rate)

    most = len(text) // width if mixture.site_model == "tcm" else 1
    placings = [
        sites
        for count in range(most + 1)
        for sites in itertools.combinations(windows, count)
        if all(abs(a[1] - b[1]) >= width for a, b in itertools.combinations(sites, 2))
    ]
    weights = [probability(sites) for sites in placings]
    posterior = np.zeros((len(strands), len(text) + 1))
    for sites, weight in zip(placings, weights, strict=True):
        for site in sites:
            posterior[site] += weight / sum(weights)
    return sum(weights), posterior


@settings(max_examples=60, deadline=None, derandomize=True)
@given(
    texts=st.lists(st.text("ACGTACGTN", max_size=6).map(lambda text: text + "GAT"), min_size=1, max_size=3),
    model=st.sampled_from([("oops", 1.0), ("zoops", 0.4), ("tcm", 0.1)]),
    both=st.booleans(),
    order=st.integers(0, 2),
    seed=st.integers(0, 99),
)
def test_e_step_matches_brute_force(texts, model, both, order, seed):
    sequences = SequenceSet.of(texts)
    matrix = np.random.default_rng(seed).dirichlet(np.ones(4), 3)
    mixture = Mixture(matrix, Background.fit(sequences, order, both), both, *model)
    probabilities, posteriors = zip(*(brute_force(text, mixture) for text in texts), strict=True)
    expectation = e_step(sequences, mixture)
    assert expectation.log_likelihood == pytest.approx(np.log(probabilities).sum())
    np.testing.assert_allclose(expectation.posterior, np.hstack(posteriors), atol=1e-9)


def test_m_step_by_hand():
    sequences = SequenceSet.of(["ACG", "TTA"])
    posterior = np.array([[0.75, 0.25, 0, 0, 0, 1, 0, 0]])
    counts = expected_counts(sequences, posterior, 2)
    np.testing.assert_allclose(counts, [[0.75, 0.25, 0, 1], [1, 0.75, 0.25, 0]])
    blank = Mixture(np.full((2, 4), 0.25), Background.of(np.full(4, 0.25)), False)
    mixture = m_step(sequences, blank, counts, np.full(4, 0.25))
    np.testing.assert_allclose(mixture.matrix[0], np.array([1, 0.5, 0.25, 1.25]) / 3)
    np.testing.assert_allclose(mixture.background.frequencies, np.array([0.5, 0.25, 1, 1.25]) / 3)


def test_a_site_on_the_reverse_strand_keeps_the_given_strands_positions():
    matrix = Motif.from_words(DNA, ["TTGAC"] * 9, pseudocount=1).matrix
    (site,) = finding_of(SequenceSet.of(["AAGTCAAGG"]), Mixture(matrix, Background.of(np.full(4, 0.25)), True)).sites
    assert site[1:5] == (2, 7, "-", "TTGAC")
    assert site.score == pytest.approx(5 * math.log2(0.925 / 0.25))
