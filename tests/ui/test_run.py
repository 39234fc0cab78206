import math
from dataclasses import dataclass

from motiflab.model import InputError, Progress
from motiflab.ui import pace
from motiflab.ui.run import HISTORY, Run


@dataclass
class Step:
    number: int
    done: bool


def counting(total):
    for number in range(total):
        yield Progress(0.5, "working")
        yield Step(number, number == total - 1)


def test_steps_are_computed_only_when_asked_for():
    run = Run(counting(10))
    run.seek(3)
    run.work(math.inf)
    assert (run.step.number, run.count, run.moving) == (3, 4, False)
    run.seek(1)
    run.work(math.inf)
    run.play()
    run.work(math.inf, steps=2)
    assert (run.step.number, run.count, run.playing) == (3, 4, True)


def test_a_spent_budget_hands_control_back_and_pause_holds():
    run = Run(counting(10))
    run.seek(9)
    for _ in range(5):
        run.work(0)
    assert (run.step.number, run.moving, run.progress.sentence) == (1, True, "working")
    run.pause()
    run.work(math.inf)
    assert (run.step.number, run.moving) == (1, False)


def test_playing_stops_at_the_end_and_history_is_bounded():
    run = Run(counting(HISTORY + 5))
    run.work(math.inf)
    run.play()
    run.work(math.inf, math.inf)
    assert (run.step.done, run.moving, len(run.history)) == (True, False, HISTORY)
    run.play()
    assert run.step.number == 5


def test_an_error_ends_the_run_and_keeps_its_steps():
    def failing():
        yield Step(0, False)
        raise InputError("too few words")

    run = Run(failing())
    run.seek(5)
    run.work(math.inf)
    assert (run.step.number, run.error, run.moving) == (0, "too few words", False)


def test_frames_get_rarer_in_a_crowd_and_recover():
    crowded = [pace.interval(player) for player in range(30)][-1]
    for player in range(30):
        pace.leave(player)
    assert crowded > 1 > 0.1 > pace.interval(0)
