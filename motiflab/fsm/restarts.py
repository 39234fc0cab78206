"""Learn several machines, each from a sample of the negatives, and keep the best."""

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from motiflab.fsm.machine import Machine, finished
from motiflab.fsm.merging import Round, prefix_tree, rounds
from motiflab.fsm.settings import FsmSettings
from motiflab.fsm.words import Words
from motiflab.model import InputError

_PAPER_SAMPLE = 0.1
_SAMPLE_ROWS = (300, 1500)
"""The size of a sample on auto, counting each way to put gaps into a word."""
_RESTARTS, _PAPER_LETTERS = 16, 60 * 15
_BITS_PER_EDGE = 4
"""Two for its letter, and about two for its target among the states of the next depth."""
_MAX_TREE_LETTERS = 3_000_000


@dataclass(frozen=True, eq=False)
class Attempt:
    """The outcome of one restart."""

    machine: Machine
    sample: tuple[str, ...]
    """The negatives in its tree."""
    mistakes: int
    """How many of all the negatives that it could have learned from it accepts."""
    bits: float
    """The description length: the bits to write down its edges, and then each positive as one of its paths."""


def best_of(attempts: Sequence[Attempt]) -> Attempt:
    """The fewest mistakes, and then the shortest description, which favours machines that are small and strict."""
    return min(attempts, key=lambda attempt: (attempt.mistakes, attempt.bits))


def plan(words: Words, settings: FsmSettings) -> tuple[int, int]:
    """The size of a sample, and the number of restarts. More follow if none of those rejects every negative."""
    available = len(words.negatives)
    crowd = max(1.0, words.aligned.size / _PAPER_LETTERS)  # many positives make every restart slow
    if settings.sample:
        size = math.ceil(settings.sample * available)
    else:
        fewest, most = (math.ceil(rows * crowd / _ways(words)) for rows in _SAMPLE_ROWS)
        size = min(max(math.ceil(_PAPER_SAMPLE * available), fewest), most, available)
    return size, 1 if size == available else settings.restarts or math.ceil(_RESTARTS / crowd**2)


def _ways(words: Words) -> int:
    """The most ways in which a word can take its gaps."""
    return max(1, *(math.comb(words.frame.width, length) for length in words.lengths))


def seconds_to_learn(letters: int, settings: FsmSettings) -> float:
    """A rough estimate, from the number of letters in the positives."""
    crowd = letters / _PAPER_LETTERS
    machines = (settings.restarts or math.ceil(_RESTARTS / max(crowd, 1) ** 2)) * (1 + settings.folds)
    return 0.025 * machines * max(crowd, 0.3) ** 1.4


def restarts(words: Words, settings: FsmSettings, rng: np.random.Generator) -> Iterator[Round | Attempt | None]:
    """Yield every round of every restart, and each restart's outcome. None is a pause in a long round."""
    size, planned = plan(words, settings)
    negatives = np.array(words.negatives, "S")
    remembered: set[int] = set()
    flawless = False
    for number in itertools.count(1):
        chosen = remembered.union(rng.choice(len(negatives), size, replace=False).tolist())
        sample = tuple(words.negatives[i] for i in sorted(chosen))
        _check_size(sample, words.frame.width)
        for step in rounds(prefix_tree(words.aligned, words.frame.every_way(sample), words.alphabet.size + 1)):
            yield step
        assert step is not None
        machine = finished(step.automaton, words.alphabet, words.aligned if settings.prune else None)
        mistakes = np.flatnonzero(machine.accepted(negatives))
        bits = _BITS_PER_EDGE * len(machine.edges) + len(words.positives) * math.log2(machine.n_paths)
        yield Attempt(machine, sample, len(mistakes), bits)
        flawless |= len(mistakes) == 0
        if number >= planned and (flawless or not settings.remember):
            return
        if settings.remember:
            remembered.update(rng.permutation(mistakes)[:size].tolist())
        if number >= planned:  # the samples are too small for these words
            size = max(size, min(2 * size, len(negatives), _MAX_TREE_LETTERS // (3 * _ways(words) * words.frame.width)))


def _check_size(sample: Sequence[str], width: int) -> None:
    letters = width * sum(math.comb(width, len(word)) for word in sample)
    if letters > _MAX_TREE_LETTERS:
        raise InputError(
            f"With their gaps, {len(sample):,} negatives would put {letters:,} letters into one tree, and the limit is "
            f"{_MAX_TREE_LETTERS:,}. Allow fewer gaps, or lower the share of negatives in a tree."
        )
