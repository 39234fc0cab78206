"""How many sites a motif is expected to have: the priors on the rates of ZOOPS and TCM, integrated out."""

import math

_WITH, _WITHOUT = 6.0, 2.5
"""Most motifs are in most sequences: a Beta prior on the share, as imagined sequences with and without a site."""
_ANY_SHARE = 0.1
"""The prior probability that the share is instead uniform, which keeps a rare motif within reach."""
_LOG_USUAL = math.log(1 - _ANY_SHARE) + math.lgamma(_WITH + _WITHOUT) - math.lgamma(_WITH) - math.lgamma(_WITHOUT)


def zoops_rate(sites: float, sequences: int) -> tuple[float, float]:
    """ln of the prior mean of rate ** sites * (1 - rate) ** (sequences - sites), and the rate's posterior mean."""
    sites = min(sites, sequences)
    usual = _LOG_USUAL + _log_beta(_WITH + sites, _WITHOUT + sequences - sites)
    odds = _ANY_SHARE * math.exp(_log_beta(1 + sites, 1 + sequences - sites) - usual)
    mean = (_WITH + sites) / (_WITH + _WITHOUT + sequences) + odds * (1 + sites) / (2 + sequences)
    return usual + math.log1p(odds), mean / (1 + odds)


def tcm_evidence(sites: float, sequences: int) -> float:
    """ln of the prior mean of rate ** sites * exp(-rate * sequences), for a rate in sites a sequence.

    The prior is a Gamma distribution of shape 2 that expects 1.5 sites a sequence and 4 more in all.
    """
    scale = (1.5 + 4 / sequences) / 2
    return math.lgamma(2 + sites) - 2 * math.log(scale) - (2 + sites) * math.log(1 / scale + sequences)


def _log_beta(a: float, b: float) -> float:
    return math.lgamma(a) + math.lgamma(b) - math.lgamma(a + b)
