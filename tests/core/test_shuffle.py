from collections import Counter
from itertools import pairwise

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from motiflab.core.shuffle import shuffled
from motiflab.model import PROTEIN, SequenceSet


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.text("ACGT", max_size=80).map(lambda text: text * 3), min_size=1, max_size=4))
def test_each_stretch_keeps_its_letters_and_a_long_one_its_pairs(stretches):
    sequences = SequenceSet.of(["N".join(stretches), stretches[0]])
    mixed = shuffled(sequences, np.random.default_rng(0))
    assert mixed.names == sequences.names
    for before, after in zip([*stretches, stretches[0]], "N".join(mixed.texts).split("N"), strict=True):
        assert Counter(before) == Counter(after)
        if len(before) >= 30:
            assert Counter(pairwise(before)) == Counter(pairwise(after))


def test_a_planted_word_is_broken_up_and_the_seed_fixes_how():
    rng = np.random.default_rng(1)
    sequences = SequenceSet.of("".join(rng.choice(list("ACGT"), 60)) + "TTGACGTCATGC" for _ in range(20))
    first, again, other = (shuffled(sequences, np.random.default_rng(seed)).texts for seed in (1, 1, 2))
    assert first == again != other
    assert not any("TTGACGTCATGC" in text for text in first)


def test_composition_stays_in_its_part_of_a_long_sequence():
    (text,) = shuffled(SequenceSet.of(["AATAT" * 200 + "GGCGC" * 200]), np.random.default_rng(0)).texts
    assert set(text[:1000]) == set("AT")


def test_every_order_of_a_protein_is_equally_likely():
    orders = Counter(shuffled(SequenceSet.of(["MKW"] * 6000, PROTEIN), np.random.default_rng(0)).texts)
    assert len(orders) == 6
    assert all(900 < count < 1100 for count in orders.values())
