"""Motifs, their sites, and what is concluded about them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from motiflab.model.alphabet import Alphabet
from motiflab.model.arrays import Floats

if TYPE_CHECKING:
    from motiflab.model.sequences import SequenceSet


class Site(NamedTuple):
    """One occurrence. Positions count the given strand from 0, with the end excluded."""

    sequence: str
    start: int
    end: int
    strand: str = "+"
    letters: str = ""
    """Read in the motif's direction."""
    score: float = 0.0
    """Log-odds of motif against background, in bits."""


@dataclass(frozen=True, eq=False)
class Motif:
    alphabet: Alphabet
    matrix: Floats
    """Shape (width, letters). Each row is one position's probabilities."""
    background: Floats
    """Shape (letters,). The probability of each letter outside the sites."""
    n_sites: float = 20.0
    """How many sites the matrix was counted from."""
    name: str = ""

    @classmethod
    def from_words(
        cls, alphabet: Alphabet, words: Sequence[str], weights: Floats | None = None, pseudocount: float = 0.0
    ) -> "Motif":
        """Count aligned words of one length. `pseudocount` is spread evenly over each position's letters."""
        codes = alphabet.encode("".join(words)).reshape(len(words), -1)
        counts = np.array([np.bincount(column, weights, alphabet.size + 1)[:-1] for column in codes.T], float)
        counts += pseudocount / alphabet.size
        counts[counts.sum(axis=1) == 0] = 1
        even = np.full(alphabet.size, 1 / alphabet.size)
        return cls(alphabet, counts / counts.sum(axis=1, keepdims=True), even, len(words))

    @property
    def width(self) -> int:
        return len(self.matrix)

    @property
    def consensus(self) -> str:
        """The most probable letter at each position."""
        return "".join(self.alphabet.letters[i] for i in self.matrix.argmax(axis=1))

    @property
    def bits(self) -> Floats:
        """Information at each position: log2(letters) + sum(p log2 p), with no small-sample correction."""
        logs = np.log2(self.matrix, out=np.zeros_like(self.matrix), where=self.matrix > 0)
        return np.maximum(self.alphabet.max_bits + (self.matrix * logs).sum(axis=1), 0)

    @property
    def heights(self) -> Floats:
        """Shape (width, letters). The height of each letter in a logo, in bits."""
        return self.matrix * self.bits[:, None]

    def reverse_complement(self) -> "Motif":
        return replace(self, matrix=self.matrix[::-1, ::-1].copy(), background=self.background[::-1].copy())


@dataclass(frozen=True)
class Verdict:
    """Whether a motif is more than the best that chance offers."""

    p_value: float | None
    """Allows for the search. None when the data are too few for a verdict."""
    significant: bool
    sentence: str
    score: float = 0.0
    null_scores: tuple[float, ...] = ()
    """The best score in each shuffled copy of the data."""
    repeat: bool = False


@dataclass(frozen=True, eq=False)
class Finding:
    """A motif with its sites in the sequences that were searched."""

    motif: Motif
    sites: tuple[Site, ...]
    both_strands: bool
    log_likelihood: float | None = None
    """Natural log of the probability of all the sequences."""
    verdict: Verdict | None = None


@dataclass(frozen=True, eq=False)
class Result:
    """What a search returns. It also acts as the sequence of its findings, best first."""

    sequences: "SequenceSet"
    findings: tuple[Finding, ...]
    notes: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.findings)

    def __getitem__(self, index: int) -> Finding:
        return self.findings[index]
