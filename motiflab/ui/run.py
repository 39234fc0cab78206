"""A run of an algorithm, with its history and a place in it. The player is a view of this."""

import math
import threading
import time
from collections import deque
from collections.abc import Iterator
from typing import Generic, TypeVar

from motiflab.model import InputError, Progress, Snapshot

HISTORY = 3000
"""The most snapshots that are kept. Older ones are dropped."""

S = TypeVar("S", bound=Snapshot)


class Run(Generic[S]):
    """Steps are numbered from 0. The run moves towards `target`, computing the steps that it does not have yet."""

    def __init__(self, steps: Iterator[S | Progress]) -> None:
        self._steps, self._lock = steps, threading.Lock()
        self.history: deque[S] = deque(maxlen=HISTORY)
        self.count = 0
        """How many steps have been computed."""
        self.target = 0
        self.playing = False
        self.seeking = False
        """Whether the target is being worked towards while paused, after a click on Step or from a link."""
        self.progress: Progress | None = None
        self.error: str | None = None
        self.seconds = 0.0
        """Spent in the algorithm."""

    @property
    def first(self) -> int:
        return self.count - len(self.history)

    @property
    def position(self) -> int:
        return max(min(self.target, self.count - 1), self.first)

    @property
    def step(self) -> S | None:
        """The snapshot on show."""
        with self._lock:
            return self.history[self.position - self.first] if self.history else None

    @property
    def complete(self) -> bool:
        return self.error is not None or (bool(self.history) and self.history[-1].done)

    @property
    def at_end(self) -> bool:
        return self.complete and self.target >= self.count - 1

    @property
    def moving(self) -> bool:
        return self.playing or self.seeking

    def play(self) -> None:
        self.target = self.first if self.at_end else self.position
        self.playing = True

    def pause(self) -> None:
        self.target, self.playing, self.seeking = self.position, False, False

    def seek(self, target: int) -> None:
        self.target, self.playing, self.seeking = max(target, 0), False, True

    def work(self, budget: float, steps: float = 0) -> None:
        """If playing, go on by up to `steps`. Compute for about `budget` seconds at most, but never for none."""
        with self._lock:
            goal = (self.position + steps if self.count else 0) if self.playing else self.target
            started = time.perf_counter()
            while self.count <= goal and not self.complete:
                self._pull()
                if time.perf_counter() - started >= budget:
                    break
            self.seconds += time.perf_counter() - started
            if self.playing:
                self.target = max(0, math.floor(min(goal, self.count - 1)))
            if self.at_end or (not self.playing and self.count > self.target):
                self.pause()

    def _pull(self) -> None:
        try:
            step = next(self._steps)
        except InputError as error:
            self.error = str(error)
            return
        except Exception:
            self.error = "The run stopped on a fault in motiflab. Change a setting to start a new one."
            raise
        if isinstance(step, Progress):
            self.progress = step
        else:
            self.history.append(step)
            self.count, self.progress = self.count + 1, None
