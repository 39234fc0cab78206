import math

from hypothesis import given, settings
from hypothesis import strategies as st

from motiflab.methods import METHODS
from motiflab.model import DNA, PROTEIN, InputError, SequenceSet, last

TEXTS = st.lists(
    st.text("AAACGTN", min_size=1, max_size=70) | st.just("AC" * 30) | st.just("A" * 60), min_size=1, max_size=6
)
SHARED = {
    "width": st.sampled_from(["4", "4-50", "9", "50"]),
    "topics": st.sampled_from([1, 20]),
    "strand": st.just("given"),
}
CTM_GA = {
    "fitness": st.just("raw"),
    "held_out": st.just(True),
    "mismatches": st.sampled_from([0, 0.6]),
    "counted_in": st.sampled_from(["own", "paper"]),
    "min_count": st.just(0),
    "mutation": st.just(1),
}
RUNS = st.tuples(
    st.just("ctm-ga"),
    st.fixed_dictionaries(
        {"population": st.just(5), "generations": st.just(2), "words": st.just(2), "solutions": st.just(1)},
        optional=SHARED | CTM_GA,
    ),
) | st.tuples(
    st.just("stat-ga"), st.fixed_dictionaries({"population": st.just(10), "generations": st.just(12)}, optional=SHARED)
)


@settings(derandomize=True, deadline=None, max_examples=80)
@given(TEXTS, st.sampled_from([DNA, PROTEIN]), RUNS)
def test_any_input_gives_a_sound_motif_or_a_message(texts, alphabet, run):
    method, sequences = METHODS[run[0]], SequenceSet.of(texts, alphabet)
    try:
        final = last(method.run(sequences, method.settings(**run[1])))
    except InputError:
        return
    assert final.done
    assert all(0 < summary.best < math.inf for summary in getattr(final, "history", ()))
    assert final.findings
    for finding in final.findings:
        assert abs(finding.motif.matrix.sum(axis=1) - 1).max() < 1e-6
        assert all(len(site.letters) == finding.motif.width for site in finding.sites)
