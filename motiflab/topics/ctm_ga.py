"""The CTM genetic algorithm as a generator: individuals are vocabularies, and a topic model judges them."""

from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from motiflab.model import Finding, Floats, Ints, Motif, Progress, SequenceSet
from motiflab.topics.individuals import Reader
from motiflab.topics.matching import Word
from motiflab.topics.matrices import findings_from, leading_words, motif_of
from motiflab.topics.operators import Crossover, Mutation, cross, initialise, mutate, select
from motiflab.topics.settings import CtmGaSettings

SETTINGS = CtmGaSettings
RAW_NOTE = (
    "Raw perplexity falls as the vocabulary shrinks, with or without a motif, so its fall is no sign of success. "
    "The default fitness, relative, compares individuals fairly."
)


class Summary(NamedTuple):
    """One generation in a few numbers."""

    best: float
    mean: float
    low: float
    """The 10th percentile of the perplexities."""
    high: float
    """The 90th."""
    diversity: float
    """The share of the population's words that are distinct."""
    vocabulary: int
    """The distinct words of the best individual."""


class Score(NamedTuple):
    perplexity: float
    vocabulary: int
    best_word: Word


@dataclass(frozen=True, eq=False)
class Generation:
    individuals: Sequence[Ints]
    scores: Sequence[Score]

    @property
    def perplexities(self) -> Floats:
        return np.array([score.perplexity for score in self.scores])

    @property
    def ranking(self) -> Ints:
        """The individuals' places, the fittest first."""
        return np.argsort(self.perplexities, kind="stable")

    @property
    def best(self) -> Score:
        return self.scores[self.ranking[0]]

    def summary(self) -> Summary:
        values, genes = self.perplexities, np.concatenate(self.individuals)
        low, high = np.percentile(values, (10, 90))
        diversity = len(np.unique(genes)) / len(genes)
        return Summary(values.min(), values.mean(), low, high, diversity, self.best.vocabulary)


class Breeding(NamedTuple):
    """How one generation gave rise to the next."""

    parents: Generation
    pairs: Ints
    """Rows of winner and loser."""
    crossovers: tuple[Crossover, ...] = ()
    mutations: tuple[Mutation, ...] = ()


@dataclass(frozen=True, eq=False)
class GaStep:
    reader: Reader
    phase: str
    """One of "start", "selection", "crossover", "mutation" and "motifs"."""
    generation: Generation
    """The latest one to be scored."""
    history: tuple[Summary, ...]
    sentence: str
    notes: tuple[str, ...]
    breeding: Breeding | None = None
    findings: tuple[Finding, ...] = ()
    """Empty until the topics have been turned into motifs."""
    done: bool = False

    @property
    def motif(self) -> Motif:
        """The first motif, or until there is one, the matches of the best individual's most enriched word."""
        return self.findings[0].motif if self.findings else motif_of(self.reader.text, self.generation.best.best_word)


def run(sequences: SequenceSet, settings: CtmGaSettings) -> Iterator[GaStep | Progress]:
    rng, plan = np.random.default_rng(settings.seed), settings.plan(sequences.alphabet)
    sequences, text, notes = settings.text(sequences, plan.widths[0], rng)
    reader = Reader(text, settings, plan)
    individuals = yield from initialise(text, settings, plan, rng)
    size = len(individuals[0])
    if size < plan.words:
        notes += (f"Few words are over-represented here, so an individual has {size:,} instead of {plan.words:,}.",)
    first = yield from _scored(reader, individuals, [None] * len(individuals), 0)
    sentence = f"Generation 0: {plan.population} individuals, each of {size:,} words that beat their own shuffle."
    step = GaStep(reader, "start", first, (first.summary(),), sentence, notes)
    yield step
    for number in range(1, plan.generations + 1):
        step = yield from _breed(step, number, rng)
    findings = yield from motifs_of(step, sequences, plan.solutions, settings.motifs)
    reader.forget()
    sentence = (
        f"Stopped after {plan.generations} generations, as set. The topics of the fittest individuals became matrices, "
        f"and the matrices picked their sites."
    )
    notes += (RAW_NOTE,) * (settings.fitness == "raw")
    yield replace(step, phase="motifs", findings=findings, sentence=sentence, notes=notes, done=True)


def _breed(step: GaStep, number: int, rng: np.random.Generator) -> Generator[GaStep | Progress, None, GaStep]:
    """Selection, crossover and mutation, one snapshot each."""
    old, reader = step.generation, step.reader
    breeding = Breeding(old, select(old.perplexities, rng))
    winners, size = breeding.pairs[:, 0], len(old.individuals)
    sentence = f"Generation {number}, selection: in each of {size // 2} random pairs, the lower perplexity survives."
    yield replace(step, phase="selection", breeding=breeding, sentence=sentence)

    crossovers = tuple(cross(old.individuals, winners, rng) for _ in range(len(winners), size, 2))
    breeding = breeding._replace(crossovers=crossovers)
    children = [child for crossover in crossovers for child in crossover.children][: size - len(winners)]
    sentence = (
        f"Generation {number}, crossover: survivors swap the words beyond a random cut, for {len(children)} children."
    )
    yield replace(step, phase="crossover", breeding=breeding, sentence=sentence)

    individuals = [old.individuals[i] for i in winners] + children
    scores: list[Score | None] = [*(old.scores[i] for i in winners), *[None] * len(children)]
    struck = rng.random(size) < reader.settings.mutation
    struck[old.perplexities[winners].argmin()] = False  # the fittest is spared, so the best never gets worse
    mutations = [
        Mutation(int(i), individuals[i], mutate(reader.text, individuals[i], rng)) for i in struck.nonzero()[0]
    ]
    for mutation in mutations:
        individuals[mutation.individual], scores[mutation.individual] = mutation.after, None
    new = yield from _scored(reader, individuals, scores, number)
    step = replace(
        step,
        phase="mutation",
        generation=new,
        history=(*step.history, new.summary()),
        breeding=breeding._replace(mutations=tuple(mutations)),
        sentence=f"Generation {number}, mutation: {len(mutations)} of {size} had words shifted. The new individuals "
        f"were scored, and the best perplexity is {new.best.perplexity:#.5g}.",
    )
    yield step
    return step


def _scored(
    reader: Reader, individuals: Sequence[Ints], known: Sequence[Score | None], number: int
) -> Generator[Progress, None, Generation]:
    scores = []
    for done, (genes, score) in enumerate(zip(individuals, known, strict=True)):
        if score is None:
            progress = Progress(
                done / len(known), f"Generation {number}: fitting a topic model to each new individual."
            )
            reading = yield from reader.read(genes, progress)
            score = Score(reading.perplexity, len(reading.documents.words), reading.best_word)
        scores.append(score)
    return Generation(tuple(individuals), tuple(scores))


def motifs_of(
    step: GaStep, sequences: SequenceSet, solutions: int, most: int
) -> Generator[Progress, None, tuple[Finding, ...]]:
    """The post-processing, which any generation can be put through."""
    topics: list[list[Word]] = []
    for done, place in enumerate(step.generation.ranking[:solutions]):
        progress = Progress(done / solutions, "Reading the topics of the fittest individuals.")
        reading = yield from step.reader.read(step.generation.individuals[place], progress)
        topics += reading.documents.top_words(reading.fit)
    widths = step.reader.settings.motif_widths(step.reader.plan.widths)
    return (yield from findings_from(step.reader.text, leading_words(topics), widths, sequences, most))


def seconds(sequences: SequenceSet, settings: CtmGaSettings) -> float:
    plan, letters = settings.plan(sequences.alphabet), min(sequences.total_length, settings.sample)
    fits = plan.population * (1 + plan.generations * (1 + settings.mutation) / 2)
    return fits * (1.5e-3 + 2e-9 * letters * plan.words * (0.8 + plan.topics / 50)) + 3e-7 * sequences.total_length
