import io
import itertools
import json
import re
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pymemesuite.common import Array, Background, MotifFile, Sequence
from pymemesuite.fimo import FIMO

from motiflab.analysis.scan import ScanSettings, scan, score_tail
from motiflab.analysis.scan_exports import SCAN_EXPORTS
from motiflab.formats import EXPORTS, motif_from_iupac, parse_sequences
from motiflab.model import DNA, PROTEIN, RNA, Finding, InputError, Motif, Result, SequenceSet, limits


def random_sequences(rng, number, length, alphabet=DNA, shares=None):
    rows = rng.choice(list(alphabet.letters), (number, length), p=shares)
    return SequenceSet.of(map("".join, rows), alphabet)


def random_motif(rng, width, alphabet=DNA):
    even = np.full(alphabet.size, 1 / alphabet.size)
    return Motif(alphabet, 0.98 * rng.dirichlet([0.4] * alphabet.size, width) + 0.02 * even, even)


def places(hits):
    return {(site.sequence, site.start, site.strand) for site in hits.sites}


def test_the_score_distribution_equals_a_count_over_all_words():
    rng = np.random.default_rng(0)
    steps, background = rng.integers(0, 30, (5, 4)), rng.dirichlet([5] * 4)
    words = np.array(list(itertools.product(range(4), repeat=5)))
    scores, chances = steps[np.arange(5), words].sum(axis=1), background[words].prod(axis=1)
    assert score_tail(steps, background) == pytest.approx([chances[scores >= s].sum() for s in range(scores.max() + 1)])


@pytest.mark.parametrize(("alphabet", "width"), [(DNA, 8), (DNA, 13), (DNA, 22), (PROTEIN, 7)])
def test_hits_and_p_values_agree_with_fimo(alphabet, width):
    rng = np.random.default_rng(width)
    sequences, motif = random_sequences(rng, 150, 500, alphabet), random_motif(rng, width, alphabet)
    text = EXPORTS["meme"].write(Result(sequences, (Finding(motif, (), alphabet is DNA),)))
    background = np.array([0.3, 0.2, 0.2, 0.3]) if alphabet is DNA else motif.background
    with MotifFile(io.BytesIO(text.encode()), pseudocount=0) as file:
        theirs = file.read()
    pattern = FIMO(both_strands=alphabet is DNA, threshold=1e-3).score_motif(
        theirs,
        [  # pymemesuite skips each sequence's last window, so it gets one more letter
            Sequence(text + alphabet.wildcard, name.encode())
            for name, text in zip(sequences.names, sequences.texts, strict=True)
        ],
        Background(theirs.alphabet, Array(background.tolist())),
    )
    fimo = {
        (hit.source.accession.decode(), min(hit.start, hit.stop) - 1, hit.strand.replace(".", "+")): hit
        for hit in pattern.matched_elements
    }
    unsmoothed = replace(motif, background=background, n_sites=1e9)
    (hits,) = scan(unsmoothed, sequences, ScanSettings(threshold=1.2e-3, background="motif")).hits
    assert len(fimo) > 50 and set(fimo) <= places(hits)
    for site, p_value in zip(hits.sites, hits.p_values, strict=True):
        if hit := fimo.get((site.sequence, site.start, site.strand)):  # FIMO rounds its weights more coarsely
            assert p_value == pytest.approx(hit.pvalue, rel=0.15)
            assert site.score == pytest.approx(hit.score, abs=0.3)
        else:
            assert p_value > 0.85e-3


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.text("ACGTRYWN", min_size=1, max_size=7), st.lists(st.text("AACGTTTN", max_size=40), min_size=1, max_size=4))
def test_a_word_finds_what_a_regular_expression_finds(word, texts):
    sequences = SequenceSet.of(texts)
    groups = {"R": "[AG]", "Y": "[CT]", "W": "[AT]", "N": "[ACGT]"}
    expected = {
        (name, found.start(), strand)
        for strand, spelled in (("+", word), ("-", DNA.reverse_complement(word)))
        for name, text in zip(sequences.names, texts, strict=True)
        for found in re.finditer(f"(?={''.join(groups.get(code, code) for code in spelled)})", text)
    }
    assert places(scan(motif_from_iupac(word, DNA), sequences).hits[0]) == expected


def test_as_many_hits_are_expected_as_random_sequences_give():
    rng = np.random.default_rng(1)
    sequences = random_sequences(rng, 4000, 50, shares=[0.35, 0.15, 0.15, 0.35])
    (hits,) = scan(random_motif(rng, 12), sequences, ScanSettings(threshold=0.01)).hits
    assert hits.expected == pytest.approx(2 * 4000 * 39 * 0.01, rel=0.01)
    assert hits.found == pytest.approx(hits.expected, rel=0.08)


def test_only_the_best_hits_are_kept_but_all_are_counted(monkeypatch):
    rng = np.random.default_rng(2)
    motif, sequences, loose = random_motif(rng, 10), random_sequences(rng, 2, 100_000), ScanSettings(threshold=0.01)
    (everything,) = scan(motif, sequences, loose).hits
    monkeypatch.setattr(limits, "MAX_HITS", 50)
    result = scan(motif, sequences, loose)
    assert result.hits[0].found == len(everything.sites) > 3000
    assert sorted(result.hits[0].p_values) == sorted(everything.p_values)[:50]
    assert "best 50" in result.notes[-1]


def test_a_short_motif_is_found_on_the_reverse_strand():
    result = scan(Motif.from_words(DNA, ["TTGAC"]), parse_sequences(">a\nAAGTCAAGG"), ScanSettings(background="even"))
    assert SCAN_EXPORTS["bed"].write(result).split()[:3] == ["a", "2", "7"]
    assert SCAN_EXPORTS["tsv"].write(result).splitlines()[1].split()[:6] == ["motif_1", "a", "3", "7", "-", "TTGAC"]
    assert "1 hit with p ≤ 0.00098" in SCAN_EXPORTS["text"].write(result)
    (motif,) = json.loads(SCAN_EXPORTS["json"].write(result))["motifs"]
    assert motif["sites"][0]["p_value"] == pytest.approx(4**-5)
    assert motif["expected"] == pytest.approx(10 * 4**-5)


def test_a_threshold_out_of_reach_is_explained():
    result = scan(motif_from_iupac("TTGAC", DNA), parse_sequences("TTGACA"), ScanSettings(threshold=1e-6))
    assert result.hits[0].found == 0 and "Even a perfect match" in result.notes[-1]


def test_alphabets_must_fit():
    (hits,) = scan(motif_from_iupac("TTGAC", DNA), SequenceSet.of(["UUGACGUCAA"], RNA)).hits
    assert [site[1:5] for site in hits.sites] == [(0, 5, "+", "UUGAC")]
    assert scan(motif_from_iupac("GXW", DNA), SequenceSet.of(["LGTWGAA"], PROTEIN)).hits[0].found == 1
    with pytest.raises(InputError, match="is DNA, but the sequences are protein"):
        scan(Motif.from_words(DNA, ["TTGAC"]), SequenceSet.of(["MKTAYIAK"], PROTEIN))
