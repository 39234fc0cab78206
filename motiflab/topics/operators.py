"""The operators of the CTM GA.

An individual is an array of genes, and a gene is one word: its flat position times `BASE`, plus its width.
"""

from collections.abc import Generator, Sequence
from typing import NamedTuple

import numpy as np

from motiflab.model import Floats, InputError, Ints, Progress
from motiflab.topics.matching import NOWHERE, Text
from motiflab.topics.settings import CtmGaSettings, Plan

BASE = 64
_BATCH = 2000
_LEAST_YIELD = 0.005
_MOST_DRAWS_PER_WORD = 20


class Crossover(NamedTuple):
    parents: tuple[int, int]
    """Their places in the generation before."""
    cut: int
    children: tuple[Ints, Ints]


class Mutation(NamedTuple):
    individual: int
    before: Ints
    after: Ints


class Breeding(NamedTuple):
    """How one generation gave rise to the next."""

    perplexities: Floats
    """Of the generation before."""
    pairs: Ints
    """Rows of winner and loser."""
    crossovers: Sequence[Crossover]
    mutations: Sequence[Mutation]


def allowed(width: int, mismatches: float) -> int:
    return int(width * mismatches + 1e-9)


def overrepresented(
    text: Text, width: int, draws: int, plan: Plan, min_count: int | None, rng: np.random.Generator
) -> Ints:
    """Steps 2 to 7 of the initialisation: draw words, and keep those that beat their own shuffle by enough."""
    starts = np.flatnonzero(text.room >= width)
    holders, firsts, sizes = np.unique(text.owners[starts], return_index=True, return_counts=True)
    drawn = rng.integers(len(holders), size=draws)
    positions = starts[firsts[drawn] + rng.integers(sizes[drawn])]
    owners, offsets = holders[drawn], text.sequences.offsets
    everywhere = plan.counted_in == "all"
    spans = np.tile(offsets[[0, -1]], (draws, 1)) if everywhere else np.stack((offsets[owners], offsets[owners + 1]), 1)
    sources = np.full(draws, NOWHERE) if plan.counted_in == "paper" else positions
    words, most = text.cut(positions, width), allowed(width, plan.mismatches)
    counts, shuffled = (text.count(some, most, spans, sources) for some in (words, rng.permuted(words, axis=1)))
    if min_count is not None:
        needed = np.array(min_count)
    elif everywhere:
        needed = np.maximum(np.sqrt(counts + shuffled), 1)
    else:
        needed = np.ceil(np.ceil(text.sequences.lengths[owners] / 5) / width**2)
    return positions[counts - shuffled >= needed]


def initialise(
    text: Text, settings: CtmGaSettings, plan: Plan, rng: np.random.Generator
) -> Generator[Progress, None, list[Ints]]:
    """Draw until every individual can have words of its own, or until new ones become too rare."""
    widths = [width for width in range(plan.widths[0], plan.widths[1] + 1) if text.windows[width]]
    needed, passed, draws = plan.population * plan.words, dict[str, int](), 0
    while len(passed) < needed and draws < _MOST_DRAWS_PER_WORD * needed:
        before = len(passed)
        for width, count in zip(*np.unique(rng.choice(widths, _BATCH), return_counts=True), strict=True):
            for some in np.array_split(np.arange(count), -(-count // 250)):
                yield Progress(min(len(passed) / needed, 1), f"Drawing words: {len(passed):,} have passed the filter.")
                for start in overrepresented(text, int(width), len(some), plan, settings.min_count, rng).tolist():
                    passed.setdefault(text.letters[start : start + width], start * BASE + width)
        draws += _BATCH
        if len(passed) - before < _LEAST_YIELD * _BATCH:
            break
    size = settings.words or max(2, min(plan.words, len(passed) // 2))
    if len(passed) < size:
        raise InputError(
            f"Only {len(passed):,} over-represented words turned up in {draws:,} draws, and an individual needs "
            f"{size:,}. Choose fewer words, narrower ones or a lower c_min, or add sequences."
        )
    genes, population = np.array(list(passed.values()), np.int32), list[Ints]()
    while len(population) < plan.population:
        population.extend(rng.permutation(genes)[: len(genes) // size * size].reshape(-1, size))
    return population[: plan.population]


def breed(
    text: Text, population: Sequence[Ints], perplexities: Floats, mutation_rate: float, rng: np.random.Generator
) -> tuple[list[Ints], Breeding]:
    """The next population: the survivors in the order of their pairs, then their children."""
    size, pairs = len(population), select(perplexities, rng)
    winners = pairs[:, 0]
    crossovers = [cross(population, winners, rng) for _ in range(len(winners), size, 2)]
    new = ([population[i] for i in winners] + [child for one in crossovers for child in one.children])[:size]
    struck = rng.random(size) < mutation_rate
    struck[perplexities[winners].argmin()] = False  # the fittest is spared, so the best never gets worse
    mutations = [Mutation(i, new[i], mutate(text, new[i], rng)) for i in np.flatnonzero(struck).tolist()]
    for mutation in mutations:
        new[mutation.individual] = mutation.after
    return new, Breeding(perplexities, pairs, crossovers, mutations)


def select(perplexities: Floats, rng: np.random.Generator) -> Ints:
    """Random pairs, as rows of winner and loser. An individual left over meets itself."""
    order = rng.permutation(len(perplexities))
    pairs = np.append(order, order[-1:] if len(order) % 2 else order[:0]).reshape(-1, 2)
    return np.where((perplexities[pairs[:, 0]] <= perplexities[pairs[:, 1]])[:, None], pairs, pairs[:, ::-1])


def cross(population: Sequence[Ints], survivors: Ints, rng: np.random.Generator) -> Crossover:
    """Shuffle the words of two random survivors, and swap those beyond a random cut."""
    mother, father = rng.choice(survivors, 2, replace=False).tolist()
    a, b = rng.permutation(population[mother]), rng.permutation(population[father])
    cut = int(rng.integers(1, len(a)))
    return Crossover((mother, father), cut, (np.append(a[:cut], b[cut:]), np.append(b[:cut], a[cut:])))


def shift(text: Text, positions: Ints, widths: Ints, rng: np.random.Generator) -> Ints:
    """Move words left or right by up to their own width. One that would leave its sequence stays."""
    steps = rng.integers(1, widths + 1) * rng.choice([-1, 1], len(positions))
    moved = np.clip(positions + steps, 0, len(text.room) - 1)
    return np.where((text.room[moved] >= widths) & (text.owners[moved] == text.owners[positions]), moved, positions)


def mutate(text: Text, genes: Ints, rng: np.random.Generator) -> Ints:
    """Shift a random number of an individual's words."""
    chosen = rng.choice(len(genes), rng.integers(1, len(genes) + 1), replace=False)
    positions, widths = np.divmod(genes[chosen], BASE)
    mutant = genes.copy()
    mutant[chosen] = shift(text, positions, widths, rng) * BASE + widths
    return mutant
