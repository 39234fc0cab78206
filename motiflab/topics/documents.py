"""Sequences as documents, words as their vocabulary, and motifs as topics."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from motiflab.model import Floats, InputError, Ints, Progress
from motiflab.topics.ctm import Corpus, Fit, rounds
from motiflab.topics.matching import Text, Word

_MOST_TOKENS_TIMES_TOPICS = 4_000_000


@dataclass(frozen=True, eq=False)
class Documents:
    """Every match of a word in a sequence is one token of that document."""

    text: Text
    words: Sequence[Word]
    with_sources: bool = False
    """Whether each word also counts at the place that it was cut from."""

    @cached_property
    def tokens(self) -> tuple[Ints, Ints]:
        """The flat position of each token, and the number of its word."""
        starts = [word.starts for word in self.words]
        numbers = np.repeat(np.arange(len(starts)), [len(some) for some in starts])
        if self.with_sources:
            starts.append(np.array([word.position for word in self.words]))
            numbers = np.append(numbers, np.arange(len(self.words)))
        return np.concatenate(starts), numbers

    def corpus(self, chosen: Ints | None = None) -> Corpus:
        """The counts in all the sequences, or in those with the chosen numbers, which must be in rising order."""
        starts, numbers = self.tokens
        owners = self.text.owners[starts]
        if chosen is None:
            return Corpus.of_tokens(owners, numbers, len(self.text.sequences), len(self.words))
        kept = np.isin(owners, chosen)
        return Corpus.of_tokens(np.searchsorted(chosen, owners[kept]), numbers[kept], len(chosen), len(self.words))

    def fit(
        self, topics: int, seed: int, progress: Progress, chosen: Ints | None = None
    ) -> Generator[Progress, None, Fit]:
        """Fit a topic model, showing `progress` after each round. The same words always give the same model."""
        tokens = sum(len(word.starts) for word in self.words)
        if tokens * topics > _MOST_TOKENS_TIMES_TOPICS:
            raise InputError(
                f"{len(self.words):,} words match {tokens:,} times, which is too often for {topics} topics. "
                "Choose wider words, fewer mismatches, fewer topics or a smaller sample."
            )
        for fit in rounds(self.corpus(chosen), topics, np.random.default_rng(seed)):  # noqa: B007
            yield progress
        return fit

    def enrichment(self, fit: Fit) -> Floats:
        """Shape (words, topics): each word's enrichment in nats, shared among the topics that explain its tokens."""
        shares = fit.model.by_word * (fit.assigned.sum(axis=0) + 1e-9)
        return np.array([[word.enrichment] for word in self.words]) * shares / shares.sum(axis=1, keepdims=True)

    def top_words(self, fit: Fit) -> list[list[Word]]:
        """Each topic's words, the most enriched first. By probability alone, short words would always lead."""
        return [[self.words[w] for w in np.argsort(-nats, kind="stable")] for nats in self.enrichment(fit).T]
