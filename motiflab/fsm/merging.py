"""EDSM itself: build the prefix tree, then merge the best pair of equal depth until no pair can be merged.

Every word has the same length, so the last depth holds the accepting and rejecting states, and no other does.
States are numbered by depth, and within a depth by the alphabetically first prefix that leads to them.
"""

from collections.abc import Generator, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from motiflab.core.jit import kernel
from motiflab.model import Codes, Ints

NONE = -1
ACCEPT, REJECT = 1, 2
_SIZE, _EDGES_IN, _IS_TREE = range(3)
"""Facts about a state: at most how many states it leads to, itself included; how many edges lead to it; and
whether all that it leads to is a tree that no other edge enters."""
_WORK_PER_CALL = 4_000_000
States = NDArray[np.int32]


@dataclass(frozen=True, eq=False)
class Automaton:
    """A deterministic machine whose edges all lead one depth down. State 0 is the start."""

    successors: States
    """Shape (states, symbols): where each symbol leads, or `NONE`."""
    labels: States
    depths: States

    def __len__(self) -> int:
        return len(self.labels)

    def paths(self, words: Codes) -> States:
        """Shape (words, length + 1): the states that words of the prefix tree pass through."""
        paths = np.zeros((len(words), words.shape[1] + 1), np.int32)
        for depth, symbols in enumerate(words.T):
            paths[:, depth + 1] = self.successors[paths[:, depth], symbols]
        return paths


class Merge(NamedTuple):
    first: int
    second: int
    evidence: int
    """How many states the merge and its cascade remove."""


class Round(NamedTuple):
    automaton: Automaton
    merge: Merge | None
    """The best merge, or None if no pair can be merged."""


def prefix_tree(positives: Codes, negatives: Codes, symbols: int) -> Automaton:
    """One state for each distinct prefix of the words, which have the shape (words, length)."""
    words = np.concatenate((positives, negatives))
    reached = np.zeros(len(words), np.int32)  # each word's state, counted within the current depth
    rows, sizes = [], [1]
    for column in words.T:
        edges = reached * symbols + column
        exists = np.zeros(sizes[-1] * symbols, bool)
        exists[edges] = True
        targets = np.cumsum(exists, dtype=np.int32) - 1
        rows.append(np.where(exists, targets + sum(sizes), NONE))
        reached = targets[edges]
        sizes.append(int(targets[-1]) + 1)
    rows.append(np.full(sizes[-1] * symbols, NONE, np.int32))
    labels = np.zeros(sum(sizes), np.int32)
    leaves = labels[-sizes[-1] :]
    leaves[reached[: len(positives)]] = ACCEPT
    leaves[reached[len(positives) :]] = REJECT
    depths = np.repeat(np.arange(len(sizes), dtype=np.int32), sizes)
    return Automaton(np.concatenate(rows).reshape(-1, symbols), labels, depths)


def rounds(automaton: Automaton) -> Iterator[Round | None]:
    """Make the best merge until there is none. Yields each round before its merge, and None in a long search."""
    while True:
        trial = Trial(automaton)
        merge = yield from trial.best_merge()
        yield Round(automaton, merge)
        if merge is None:
            return
        automaton = trial.merged(merge.first, merge.second)


class Trial:
    """A working copy of an automaton, on which merges are tried and undone.

    A row of `table` holds a state's successors, then its label, then its parent in a union-find forest.
    """

    def __init__(self, automaton: Automaton) -> None:
        self.automaton = automaton
        states, symbols = automaton.successors.shape
        self.table = np.empty((states, symbols + 2), np.int32)
        self.table[:, :symbols] = automaton.successors
        self.table[:, -2] = automaton.labels
        self.table[:, -1] = np.arange(states)
        self.pending = np.empty((states * symbols + 1, 2), np.int32)
        self.log = np.empty((states * (symbols + 1), 2), np.int32)

    def best_merge(self) -> Generator[None, None, Merge | None]:
        """The pair of equal depth with the most evidence. Of equals, the one with the lowest numbers."""
        depths = self.automaton.depths
        facts, best, first = np.zeros((3, len(depths)), np.int32), np.zeros(3, np.int64), 1
        _measure(self.automaton.successors, depths, facts)
        while (first := _search(self.table, self.pending, self.log, depths, facts, best, first)) < len(depths):
            yield None
        return Merge(*best.tolist()) if best[2] else None

    def cascade(self, first: int, second: int) -> tuple[list[tuple[int, int]], bool]:
        """The pairs that merging these two joins, in order, and whether it succeeds. If not, the last pair clashes."""
        evidence, changes = _merge(self.table, self.pending, self.log, first, second)
        parent = self.table.shape[1] - 1
        pairs = [
            (int(self.table[state, parent]), state) for state, cell in self.log[:changes].tolist() if cell == parent
        ]
        _undo(self.table, self.log, changes)
        return pairs, evidence > 0

    def merged(self, first: int, second: int) -> Automaton:
        """Make a merge for good, and number the remaining states afresh. The trial is then used up."""
        _merge(self.table, self.pending, self.log, first, second)
        parents = self.table[:, -1]
        kept = parents == np.arange(len(parents))
        while not kept[parents].all():
            parents = parents[parents]
        numbers = np.append(np.cumsum(kept)[parents] - 1, NONE).astype(np.int32)
        return Automaton(numbers[self.table[kept, :-2]], self.automaton.labels[kept], self.automaton.depths[kept])


@kernel
def _merge(table: States, pending: States, log: States, first: int, second: int) -> tuple[int, int]:
    """Merge two states, and then every two that one symbol would lead to from the same state.

    Returns the number of states removed, or 0 if an accepting state met a rejecting one, and the length of the log.
    """
    label, parent = table.shape[1] - 2, table.shape[1] - 1
    pending[0, 0], pending[0, 1] = first, second
    waiting, removed, changes = 1, 0, 0
    while waiting:
        waiting -= 1
        kept, gone = pending[waiting, 0], pending[waiting, 1]
        while table[kept, parent] != kept:
            kept = table[kept, parent]
        while table[gone, parent] != gone:
            gone = table[gone, parent]
        if kept == gone:
            continue
        if kept > gone:
            kept, gone = gone, kept
        table[gone, parent] = kept
        log[changes, 0], log[changes, 1] = gone, parent
        changes += 1
        if table[kept, label] != table[gone, label]:
            return 0, changes
        removed += 1
        for symbol in range(label):
            if table[gone, symbol] == NONE:
                continue
            if table[kept, symbol] == NONE:
                table[kept, symbol] = table[gone, symbol]
                log[changes, 0], log[changes, 1] = kept, symbol
                changes += 1
            else:
                pending[waiting, 0], pending[waiting, 1] = table[kept, symbol], table[gone, symbol]
                waiting += 1
    return removed, changes


@kernel
def _undo(table: States, log: States, changes: int) -> None:
    """Every logged cell was either a state's pointer to itself or a missing edge."""
    for i in range(changes):
        state, cell = log[i, 0], log[i, 1]
        table[state, cell] = state if cell == table.shape[1] - 1 else NONE


@kernel
def _measure(successors: States, depths: States, facts: States) -> None:
    """Fill in the rows of `facts`, which starts as zeros."""
    states, symbols = successors.shape
    for state in range(states):
        for symbol in range(symbols):
            if successors[state, symbol] != NONE:
                facts[_EDGES_IN, successors[state, symbol]] += 1
    deeper = 0
    for state in range(states - 1, -1, -1):
        if state + 1 < states and depths[state] != depths[state + 1]:
            deeper = states - state - 1
        below, is_tree = 0, True
        for symbol in range(symbols):
            child = successors[state, symbol]
            if child != NONE:
                below += facts[_SIZE, child]
                is_tree = is_tree and facts[_IS_TREE, child] == 1 and facts[_EDGES_IN, child] == 1
        facts[_SIZE, state] = 1 + min(below, deeper)
        facts[_IS_TREE, state] = is_tree


@kernel
def _search(table: States, pending: States, log: States, depths: States, facts: States, best: Ints, first: int) -> int:
    """Try the pairs from state `first` on, keeping the best. Returns the state to go on from after a spell of work.

    A pair is skipped if it cannot beat the best so far. A merge leaves at least one state at each depth of what the
    two lead to, and folding an unshared tree into another state removes no more than that tree.
    """
    states, work = len(depths), 0
    while first < states and work < _WORK_PER_CALL:
        second = first + 1
        ceiling = facts[_SIZE, first] if facts[_IS_TREE, first] else states
        while second < states and depths[second] == depths[first] and ceiling > best[2]:
            bound = facts[_SIZE, second]
            if not facts[_IS_TREE, second]:
                bound += facts[_SIZE, first] - (depths[states - 1] - depths[first] + 1)
            if bound > best[2]:
                evidence, changes = _merge(table, pending, log, first, second)
                _undo(table, log, changes)
                work += changes
                if evidence > best[2]:
                    best[0], best[1], best[2] = first, second, evidence
            second += 1
        work += second - first
        first += 1
    return first
