"""The finished machine: only what leads to acceptance, and no gaps."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from motiflab.fsm.merging import ACCEPT, NONE, Automaton
from motiflab.model import Alphabet, Codes

GAP = "-"
Flags = NDArray[np.bool_]


class Edge(NamedTuple):
    source: int
    letter: str
    target: int


@dataclass(frozen=True, eq=False)
class Machine:
    """It accepts a word if some path spells the word from a start to an accepting state.

    States are numbered by depth. An edge reads the aligned position of its source's depth, and leads one depth
    down, or further where it took the place of a gap.
    """

    alphabet: Alphabet
    depths: tuple[int, ...]
    starts: tuple[int, ...]
    accepting: tuple[int, ...]
    edges: tuple[Edge, ...]

    def __len__(self) -> int:
        return len(self.depths)

    @cached_property
    def outgoing(self) -> list[list[Edge]]:
        outgoing: list[list[Edge]] = [[] for _ in self.depths]
        for edge in self.edges:
            outgoing[edge.source].append(edge)
        return outgoing

    def walk(self, word: str) -> tuple[bool, tuple[Edge, ...]]:
        """Whether the word is accepted, and its path: an accepting one, or else one that gets furthest."""
        paths: dict[int, tuple[Edge, ...]] = dict.fromkeys(self.starts, ())
        for letter in word:
            onward = {e.target: (*paths[s], e) for s in paths for e in self.outgoing[s] if e.letter == letter}
            if not onward:
                return False, next(iter(paths.values()))
            paths = onward
        end = max(paths, key=lambda state: state in self.accepting)
        return end in self.accepting, paths[end]

    def accepts(self, word: str) -> bool:
        return self.walk(word)[0]

    def accepted(self, words: Sequence[str] | NDArray[np.bytes_]) -> Flags:
        """Which of many words are accepted. All of them walk together, and each state flags those that are in it."""
        letters = np.asarray(words, "S").reshape(-1, 1).view(np.uint8)  # shorter words are padded with zeros
        verdicts = np.zeros(len(words), bool)
        members = dict.fromkeys(self.starts, ~verdicts)
        for column in (*letters.T.copy(), np.zeros(len(words), np.uint8)):
            arrivals: dict[int, Flags] = defaultdict(lambda: np.zeros(len(words), bool))
            for state, present in members.items():
                if state in self.accepting:
                    verdicts |= present & (column == 0)
                for edge in self.outgoing[state]:
                    arrivals[edge.target] |= present & (column == ord(edge.letter))
            members = {state: present for state, present in arrivals.items() if present.any()}
        return verdicts

    def words(self) -> Iterator[str]:
        """Every accepted word once, in alphabetical order. There may be very many."""
        unexplored = [("", set(self.starts))]
        while unexplored:
            word, states = unexplored.pop()
            if not states.isdisjoint(self.accepting):
                yield word
            onward = defaultdict(set)
            for state in states:
                for edge in self.outgoing[state]:
                    onward[edge.letter].add(edge.target)
            unexplored += [(word + letter, onward[letter]) for letter in sorted(onward, reverse=True)]

    @cached_property
    def n_paths(self) -> int:
        """The number of accepting paths. That is the number of accepted words, unless gaps gave some word two."""
        paths = [0] * len(self)
        for state in reversed(range(len(self))):
            paths[state] = (state in self.accepting) + sum(paths[edge.target] for edge in self.outgoing[state])
        return sum(paths[start] for start in self.starts)

    def traffic(self, counts: Mapping[str, int]) -> Counter[Edge]:
        """The summed counts of the words that take each edge."""
        traffic: Counter[Edge] = Counter()
        for word, count in counts.items():
            traffic.update(dict.fromkeys(self.walk(word)[1], count))
        return traffic


def finished(automaton: Automaton, alphabet: Alphabet, positives: Codes | None = None) -> Machine:
    """Turn EDSM's result into a machine. If aligned positives are given, only the edges that they take are kept."""
    successors = automaton.successors
    if positives is not None:
        paths = automaton.paths(positives)
        successors = np.full_like(successors, NONE)
        successors[paths[:, :-1], positives] = paths[:, 1:]
    symbols = alphabet.letters + GAP
    edges = [Edge(s, symbols[a], int(successors[s, a])) for s, a in np.argwhere(successors != NONE).tolist()]
    accepting = np.flatnonzero(automaton.labels == ACCEPT).tolist()
    gapped = Machine(alphabet, tuple(automaton.depths.tolist()), (0,), tuple(accepting), tuple(edges))
    return _tidied(_without_gaps(gapped))


def _without_gaps(machine: Machine) -> Machine:
    """A gap edge reads nothing, so whatever starts at or leads to its source may start at or lead to its target."""
    beyond: list[set[int]] = [{state} for state in range(len(machine))]
    for edge in reversed(machine.edges):
        if edge.letter == GAP:
            beyond[edge.source] |= beyond[edge.target]
    edges = (Edge(e.source, e.letter, target) for e in machine.edges if e.letter != GAP for target in beyond[e.target])
    return Machine(machine.alphabet, machine.depths, tuple(beyond[0]), machine.accepting, tuple(edges))


def _tidied(machine: Machine) -> Machine:
    """Drop the states that cannot reach acceptance, and join those of equal depth whose edges are all the same."""
    twins: dict[int, int] = {}
    futures: dict[tuple[int, frozenset[tuple[str, int]]], int] = {}
    for state in reversed(range(len(machine))):
        future = frozenset(
            (edge.letter, twins[edge.target]) for edge in machine.outgoing[state] if edge.target in twins
        )
        if future or state in machine.accepting:
            twins[state] = futures.setdefault((machine.depths[state], future), state)
    numbers = {state: number for number, state in enumerate(sorted(futures.values()))}
    edges = (Edge(numbers[s], letter, numbers[t]) for (_, future), s in futures.items() for letter, t in future)
    return Machine(
        machine.alphabet,
        tuple(machine.depths[state] for state in numbers),
        tuple(sorted({numbers[twins[start]] for start in machine.starts if start in twins})),
        tuple(sorted({numbers[twins[state]] for state in machine.accepting})),
        tuple(sorted(edges)),
    )
