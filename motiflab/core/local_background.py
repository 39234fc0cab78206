"""A background that follows the composition of each neighbourhood, as real promoters need."""

import math

import numpy as np

from motiflab.core.jit import kernel
from motiflab.model import Background, Codes, Floats, Ints, SequenceSet

_SMOOTHING = (4.0, 500.0, 1000.0, 4000.0)
"""For each order, the letters that must follow a context before they outweigh the order below. These are many,
because a background fitted closely to a small set learns the motif too, and then explains it away."""
_REACH = 60
_OVERALL_WEIGHT = 250.0
"""How many letters of overall composition are pooled with the 2 * _REACH letters of a neighbourhood."""


def overall_chain(sequences: SequenceSet, both_strands: bool) -> Background:
    order = 2 + (sequences.total_length > 100_000) if sequences.alphabet.nucleic else 0
    return Background.fit(sequences, order, both_strands, _SMOOTHING)


def local_background(sequences: SequenceSet, chain: Background) -> Floats:
    """ln P(letter) at each flat position, and 0 at a non-letter.

    The chain's prediction is multiplied by how much commoner each letter is nearby than overall.
    """
    table, contexts = chain.predictions(sequences.codes)
    letters, nearby = np.zeros(len(contexts)), np.zeros(table.shape[1])
    pull = 1 / (_OVERALL_WEIGHT * chain.frequencies)
    _tilt(sequences.codes, sequences.offsets, table, contexts, pull, _REACH, nearby, letters)
    return letters


@kernel
def _tilt(
    codes: Codes,
    offsets: Ints,
    table: Floats,
    contexts: Ints,
    pull: Floats,
    reach: int,
    nearby: Floats,
    letters: Floats,
) -> None:
    """`nearby` counts the letters within reach on the same sequence. Each raises its kind's odds by its `pull`."""
    size = len(pull)
    for sequence in range(len(offsets) - 1):
        first, after = offsets[sequence], offsets[sequence + 1] - 1
        for letter in range(size):
            nearby[letter] = 0
        for i in range(first - reach, after):
            if i + reach < after:
                nearby[codes[i + reach]] += 1
            if i - reach > first:
                nearby[codes[i - reach - 1]] -= 1
            if i >= first and codes[i] < size:
                own, context, total = codes[i], contexts[i], 0.0
                for letter in range(size):
                    total += table[context, letter] * (1 + nearby[letter] * pull[letter])
                total -= table[context, own] * pull[own]  # a letter does not predict itself
                letters[i] = math.log(table[context, own] * (1 + (nearby[own] - 1) * pull[own]) / total)
