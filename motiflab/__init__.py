"""Motif discovery that you can watch.

>>> import motiflab
>>> result = motiflab.find_motifs(["CGTATATAGC", "TATATACCGG", "GGCCTATATA"], method="oops3", width=6)
>>> result[0].motif.consensus
'TATATA'
"""

from motiflab.formats import parse_sequences, read_sequences
from motiflab.machines import learn_fsm
from motiflab.model import Finding, InputError, Motif, Result, SequenceSet, Site, Verdict
from motiflab.search import find_motifs

__all__ = [
    "Finding",
    "InputError",
    "Motif",
    "Result",
    "SequenceSet",
    "Site",
    "Verdict",
    "find_motifs",
    "learn_fsm",
    "parse_sequences",
    "read_sequences",
]
