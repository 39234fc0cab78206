"""What a viewer sees of a round: the automaton or a summary of it, the pair to merge, and a pair that cannot be."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from motiflab.fsm.machine import GAP, Edge
from motiflab.fsm.merging import ACCEPT, NONE, REJECT, Automaton, Round, cascade
from motiflab.fsm.words import Words
from motiflab.model import Ints, counted

_DRAWN_PER_DEPTH = 10
_SMALL_TREE = 100
_Trail = tuple[str, tuple[tuple[int, int], ...]]


@dataclass(frozen=True, eq=False)
class Scene:
    sentence: str
    widths: Ints
    """The number of states at each depth."""
    positive_widths: Ints
    """Of those, how many a positive passes through."""
    depths: dict[int, int]
    """The states to draw, each with its depth: all, or those of the positives, or none while even they are many."""
    edges: tuple[Edge, ...] = ()
    accepting: tuple[int, ...] = ()
    rejecting: tuple[int, ...] = ()
    merge_depth: int | None = None
    joined: tuple[tuple[int, int], ...] = ()
    """The pair, and then those that its cascade joins, as far as they are drawn."""
    refused: bool = False
    """Whether the cascade fails, on the last of those."""


class Narrator:
    """Turns one restart's rounds into scenes. For a small tree it shows a refused pair before each merge."""

    def __init__(self, words: Words) -> None:
        self.words = words
        self.symbols = words.alphabet.letters + GAP
        self.number = 0
        self.is_small = False
        self.refusals_shown: set[tuple[str, str]] = set()

    def scenes(self, step: Round) -> Iterator[Scene]:
        automaton, merge = step
        plain = self._plain(automaton)
        if self.number == 0:
            self.is_small = len(plain.depths) == len(automaton) <= _SMALL_TREE
            gaps = " Negatives have their gaps in every possible way." * self.words.has_gaps
            yield replace(
                plain, sentence=f"The prefix tree has one state for each prefix: {len(automaton):,} in all.{gaps}"
            )
        self.number += 1
        if self.is_small and (refusal := self._refusal(automaton, plain)):
            yield refusal
        if merge is None:
            yield replace(
                plain, sentence=f"No two states of equal depth can be merged any more. {len(automaton):,} are left."
            )
            return
        pairs = cascade(automaton, merge) if plain.depths else []
        depth = int(automaton.depths[merge.first])
        first, second = self._prefix(automaton, merge.first), self._prefix(automaton, merge.second)
        yield replace(
            plain,
            sentence=f"Round {self.number}: the states after {first} and {second} merge. That removes "
            f"{counted(merge.evidence, 'state')}, the most evidence of any pair.",
            merge_depth=depth,
            joined=tuple(pair for pair in pairs if pair[0] in plain.depths and pair[1] in plain.depths),
        )

    def _plain(self, automaton: Automaton) -> Scene:
        used = np.unique(automaton.paths(self.words.aligned))
        widths, positive_widths = np.bincount(automaton.depths), np.bincount(automaton.depths[used])
        if positive_widths.max() > _DRAWN_PER_DEPTH:
            return Scene("", widths, positive_widths, {})
        drawn = np.arange(len(automaton)) if widths.max() <= _DRAWN_PER_DEPTH else used
        depths = dict(zip(drawn.tolist(), automaton.depths[drawn].tolist(), strict=True))
        edges = tuple(
            Edge(state, symbol, target)
            for state in depths
            for symbol, target in zip(self.symbols, automaton.successors[state].tolist(), strict=True)
            if target in depths
        )
        accepting, rejecting = (tuple(drawn[automaton.labels[drawn] == label].tolist()) for label in (ACCEPT, REJECT))
        return Scene("", widths, positive_widths, depths, edges, accepting, rejecting)

    def _prefix(self, automaton: Automaton, state: int) -> str:
        """The alphabetically first word that leads to a state."""
        letters = ""
        while state:
            state, symbol = divmod(int((automaton.successors == state).argmax()), len(self.symbols))
            letters = self.symbols[symbol] + letters
        return letters

    def _refusal(self, automaton: Automaton, plain: Scene) -> Scene | None:
        """The shallowest pair not shown yet from which the same letters lead to acceptance and to rejection."""
        for pair in combinations(range(1, len(automaton)), 2):
            depth = plain.depths[pair[0]]
            if depth != plain.depths[pair[1]] or not (clash := self._clash(automaton, *pair)):
                continue
            prefixes = self._prefix(automaton, pair[0]), self._prefix(automaton, pair[1])
            if prefixes in self.refusals_shown:
                continue
            self.refusals_shown.add(prefixes)
            suffix, joined = clash
            accepted, rejected = prefixes if automaton.labels[joined[-1][0]] == ACCEPT else prefixes[::-1]
            sentence = (
                f"Round {self.number}: the states after {prefixes[0]} and {prefixes[1]} cannot merge. "
                f"{accepted}{suffix} is accepted and {rejected}{suffix} is rejected, but they would end in the same "
                "state. The trial is undone."
            )
            return replace(plain, sentence=sentence, merge_depth=depth, joined=joined, refused=True)
        return None

    def _clash(self, automaton: Automaton, first: int, second: int) -> _Trail | None:
        """Letters that lead one state to acceptance and the other to rejection, with the pairs on the way."""
        trails: dict[tuple[int, int], _Trail] = {(first, second): ("", ((first, second),))}
        for _ in range(automaton.depths[first], automaton.depths[-1]):
            trails = {
                (p, q): (letters + symbol, (*pairs, (p, q)))
                for pair, (letters, pairs) in trails.items()
                for symbol, p, q in zip(self.symbols, *automaton.successors[list(pair)].tolist(), strict=True)
                if NONE not in (p, q) and p != q
            }
        return next((trail for (p, q), trail in trails.items() if automaton.labels[p] != automaton.labels[q]), None)
