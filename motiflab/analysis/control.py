"""Is a motif commoner in the sequences than in the control?"""

from dataclasses import replace

import numpy as np

from motiflab.analysis.verdict import LEVEL, SMALLEST_P, p_text
from motiflab.core.windows import window_scores
from motiflab.model import Floats, SequenceSet, Verdict


def against_control(
    verdict: Verdict, weights: Floats, sites: float, sequences: SequenceSet, control: SequenceSet, both_strands: bool
) -> Verdict:
    """Hold a significant motif to a second test. Its p-value becomes the larger of the two.

    A match is a window that scores as well as the best `sites` of the sequences. If the motif were as common in the
    control, the matches would fall in the two sets in proportion to their windows: a binomial test.
    """
    from scipy.special import bdtrc

    if not verdict.significant or verdict.p_value is None:
        return verdict
    own, other = (_scores(some, weights, both_strands) for some in (sequences, control))
    rank = min(max(round(0.8 * sites), 1), len(own))
    threshold = np.partition(own, -rank)[-rank] - 1e-9
    here, there = int((own >= threshold).sum()), int((other >= threshold).sum())
    enriched = float(bdtrc(here - 1, here + there, len(own) / (len(own) + len(other))))
    p_value = max(verdict.p_value, enriched, SMALLEST_P)
    counts = f"{here:,} good matches in {len(own):,} places, against {there:,} in the control's {len(other):,}"
    if p_value <= LEVEL:
        sentence = (
            f"Significant ({p_text(p_value)}): better than shuffled sequences offer, and enriched, with {counts}."
        )
    else:
        sentence = (
            f"Not significant ({p_text(p_value)}): better than shuffled sequences offer, but not clearly commoner "
            f"than in the control, with {counts}."
        )
    return replace(verdict, p_value=p_value, significant=p_value <= LEVEL, sentence=sentence)


def _scores(sequences: SequenceSet, weights: Floats, both_strands: bool) -> Floats:
    scores = window_scores(sequences.codes, weights, both_strands).max(axis=0)
    return scores[scores > -np.inf]
