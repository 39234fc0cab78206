"""Words, and where they match the sequences with a few mismatches allowed."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from motiflab.core.jit import kernel
from motiflab.model import Background, Codes, Floats, Ints, SequenceSet
from motiflab.model.background import suited_order

WIDEST = 50
"""No word is wider, so a count of mismatches fits in a byte."""
NOWHERE = -WIDEST
"""A source that no match overlaps."""
_MOST_SEQUENCES = 1000


@dataclass(frozen=True, eq=False)
class Word:
    """Letters cut from the sequences, with their matches elsewhere. No two matches of one word overlap."""

    text: str
    position: int
    """The flat position that it was cut from, its source."""
    starts: Ints
    """The flat positions of its matches, without the source."""
    strands: Codes
    chance: float
    """The probability of a match at one position of background, on any strand searched."""
    expected: float
    """The number of matches that the background alone would give."""

    @property
    def width(self) -> int:
        return len(self.text)

    @cached_property
    def enrichment(self) -> float:
        """The Poisson log-likelihood ratio of the count of matches against the background's, and 0 if it is lower."""
        count = max(len(self.starts), self.expected)
        return count * math.log(count / self.expected) - (count - self.expected)


@dataclass(frozen=True, eq=False)
class Text:
    """Sequences, ready to be searched for words."""

    sequences: SequenceSet
    both_strands: bool

    @classmethod
    def sample(
        cls, sequences: SequenceSet, both_strands: bool, letters: int, rng: np.random.Generator, shuffle: bool = False
    ) -> "Text":
        """Random sequences up to a number of letters. A longer one than that gives a random stretch of itself."""
        order = rng.permutation(len(sequences))[:_MOST_SEQUENCES]
        order = order[: max(1, np.searchsorted(np.cumsum(sequences.lengths[order]), letters, side="right"))]
        chosen = sequences.subset(order if shuffle else np.sort(order))
        if chosen.total_length > letters:
            first = rng.integers(chosen.total_length - letters + 1)
            chosen = replace(chosen, texts=(chosen.texts[0][first : first + letters],))
        return cls(chosen, both_strands)

    @cached_property
    def background(self) -> Background:
        return Background.fit(self.sequences, suited_order(self.sequences, highest=2), self.both_strands)

    @cached_property
    def letters(self) -> str:
        """The text of `sequences.codes`."""
        return " ".join(self.sequences.texts) + " "

    @cached_property
    def room(self) -> Ints:
        """At each flat position, the width of the widest word that can start there."""
        breaks = np.flatnonzero(self.sequences.codes == self.sequences.alphabet.size)
        here = np.arange(len(self.letters))
        return np.minimum(breaks[np.searchsorted(breaks, here)] - here, WIDEST)

    @cached_property
    def windows(self) -> Ints:
        """For each width, how many windows of it there are."""
        return np.cumsum(np.bincount(self.room, minlength=WIDEST + 1)[::-1])[::-1]

    @cached_property
    def owners(self) -> Ints:
        """The sequence that each flat position lies in."""
        return np.repeat(np.arange(len(self.sequences)), self.sequences.lengths + 1)

    def cut(self, positions: Ints, width: int) -> Codes:
        """Shape (positions, width): the letters from each position on."""
        return self.sequences.codes[positions[:, None] + np.arange(width)]

    def count(self, words: Codes, allowed: int, spans: Ints, sources: Ints) -> Ints:
        """How many matches each word has that start within its span, (first, end), and do not overlap its source."""
        return self._search(words, allowed, spans, sources)[0]

    def word(self, position: int, width: int, allowed: int) -> Word:
        codes = self.sequences.codes[None, position : position + width].copy()
        counts, found = self._search(codes, allowed, np.array([[0, len(self.letters)]]), np.array([position]))
        starts, strands = found[0, : counts[0]].copy(), found[1, : counts[0]].astype(np.uint8)
        chance = match_chance(codes[0], allowed, self.background.tables[-1], self._contexts) * (1 + self.both_strands)
        chance = min(chance, 1.0)
        expected = self.windows[width] * chance / (1 + chance * (width - 1))  # a match hides the next few windows
        return Word(self.letters[position : position + width], position, starts, strands, chance, float(expected))

    def closest(self, word: Codes) -> int:
        """The flat position at which a word matches with the fewest mismatches."""
        mismatches = np.empty((2, len(self.letters)), np.uint8)
        _count_mismatches(self.sequences.codes, word, self.both_strands, mismatches)
        return int(np.where(self.room >= len(word), np.minimum(*mismatches), np.uint8(255)).argmin())

    def _search(self, words: Codes, allowed: int, spans: Ints, sources: Ints) -> tuple[Ints, Ints]:
        counts, found = np.zeros(len(words), np.int64), np.empty((2, len(self.letters) // words.shape[1]), np.int64)
        scratch = np.empty((2, len(self.letters)), np.uint8)
        _find(
            self.sequences.codes, self.room, words, allowed, self.both_strands, spans, sources, scratch, counts, found
        )
        return counts, found

    @cached_property
    def _contexts(self) -> Floats:
        """The probability of each context of the background's order."""
        chances = np.ones(1)
        for table in self.background.tables[:-1]:
            chances = (chances[:, None] * table).ravel()
        return chances


@kernel
def _count_mismatches(codes: Codes, word: Codes, both_strands: bool, mismatches: Codes) -> None:
    """Fill in both strands' rows for every window. The loops run along the text, which lets them be vectorised."""
    windows = len(codes) - len(word) + 1
    for strand in range(2):
        row, searched = mismatches[strand], strand == 0 or both_strands
        for start in range(len(codes)):
            row[start] = 0 if searched else 255
        for k in range(len(word) * searched):
            letter, shifted = np.uint8(3 - word[-1 - k]) if strand else word[k], codes[k:]
            for start in range(windows):
                row[start] += shifted[start] != letter


@kernel
def _find(
    codes: Codes,
    room: Ints,
    words: Codes,
    allowed: int,
    both_strands: bool,
    spans: Ints,
    sources: Ints,
    mismatches: Codes,
    counts: Ints,
    found: Ints,
) -> None:
    """Count each word's matches from left to right. `found` is left holding the last word's starts and strands."""
    width, given, reverse = words.shape[1], mismatches[0], mismatches[1]
    for w in range(len(words)):
        first, free = spans[w, 0], 0
        part = codes[first : spans[w, 1] + width - 1]
        _count_mismatches(part, words[w], both_strands, mismatches)
        for i in range(len(part) - width + 1):
            if min(given[i], reverse[i]) <= allowed:
                start = first + i
                if start >= free and room[start] >= width and abs(start - sources[w]) >= width:
                    found[0, counts[w]], found[1, counts[w]] = start, reverse[i] < given[i]
                    counts[w] += 1
                    free = start + width


@kernel
def match_chance(word: Codes, allowed: int, transitions: Floats, contexts: Floats) -> float:
    """The probability that a Markov chain writes the word with at most `allowed` mismatches."""
    states, size = transitions.shape
    ways = np.zeros((len(word) + 1, states, allowed + 2))  # by letters written, context and mismatches so far
    for state in range(states):
        ways[0, state, 0] = contexts[state]
    total = 0.0
    for k in range(len(word)):
        for state in range(states):
            for letter in range(size):
                after, miss = (state * size + letter) % states, int(letter != word[k])
                for used in range(allowed + 1):
                    ways[k + 1, after, used + miss] += ways[k, state, used] * transitions[state, letter]
    for state in range(states):
        for used in range(allowed + 1):
            total += ways[len(word), state, used]
    return total
