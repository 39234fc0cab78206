"""One set of sequences under examination: find its next motif, or judge one that was found elsewhere."""

import math
from copy import copy
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from motiflab.analysis.control import against_control
from motiflab.analysis.material import LONGEST_MOTIF, Material, covered, without
from motiflab.analysis.repeats import Mask, are_copies, is_long_and_rare, is_periodic, tandem_periods
from motiflab.analysis.tournament import Work, best_candidate
from motiflab.analysis.verdict import Chance, too_little
from motiflab.core.polish import Candidate, Polisher, agreements
from motiflab.model import Finding, Floats, InputError, Motif, SequenceSet, Verdict

_DECISIVE = 25.0
"""Evidence in a sample, in nats, that is so far beyond chance that no larger sample is needed."""
_MOST_PASSED_OVER = 6
_ECHO = 0.7
"""The cosine with an earlier motif above which a candidate is that motif again."""
_DOUBTFUL = 0.15
"""The least probability of a site that is hidden with its motif."""
_SAME_MOTIF = 0.6
"""The share of its sites that a motif must keep, when it is polished, to count as the same motif."""
_AROUND_COPIES = 40
_SMOOTHING = 1e-3
"""Added to the probabilities of a matrix from elsewhere, which may hold zeros."""
LOW_COMPLEXITY = "its sites are runs of one short unit"
COPIES = "its sites lie in near-copies of one longer stretch"


class Lead(NamedTuple):
    """A candidate with the sample of the pool in which its evidence was measured."""

    candidate: Candidate
    polisher: Polisher


class Inquiry:
    """Holds what has been hidden so far, and the shuffled copies, which serve for every motif."""

    def __init__(
        self,
        sequences: SequenceSet,
        control: SequenceSet | None,
        both_strands: bool,
        widths: tuple[int, int],
        most_letters: int,
        seed: int,
    ) -> None:
        self.sequences, self.both_strands, self.widths = sequences, both_strands, widths
        self.rng = np.random.default_rng(seed)
        self.material = Material(sequences, widths[1], most_letters, self.rng)
        self.control = control and Material(control, widths[1], most_letters, self.rng).visible()
        self.notes = list(self.material.notes)
        self._found: list[Floats] = []
        self._passed_over = 0
        self._chances: dict[int, Chance] = {}

    @cached_property
    def taken(self) -> Mask:
        """The flat positions of the sequences as given that lie in a tandem repeat or in a reported site."""
        if self.material.pool is self.sequences:
            return self.material.tandem.copy()
        return tandem_periods(self.sequences) > 0

    def polisher(self, sequences: SequenceSet) -> Polisher:
        return Polisher(sequences, self.both_strands, self.widths)

    def next_motif(self) -> Work[Lead | None]:
        """The best candidate that is neither a repeat nor an earlier motif again."""
        while self._passed_over <= _MOST_PASSED_OVER and (lead := (yield from self._search())):
            repeat = self._repeat(lead)
            again = any(_cosine(lead.candidate.matrix, earlier, self.both_strands) > _ECHO for earlier in self._found)
            if self._found and lead.candidate.evidence < 0 and (repeat or again or len(self.material.samples) > 1):
                break  # too weak to hide a further motif, or to be worth shuffling a large set for
            if not (repeat or again):
                return lead
            if repeat and not again:
                self.notes.append(f"{self._consensus(lead)} was set aside as a repeat: {repeat}.")
            self._passed_over += 1
            self._cover(self.in_pool(lead), _AROUND_COPIES if repeat == COPIES else 0)
        return None

    def best_repeat(self) -> Work[Finding]:
        """The best candidate with nothing hidden, for sequences that hold nothing but repeats."""
        self.material.hidden[:] = False
        lead = yield from self._search()
        if lead is None:
            raise InputError(
                f"Too few sequences have {self.widths[0]} unambiguous letters in a row. Choose a smaller width."
            )
        return (yield from self.report(lead, repeat_verdict(self._repeat(lead) or LOW_COMPLEXITY)))

    def _search(self) -> Work[Lead | None]:
        """The best candidate in what is not hidden, from the smallest sample that settles it."""
        lead = None
        for count in self.material.samples:
            polisher = self.polisher(self.material.visible(count))
            if candidate := (yield from best_candidate(polisher)):
                lead = Lead(candidate, polisher)
                if candidate.evidence > _DECISIVE:
                    break
        return lead

    def _best_evidence(self, sequences: SequenceSet) -> Work[float]:
        candidate = yield from best_candidate(self.polisher(sequences))
        return candidate.evidence if candidate else 0.0

    def verdict(self, lead: Lead, level: float) -> Work[Verdict]:
        candidate, sample = lead.candidate, lead.polisher.sequences
        if no_verdict := too_little(sample):
            return no_verdict
        if len(sample) not in self._chances:
            self._chances[len(sample)] = Chance(sample, self._best_evidence, self.rng)
        verdict = yield from self._chances[len(sample)].verdict(candidate.evidence, level)
        if self.control is None:
            return verdict
        whole = self.material.visible()
        return against_control(verdict, _carried(lead, whole), whole, self.control, self.both_strands)

    def _repeat(self, lead: Lead) -> str | None:
        """Why a candidate is a repeat, if it is one."""
        if is_periodic(self._consensus(lead)):
            return LOW_COMPLEXITY
        unconfined = copy(lead.polisher)  # the flanks of a motif that was kept narrow are the rest of it
        unconfined.widths = (self.widths[0], max(self.widths[1], LONGEST_MOTIF))
        whole = unconfined.climb(lead.candidate, 4)
        positions, strands, _ = unconfined.sites(whole)
        pool, width = self.material.without_tandems, len(whole.matrix)
        copies = is_long_and_rare(pool, len(positions), width) or are_copies(pool, positions, strands, width)
        return COPIES if copies else None

    def _consensus(self, lead: Lead) -> str:
        return Motif(self.sequences.alphabet, lead.candidate.matrix, lead.polisher.frequencies).consensus

    def in_pool(self, lead: Lead) -> Lead:
        """A candidate from a sample, refined on the whole pool."""
        if len(lead.polisher.sequences) == len(self.material.pool):
            return lead
        polisher = self.polisher(self.material.visible())
        candidate = polisher.unmirrored(polisher.climb(_carried(lead, polisher.sequences), 2))
        return Lead(polisher.finish(candidate, 0), polisher)

    def hide(self, lead: Lead) -> None:
        """Keep a motif of the whole pool from being found again."""
        self._found.append(lead.candidate.matrix)
        self._cover(lead, 0)

    def _cover(self, lead: Lead, flank: int) -> None:
        """Hide a candidate's sites, the doubtful ones too."""
        sites = lead.polisher.sites(lead.candidate._replace(site_model="tcm"), _DOUBTFUL)
        self.material.hidden |= covered(self.material.pool, sites.positions, len(lead.candidate.matrix), flank)

    def report(self, lead: Lead, verdict: Verdict) -> Work[Finding]:
        """A candidate with its sites in the sequences as given. No two motifs share a letter, repeats apart."""
        open_to_sites = self.sequences if verdict.repeat else without(self.sequences, self.taken)
        yield
        polisher = Polisher(open_to_sites, self.both_strands, self.widths, lead.polisher.chain)
        candidate = _carried(lead, polisher.sequences)
        if self.material.cut:  # one site a piece is many a sequence
            candidate = candidate._replace(site_model="tcm")
        yield
        if self.material.pool is not self.sequences:  # duplicates change how common the sites are
            candidate = candidate._replace(sites=polisher.step(candidate, 0).sites)
        sites = polisher.sites(candidate)
        if not len(sites.positions):  # a candidate that is surely noise still shows where it came from
            sites = polisher.sites(candidate, _DOUBTFUL)
        if 2 * sites.strands.sum() > len(sites.strands):  # read the motif as most sequences do
            candidate = candidate._replace(matrix=candidate.matrix[::-1, ::-1].copy())
            sites = sites._replace(strands=1 - sites.strands)
        if not verdict.repeat:
            self.taken |= covered(self.sequences, sites.positions, len(candidate.matrix))
        yield
        return replace(polisher.finding(candidate, sites), verdict=verdict)

    def judge(self, finding: Finding, level: float) -> Work[Verdict]:
        """The verdict on a motif that was found by another method."""
        width, offsets, index = finding.motif.width, self.sequences.offsets, self.sequences.index
        starts = np.array([offsets[index[site.sequence]] + site.start for site in finding.sites], np.int64)
        if is_periodic(finding.motif.consensus) or (len(starts) and self.taken[starts + width // 2].mean() >= 0.5):
            return repeat_verdict(LOW_COMPLEXITY)
        matrix = (finding.motif.matrix + _SMOOTHING) / (1 + _SMOOTHING * self.sequences.alphabet.size)
        for count in self.material.samples:
            polisher = self.polisher(self.material.visible(count))
            sites = math.ceil(len(starts) * polisher.letters / self.sequences.total_length)
            lead = Lead(_at_its_best(polisher, polisher.from_matrix(matrix, sites or None)), polisher)
            if lead.candidate.evidence > _DECISIVE:
                break
        verdict = yield from self.verdict(lead, level)
        if verdict.significant:
            copies = self._repeat(lead) == COPIES
        else:
            strands = np.array([site.strand == "-" for site in finding.sites], np.int64)
            given = without(self.sequences, self.taken)
            copies = verdict.p_value is not None and are_copies(given, starts, strands, width)
        return repeat_verdict(COPIES) if copies else verdict


def _at_its_best(polisher: Polisher, candidate: Candidate) -> Candidate:
    """A candidate polished as the search's own are, unless it would give up its sites and become another motif."""
    plain = polisher.finish(candidate, 0)
    polished = polisher.finish(polisher.mirrored(polisher.climb(plain, 4)))
    reach = len(polished.matrix) // 2
    kept = covered(polisher.sequences, polished.centres, 1, reach)[plain.centres]
    return polished if polished.evidence > plain.evidence and kept.sum() > _SAME_MOTIF * len(kept) else plain


def _carried(lead: Lead, sequences: SequenceSet) -> Candidate:
    """A candidate for other sequences, with as many sites a letter."""
    growth = sequences.total_length / lead.polisher.sequences.total_length
    return lead.candidate._replace(sites=lead.candidate.sites * growth)


def _cosine(matrix: Floats, earlier: Floats, both_strands: bool) -> float:
    """How much of a matrix is a part of an earlier one, at the best offset: 1 if all of it is."""
    own, other = (((some - 1 / some.shape[1]) ** 2).sum(axis=1) for some in (matrix, earlier))
    overlapped = np.convolve(other, np.ones(len(own)))
    turns = (matrix, matrix[::-1, ::-1])[: 1 + both_strands]
    return max(float((agreements(earlier, turn) / np.sqrt(own.sum() * overlapped + 1e-9)).max()) for turn in turns)


def repeat_verdict(reason: str) -> Verdict:
    return Verdict(None, False, f"A repeat, so not counted as a significant motif: {reason}.", repeat=True)
