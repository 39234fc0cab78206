"""A whole run: the first restart round by round, the others one step each, and the comparison with a PWM."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from motiflab.fsm.judging import FEWEST_TO_HOLD_OUT, Contest, cross_validate, on_training_positives
from motiflab.fsm.machine import Machine
from motiflab.fsm.merging import Round
from motiflab.fsm.pwm import Pwm
from motiflab.fsm.restarts import Attempt, best_of, plan, restarts
from motiflab.fsm.scenes import Narrator, Scene
from motiflab.fsm.settings import FsmSettings
from motiflab.fsm.words import Words, plural
from motiflab.model import Ints, Progress


@dataclass(frozen=True, eq=False, kw_only=True)
class Step:
    sentence: str
    words: Words
    pwm: Pwm
    states: Ints
    """The first restart's number of states, before each round so far."""
    evidence: Ints
    """The evidence of each merge so far."""
    scene: Scene | None = None
    """Set during the first restart. After it, a step shows the last of `attempts`."""
    attempts: tuple[Attempt, ...] = ()
    done: bool = False


@dataclass(frozen=True, eq=False, kw_only=True)
class Learned(Step):
    """The last step, and the result."""

    training: Contest
    held_out: Contest | None
    notes: tuple[str, ...]
    done: bool = True

    @cached_property
    def machine(self) -> Machine:
        return best_of(self.attempts).machine

    def accepts(self, word: str) -> bool:
        return self.machine.accepts(self.words.spelled(word) or "")


def run(words: Words, settings: FsmSettings, rng: np.random.Generator) -> Iterator[Step | Progress]:
    planned, narrator = plan(words, settings)[1], Narrator(words)
    states, evidence = np.zeros(0, np.int64), np.zeros(0, np.int64)
    step = Step(sentence="", words=words, pwm=Pwm.of(words, words.positives), states=states, evidence=evidence)
    attempts: tuple[Attempt, ...] = ()
    for event in restarts(words, settings, rng):
        if isinstance(event, Attempt):
            attempts += (event,)
            yield replace(step, sentence=_outcome(attempts, words), scene=None, attempts=attempts)
        elif isinstance(event, Round) and not attempts:
            step = replace(step, states=np.append(step.states, len(event.automaton)))
            for scene in narrator.scenes(event):
                if event.merge and scene.merge_depth and not scene.refused:
                    step = replace(step, evidence=np.append(step.evidence, event.merge.evidence))
                yield replace(step, sentence=scene.sentence, scene=scene)
        else:
            number = len(attempts) + 1
            yield Progress(len(attempts) / max(planned, number), f"Merging states, restart {number}")
    held_out = yield from cross_validate(words, settings, rng)
    best, notes = best_of(attempts), words.notes
    if held_out is None and settings.folds >= 2:
        notes += (f"Nothing was held out: that needs at least {FEWEST_TO_HOLD_OUT} positives and as many negatives.",)
    choice = f" It is number {attempts.index(best) + 1}, the best of {len(attempts)}." * (len(attempts) > 1)
    yield Learned(
        sentence=f"Finished: the machine has {_summary(best, words)}.{choice}",
        words=words,
        pwm=step.pwm,
        states=step.states,
        evidence=step.evidence,
        attempts=attempts,
        training=on_training_positives(words, best.machine),
        held_out=held_out,
        notes=notes,
    )


def _outcome(attempts: tuple[Attempt, ...], words: Words) -> str:
    latest = attempts[-1]
    if len(attempts) == 1:
        gaps = "the gap edges and " * words.has_gaps
        return f"Without {gaps}what only negatives use, the machine has {_summary(latest, words)}."
    return (
        f"Restart {len(attempts)}, with {plural(len(latest.sample), 'negative')} in its tree, gives "
        f"{_summary(latest, words)}.{' It is the best so far.' * (latest is best_of(attempts))}"
    )


def _summary(attempt: Attempt, words: Words) -> str:
    return (
        f"{plural(len(attempt.machine), 'state')} and {plural(attempt.machine.n_paths, 'accepting path')}, and accepts "
        f"every positive and {attempt.mistakes or 'none'} of the {plural(len(words.negatives), 'negative')}"
    )
