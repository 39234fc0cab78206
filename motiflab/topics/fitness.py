"""The fitness of an individual: the perplexity of a topic model that has its words as the vocabulary.

The raw perplexity is per token. Individuals have different tokens, so it rewards the smallest vocabulary.

The relative perplexity is per letter of the sequences, which are the same for every individual. It comes from this
way of writing a sequence from left to right: with a small probability write a match of a word, and otherwise one
background letter. That probability is what the topic model predicts for the word in that sequence, beyond what the
background gives anyway. Summing over all ways to write the sequence explains each letter exactly once, however many
words overlap it. Dividing by the background's own perplexity puts "no better than chance" at 1.
"""

import math

import numpy as np

from motiflab.core.jit import kernel
from motiflab.model import Floats, Ints
from motiflab.topics.ctm import Fit
from motiflab.topics.documents import Documents

SCALES = np.array([1.0, 0.5, 0.25, 0.1])
"""Words that overlap claim the same surplus, so their probabilities are scaled down by the best of these."""


def relative_perplexity(documents: Documents, fit: Fit, rate: float, scored: Ints) -> float:
    """Per letter of the `scored` sequences, over the background's. `rate` is the number of tokens per letter."""
    return math.exp(-gain(documents, fit, rate, scored) / documents.text.sequences.lengths[scored].sum())


def gain(documents: Documents, fit: Fit, rate: float, scored: Ints) -> float:
    """ln P(sequences | words and background) - ln P(sequences | background), less the cost of the topic mixes.

    `fit` holds the mixes of the `scored` sequences.
    """
    text, (starts, numbers) = documents.text, documents.tokens
    lengths = np.zeros(len(text.sequences))
    lengths[scored] = text.sequences.lengths[scored]
    expected = np.array([word.expected for word in documents.words])
    beyond = np.zeros((len(lengths), len(documents.words)))
    beyond[scored] = rate * fit.mixes @ fit.model.by_word.T - expected / text.sequences.total_length
    np.maximum(beyond, 0, out=beyond)
    any_word = beyond.sum(axis=1)
    scales = SCALES / max(1.0, 2 * any_word.max())  # at least half of the probability stays with the background
    log_letter = np.log1p(-np.outer(any_word, scales))
    odds = beyond[text.owners[starts], numbers] / np.array([word.chance for word in documents.words])[numbers]
    ends = starts + np.array([word.width for word in documents.words])[numbers]
    order = np.flatnonzero(odds)
    order = order[np.argsort(ends[order])]
    starts, ends = starts[order], ends[order]
    log_odds = (
        np.log(odds[order])[:, None] + np.log(scales) - (ends - starts)[:, None] * log_letter[text.owners[starts]]
    )
    forward = np.zeros((len(order) + 1, len(scales)))
    _sum_over_parses(log_odds, np.searchsorted(ends, starts, side="right"), forward)
    return float((forward[-1] + lengths @ log_letter).max()) - fit.divergence


@kernel
def _sum_over_parses(log_odds: Floats, earlier: Ints, forward: Floats) -> None:
    """`forward[j]` sums the odds of all sets of the first j tokens that do not overlap, at each scale.

    Tokens come in the order of their ends, and the first `earlier[j]` of them end before token j starts.
    """
    for j in range(len(log_odds)):
        for s in range(log_odds.shape[1]):
            a, b = forward[j, s], forward[earlier[j], s] + log_odds[j, s]
            forward[j + 1, s] = max(a, b) + math.log1p(math.exp(-abs(a - b)))
