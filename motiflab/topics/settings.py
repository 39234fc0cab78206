"""The settings of the two genetic algorithms."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from motiflab.core.windows import usable
from motiflab.model import Alphabet, FinderSettings, InputError, SequenceSet, setting
from motiflab.topics.matching import WIDEST, Text

_MOTIF_WIDTHS = (6, 24)
_MOST_WORDS_IN_A_RUN = 20_000_000


@dataclass(frozen=True)
class GaSettings(FinderSettings):
    """What the two algorithms share."""

    min_width: int | None = setting(
        None, "Least width", "The fewest letters in a word, and in a motif.", low=4, high=WIDEST
    )
    max_width: int | None = setting(
        None,
        "Greatest width",
        f"The most letters in a word, and in a motif. Left on auto, a motif may grow to {_MOTIF_WIDTHS[1]} letters.",
        low=4,
        high=WIDEST,
    )
    motifs: int = setting(
        3, "Motifs", "The most motifs to report, once near-identical ones are merged.", low=1, high=10
    )
    mutation: float = setting(
        0.1, "Mutation rate", "The chance that an individual is mutated.", low=0.0, high=1.0, step=0.05
    )
    sample: int = setting(
        50_000,
        "Letters to evolve on",
        "A larger input is sampled down to this many letters. The final matrices pick their sites in all of it.",
        low=1000,
        high=200_000,
        step=10_000,
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.min_width and self.max_width and self.min_width > self.max_width:
            raise InputError(f"The least width, {self.min_width}, is above the greatest, {self.max_width}. Lower it.")

    def widths(self, usual: tuple[int, int]) -> tuple[int, int]:
        """The least and greatest width. One that is left on auto is the usual one, if the other allows it."""
        least = self.min_width or min(usual[0], self.max_width or WIDEST)
        return least, self.max_width or max(usual[1], least)

    def motif_widths(self, word_widths: tuple[int, int]) -> tuple[int, int]:
        return self.widths((_MOTIF_WIDTHS[0], max(_MOTIF_WIDTHS[1], word_widths[1])))

    def text(
        self, sequences: SequenceSet, width: int, rng: np.random.Generator, shuffle: bool = False
    ) -> tuple[SequenceSet, Text, tuple[str, ...]]:
        """The sequences with room for a word, the part of them that the GA reads, and notes on the rest."""
        sequences, notes = usable(sequences, width)
        text = Text.sample(sequences, self.both_strands(sequences.alphabet), self.sample, rng, shuffle)
        if not text.windows[width]:
            raise InputError(f"The sample holds no {width} unambiguous letters in a row. Try another seed or sample.")
        if text.sequences.total_length < sequences.total_length:
            notes += (
                f"The GA read a random {text.sequences.total_length:,} of the {sequences.total_length:,} letters. "
                "Its matrices picked their sites in all of them.",
            )
        return sequences, text, notes


@dataclass(frozen=True)
class Plan:
    """The settings of the CTM GA that a preset fills in."""

    widths: tuple[int, int]
    population: int
    generations: int
    words: int
    topics: int
    solutions: int
    mismatches: float
    counted_in: str


PRESETS = {
    "classroom": Plan((6, 16), 50, 40, 60, 3, 10, 0.25, "all"),
    "paper": Plan((6, 30), 50, 90, 1000, 10, 10, 0.25, "paper"),
}
_PROTEIN_MISMATCHES = 0.5


def _from_preset(name: str, label: str, help: str, **details: Any) -> Any:
    values = [getattr(plan, name) for plan in PRESETS.values()]
    return setting(None, label, f"{help} On auto: {values[0]} in the classroom, {values[1]} in the paper.", **details)


@dataclass(frozen=True)
class CtmGaSettings(GaSettings):
    preset: str = setting(
        "classroom",
        "Preset",
        "Fills in every setting that is left on auto. Classroom takes seconds. The paper's has 1,000 words of 6 to 30 "
        "letters, 10 topics and 90 generations. Neither changes the fitness.",
        choices={"classroom": "Classroom", "paper": "As in the paper"},
        main=True,
    )
    fitness: str = setting(
        "relative",
        "Fitness (perplexity)",
        "Relative perplexity asks how much better than the background the words explain all the letters. The paper's "
        "raw perplexity asks only how predictable the words' own matches are, so it falls as the vocabulary shrinks, "
        "motif or no motif.",
        choices={"relative": "Relative", "raw": "Raw (paper)"},
        main=True,
    )
    held_out: bool = setting(
        False,
        "Held-out perplexity",
        "Fit each topic model without every third sequence, and measure its perplexity on those. The paper describes "
        "this; its authors' program measured on the training sequences.",
    )
    population: int | None = _from_preset("population", "Individuals", "The size of the population.", low=4, high=200)
    generations: int | None = _from_preset(
        "generations", "Generations", "How often to select, cross and mutate.", low=0, high=500
    )
    words: int | None = _from_preset(
        "words", "Words in an individual", "Auto takes fewer if the data hold too few.", low=2, high=2000
    )
    topics: int | None = _from_preset("topics", "Topics", "How many topics each model has.", low=1, high=20)
    solutions: int | None = _from_preset(
        "solutions", "Solutions", "How many of the fittest individuals have their topics made motifs.", low=1, high=20
    )
    mismatches: float | None = setting(
        None,
        "Mismatches",
        f"The share of letters that may differ in a match. On auto: 0.25, or {_PROTEIN_MISMATCHES} in proteins.",
        low=0.0,
        high=0.6,
        step=0.05,
    )
    counted_in: str | None = setting(
        None,
        "First words are counted in",
        "A word joins generation 0 if it has more matches than a shuffle of itself. The paper counts them in the "
        "word's own sequence, where it always matches itself, so nearly every long word passes.",
        choices={"all": "All sequences", "own": "Its own sequence", "paper": "Its own, with itself (paper)"},
    )
    min_count: int | None = setting(
        None,
        "Least surplus (c_min)",
        "How many more matches than its shuffle a first word needs. On auto: one standard deviation in all sequences, "
        "or the authors' ceil(ceil(length / 5) / width²) in its own.",
        low=0,
        high=1000,
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        plan = self.plan(None)
        if plan.population * plan.words * (plan.generations + 1) > _MOST_WORDS_IN_A_RUN:
            raise InputError(
                f"Individuals × words × generations may be at most {_MOST_WORDS_IN_A_RUN:,}. Lower one of them."
            )

    def plan(self, alphabet: Alphabet | None) -> Plan:
        plan = PRESETS[self.preset]
        if alphabet and not alphabet.nucleic:
            plan = replace(plan, mismatches=_PROTEIN_MISMATCHES)
        chosen = {name: value for name, value in vars(self).items() if name in vars(plan) and value is not None}
        return replace(plan, widths=self.widths(plan.widths), **chosen)


@dataclass(frozen=True)
class StatGaSettings(GaSettings):
    threshold: float = setting(
        100.0,
        "Perplexity threshold",
        "A cluster is reported only if its topic model's perplexity is below this. The paper's is 100.",
        low=1.0,
        high=100_000.0,
        step=10.0,
        main=True,
    )
    population: int = setting(200, "Individuals", "How many words are on trial at a time.", low=10, high=500, step=10)
    generations: int = setting(
        100, "Generations", "How many windows each pass reads, one a generation.", low=1, high=300, step=10, main=True
    )
    window: int = setting(
        500,
        "Window",
        "How many letters a generation reads. It is made shorter if the input would give too few windows to test.",
        low=20,
        high=5000,
        step=100,
    )
    p_value: float = setting(
        0.012,
        "p-value to be clustered",
        "Accepted words go on to be clustered if their Mann-Whitney p-value is below this.",
        low=0.0001,
        high=0.05,
        step=0.002,
    )
    distance: float = setting(
        0.5,
        "Cluster distance",
        "A word joins a cluster if its Hamming distance per letter from the cluster's first word is at most this.",
        low=0.0,
        high=1.0,
        step=0.05,
    )
    topics: int = setting(3, "Topics", "How many topics each cluster's model has.", low=1, high=20)

    def passes(self, alphabet: Alphabet) -> list[tuple[int, int]]:
        """Each pass's width and mismatches. For DNA these are the authors' (8, 2), (10, 3) and (12, 4) by default."""
        least, greatest = self.widths((8, 12))
        widths = sorted({least, (least + greatest) // 2, greatest})
        return [(width, width // 2 - 2 if alphabet.nucleic else width * 3 // 5) for width in widths]
