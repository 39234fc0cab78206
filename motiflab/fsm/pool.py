"""From a pool of reads, or a table of counts, to positives and negatives: the paper's data pipeline."""

import math
from collections.abc import Generator

import numpy as np

from motiflab.fsm.counting import Packing, Tally, count_words
from motiflab.fsm.settings import MAX_LENGTH, MAX_POSITIVES, MAX_WORDS, FsmSettings
from motiflab.fsm.words import Cuts, Words
from motiflab.model import InputError, Ints, Progress, SequenceSet, counted

_PAPER_LENGTH, _PAPER_POSITIVES = 13, 60
_CLEAR_LEAD = 5
"""How many times more often than a negative a positive should have been seen."""
_FEW_NEGATIVES = 20
_ENOUGH_NEGATIVES = 1000


def from_pool(
    reads: SequenceSet, counts: Ints | None, settings: FsmSettings, rng: np.random.Generator
) -> Generator[Progress, None, Words]:
    """Count the fragments near the seed word. The frequent ones are positives, and the rare ones negatives."""
    packing = Packing(reads.alphabet, _word_length(reads, counts is not None, settings))
    tallies = yield from count_words(reads, counts, packing)
    if not tallies:
        raise InputError(f"No read has {packing.length} unambiguous letters in a row. Choose a smaller word length.")
    seed = _seed_word(tallies, packing, settings)
    core = _core_mask(seed, packing, settings)
    radius = yield from _radius(tallies, packing, seed, core, counts is not None, settings)
    words, seen = yield from _near(tallies, packing, seed, core, radius)
    if not words:
        raise InputError(f"No fragment lies within {counted(radius, 'letter')} of {seed}. Change the seed word.")
    n_positives, most = _cuts(words, seen, settings)
    rare = [words[i] for i in rng.permutation(np.flatnonzero(seen <= most)).tolist()]
    aside = min(math.ceil(settings.set_aside * len(rare)), len(rare) - 1)
    cuts = Cuts(most, int(seen[n_positives - 1]))
    whole = (
        f"A pool of {counted(len(reads), 'read')}" if counts is None else f"A table of {counted(len(reads), 'word')}"
    )
    near = f" within {counted(radius, 'letter')} of {seed}" * (radius < packing.length)
    origin = (
        f"{whole} gives {len(words):,} different {packing.length}-mers{near}"
        f"{f', with the core {settings.core.upper()}' if core else ''}. The top {n_positives}, seen at least "
        f"{cuts.least_for_positive:,} times, are positives, and the {len(rare):,} seen "
        f"{'once' if most == 1 else f'at most {most:,} times'} are negatives, of which {aside:,} are set aside."
    )
    notes = list(reads.notes)
    if short := int((reads.lengths < packing.length).sum()):
        notes.append(f"Left out, for having fewer than {packing.length} letters: {counted(short, 'sequence')}.")
    if cuts.least_for_positive < _CLEAR_LEAD * max(most, 1):
        notes.append("The positives are hardly more frequent than the negatives, so the machine may describe chance.")
    return Words(
        "pool",
        origin,
        reads.alphabet,
        positives=tuple(words[:n_positives]),
        negatives=tuple(rare[aside:]),
        counts=dict(zip(words, seen.tolist(), strict=True)),
        max_gaps=settings.gaps,
        set_aside=tuple(rare[:aside]),
        cuts=cuts,
        notes=tuple(notes),
    )


def _word_length(reads: SequenceSet, is_table: bool, settings: FsmSettings) -> int:
    """Words are taken whole. A fragment is at most half a read, and if it can be, too long to recur by chance."""
    longest = MAX_LENGTH if reads.alphabet.nucleic else 12
    if chosen := settings.length or len(settings.seed_word):
        if chosen > longest:
            raise InputError(f"A pool's fragments can have at most {longest} letters. Choose a smaller word length.")
        return chosen
    usual = int(np.bincount(reads.lengths).argmax())
    if usual <= (longest if is_table else min(longest, _PAPER_LENGTH + 1)):
        return max(usual, 1)
    unique_by_chance = math.ceil(math.log(reads.total_length, reads.alphabet.size))
    return min(longest, _PAPER_LENGTH, usual // 2, max(unique_by_chance, 4))


def _seed_word(tallies: list[Tally], packing: Packing, settings: FsmSettings) -> str:
    if not settings.seed_word:
        words, seen = max(tallies, key=lambda tally: int(tally[1].max()))
        return packing.unpack(words[[seen.argmax()]])[0]
    seed = settings.seed_word.upper()
    if len(seed) != packing.length or seed.strip(packing.alphabet.letters):
        raise InputError(f"The seed word must be {packing.length} letters out of {packing.alphabet.letters}.")
    return seed


def _core_mask(seed: str, packing: Packing, settings: FsmSettings) -> int:
    """The core's positions: those of its occurrence nearest to the middle of the seed word."""
    core = settings.core.upper()
    starts = [start for start in range(len(seed)) if seed.startswith(core, start)]
    if not starts:
        raise InputError(
            f"The seed word {seed} does not hold the core {core[:30]!r}. Change the core or leave it empty."
        )
    start = min(starts, key=lambda start: abs(2 * start + len(core) - len(seed)))
    return packing.mask(start, start + len(core))


def _radius(
    tallies: list[Tally], packing: Packing, seed: str, core: int, is_table: bool, settings: FsmSettings
) -> Generator[Progress, None, int]:
    """On auto, just under half the length, but no more than the limit on fragments allows."""
    fragments, rare = np.zeros((2, packing.length + 2), np.int64)  # by distance from the seed word
    for part, (words, seen) in enumerate(tallies):
        yield Progress(0.9 + 0.05 * part / len(tallies), f"Measuring distances from {seed}")
        distances = packing.distances(words, seed, core)
        fragments += np.bincount(distances, minlength=len(fragments))
        rare += np.bincount(distances[seen <= 1], minlength=len(rare))
    widest = int((fragments[:-1].cumsum() <= MAX_WORDS).sum()) - 1
    if settings.radius:
        if widest < min(settings.radius, packing.length):
            raise InputError(
                f"More than {MAX_WORDS:,} different fragments lie within {counted(settings.radius, 'letter')} of "
                f"{seed}. Choose a smaller radius or a fixed core."
            )
        return min(settings.radius, packing.length)
    # A table is often a choice of words already, with few rare ones near its top.
    with_enough_rare = int((rare.cumsum() < _ENOUGH_NEGATIVES).sum()) if is_table else 0
    return min(max((packing.length - 1) // 2, with_enough_rare), widest)


def _near(
    tallies: list[Tally], packing: Packing, seed: str, core: int, radius: int
) -> Generator[Progress, None, tuple[list[str], Ints]]:
    """The words within the radius that have the core, most frequent first, and their counts."""
    kept = []
    for part, (words, seen) in enumerate(tallies):
        yield Progress(0.95 + 0.05 * part / len(tallies), f"Gathering the fragments near {seed}")
        is_near = packing.distances(words, seed, core) <= radius
        kept.append((words[is_near], seen[is_near].astype(np.int64)))
    words, counts = map(np.concatenate, zip(*kept, strict=True))
    order = np.argsort(-counts, kind="stable")
    return packing.unpack(words[order]), counts[order]


def _cuts(words: list[str], seen: Ints, settings: FsmSettings) -> tuple[int, int]:
    """How many words are positives, and the highest count of a negative. `seen` is in falling order."""
    most = settings.max_count
    if most is None:
        most = max(1, int(seen[-max(1, min(_FEW_NEGATIVES, len(seen) // 4))]))
        most = min(most, int(seen[0]) - 1) if seen[0] > seen[-1] else 1
    if seen[-1] > most:
        raise InputError(
            f"There are no negatives: even the rarest fragment, {words[-1]}, "
            f"was seen {counted(int(seen[-1]), 'time')}. "
            "Raise the highest count of a negative or the radius, or add a list of negatives."
        )
    least = max(most + 1, settings.min_count or 0)
    frequent = int((seen >= least).sum())
    if not frequent:
        raise InputError(
            f"There are no positives: even the most frequent fragment, {words[0]}, was seen fewer than {least:,} "
            "times. Lower the counts in the settings or the word length, or give two lists."
        )
    if settings.min_count and frequent > MAX_POSITIVES:
        raise InputError(
            f"{frequent:,} fragments were seen at least {least:,} times, and the limit is {MAX_POSITIVES} positives. "
            "Raise the least count of a positive."
        )
    clear = int((seen >= _CLEAR_LEAD * max(most, 1)).sum())
    wanted = settings.positives or min(_PAPER_POSITIVES, clear or frequent)
    return (frequent if settings.min_count else min(frequent, wanted)), most
