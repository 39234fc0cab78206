"""Run any motif finder to its end, and have the common verdict passed on what it found."""

import shlex
from collections.abc import Iterable, Iterator
from typing import Any

from motiflab.formats import parse_sequences
from motiflab.methods import METHODS, Method, method_named
from motiflab.model import FinderSettings, Guess, InputError, Result, SequenceSet, last
from motiflab.model.limits import check_searchable


def find_motifs(
    sequences: SequenceSet | str | Iterable[str],
    method: str = "auto",
    *,
    control: SequenceSet | str | Iterable[str] | None = None,
    **settings: object,
) -> Result:
    """Find motifs, best first, each with its sites and a verdict.

    `sequences` and `control` are what `read_sequences` returns, text as it would be pasted, or a list of sequences.
    The other keywords are the method's settings; `width` may also be a range such as `(6, 20)`.
    """
    finder = method_named(method)
    chosen = finder.settings(**settings)
    data, against = _as_set(sequences), None if control is None else _as_set(control)
    return conclude(data, chosen, last(steps(finder, data, chosen, against)), against)


def _as_set(sequences: SequenceSet | str | Iterable[str]) -> SequenceSet:
    if isinstance(sequences, SequenceSet):
        return sequences
    return parse_sequences(sequences if isinstance(sequences, str) else "\n".join(sequences))


def steps(
    method: Method, sequences: SequenceSet, settings: FinderSettings, control: SequenceSet | None = None
) -> Iterator[Any]:
    """The method's snapshots and its `Progress`.

    Only the quick check searches with the control. The other methods meet it in the verdict.
    """
    check_searchable(sequences)
    if control is not None:
        check_searchable(control)
        if control.alphabet != sequences.alphabet:
            raise InputError(
                f"The control is {control.alphabet.label}, but the sequences are {sequences.alphabet.label}."
            )
    if method is METHODS["auto"]:
        yield from method.module.run(sequences, settings, control)
    else:
        yield from method.run(sequences, settings)


def conclude(
    sequences: SequenceSet, settings: FinderSettings, guess: Guess, control: SequenceSet | None = None
) -> Result:
    """A snapshot as a result. The motifs of a finished run get their verdicts here, if they have none yet."""
    findings = guess.findings
    if guess.done and any(finding.verdict is None for finding in findings):
        findings = METHODS["auto"].module.judge(sequences, findings, settings.seed, control)
    return Result(sequences, findings, sequences.notes + guess.notes)


def command_for(method: Method, settings: FinderSettings, file: str, control: str | None = None) -> str:
    """The command line that repeats a run."""
    words = ["motiflab", "find", file, "--method", method.name, "--seed", str(settings.seed)]
    words += ["--control", control] if control else []
    for name, value in settings.changed().items():
        if name != "seed" and name not in method.fixed:
            words += ["--set", f"{name}={value}"]
    return shlex.join(words)
