"""Machine against PWM on pools of reads, with the default settings and over further seeds.

Run as `python -m tests.benchmarks.edsm_accuracy FOLDER [--seeds N] [--set NAME=VALUE]...`, with one pool a file.
"""

import argparse
from pathlib import Path

import numpy as np

from motiflab.formats import read_sequences
from motiflab.fsm.settings import FsmSettings
from motiflab.machines import learn_fsm


def figures(learned):
    training, held_out = learned.training, learned.held_out
    return {
        "states": len(learned.machine),
        "positives accepted": training.positives - training.machine_missed,
        "singletons set aside": training.negatives,
        "false positives, machine": training.machine_false,
        "false positives, PWM": training.pwm_false,
        "cross-validated recall, machine (%)": 100 - 100 * held_out.machine_missed / held_out.positives,
        "cross-validated recall, PWM (%)": 100 - 100 * held_out.pwm_missed / held_out.positives,
        "cross-validated false positives, machine": held_out.machine_false,
        "cross-validated false positives, PWM": held_out.pwm_false,
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("--set", action="append", default=[])
    arguments = parser.parse_args()
    options = dict(assignment.split("=") for assignment in arguments.set)
    for path in sorted(arguments.folder.iterdir()):
        reads, seeds = read_sequences(path), [FsmSettings().seed, *range(1000, 1000 + arguments.seeds)]
        runs = [learn_fsm(reads, seed=seed, **options) for seed in seeds]
        rows = [figures(run) for run in runs]
        print(f"\n{path.name}: {runs[0].words.origin}\n{'':42}default   mean of {arguments.seeds} seeds (range)")
        for name, default in rows[0].items():
            others = [row[name] for row in rows[1:]]
            print(f"{name:42}{default:7.0f}   {np.mean(others):.1f} ({min(others):.0f} to {max(others):.0f})")
        halved = sum(2 * run.training.machine_false <= run.training.pwm_false for run in runs[1:])
        winners = [run.held_out.winner for run in runs]
        print(f"At most half of the PWM's false positives: {halved} of {arguments.seeds} seeds")
        print(
            f"Held-out winner: {winners[0]};", {name: winners[1:].count(name) for name in ("machine", "PWM", "neither")}
        )


if __name__ == "__main__":
    main()
