"""Any input gives a sound result or our own error, and input past a limit is refused in little memory."""

import contextlib
import gzip
import os
import re
import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from motiflab.formats import parse_bed, parse_motifs, parse_sequences, parse_word_counts, read_sequences, write_fasta
from motiflab.model import DNA, PROTEIN, RNA, InputError, SequenceSet, limits

bounded = settings(max_examples=int(os.environ.get("FUZZ_EXAMPLES", 250)), derandomize=True, deadline=None)

PIECES = [
    *">@+;#,\t\"'|-*.:[]= \xa0\r\0\ufeff…ßﬁ²٣\ud800", *["\n"] * 8, "\n>", "\n\n", "\n+\n", "//", "5'", "3’",
    "1", "12", "0.25", "1e999", "nan", "a\t1\t4", "A", "C", "G", "T",
    "TTGACAGG", "acgu", "N", "MKTAYIAKQR", "name", "sequence", "count", "Thanks", "the cat",
    "LOCUS       x 8 bp DNA\n", "ORIGIN\n", "CLUSTAL\n", "# STOCKHOLM 1.0\n", "#NEXUS\n", "ID   x 8 BP.\n", " 2 8\n",
    "MOTIF m\n", "letter-probability matrix: w= 1", "ALPHABET= ", "P0  A C G T\n", "01 1 2 3 4\n", "A [ 1 2 ]\n",
]  # fmt: skip
SAMPLES = [
    ">a one\nTTGACAGG\nacgt\n>b\nCCTTGACA\n",
    "@a\nTTGACAGG\n+\nIIIIIIII\n",
    "name,sequence,count\na,TTGACAGG,3\nb,CCTTGACA,1\n",
    "Background letter frequencies\nA 0.3 C 0.2 G 0.2 T 0.3\nMOTIF m\nletter-probability matrix:\n1 0 0 0\n",
    ">m\nA [ 1 2 ]\nC [ 1 2 ]\nG [ 1 2 ]\nT [ 1 2 ]\n",
    "ID  m\nP0  A C G T\n01  1 2 3 4 N\n//\n",
    "a\t1\t4\tm\t0\t-\n",
]
jumbles = st.lists(st.sampled_from(PIECES), max_size=25).map("".join)


@st.composite
def damaged_samples(draw):
    text = draw(st.sampled_from(SAMPLES))
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.integers(0, len(text)))
        text = text[:start] + draw(st.sampled_from(["", *PIECES])) + text[start + draw(st.integers(0, 9)) :]
    return text


anything = jumbles | damaged_samples() | st.binary(max_size=60) | st.binary(max_size=30).map(b"\x1f\x8b\x08".__add__)


@contextlib.contextmanager
def our_error_allowed():
    try:
        yield
    except InputError as error:
        assert len(str(error).splitlines()) == 1 and len(str(error)) < 600


def assert_sound(sequences):
    assert len(set(sequences.names)) == len(sequences.texts) > 0
    assert all(re.fullmatch(r"\S+", name) for name in sequences.names)
    assert set("".join(sequences.texts)) <= set(sequences.alphabet.letters + sequences.alphabet.ambiguous)
    assert sequences.letter_counts.sum() > 0


@bounded
@given(anything, st.sampled_from([None, "dna", "rna", "protein"]), st.booleans(), st.booleans())
def test_any_input_gives_sequences_or_our_error(content, alphabet, joined, mask):
    with our_error_allowed():
        assert_sound(parse_sequences(content, alphabet=alphabet, joined=joined, mask_lowercase=mask))
    with our_error_allowed():
        sequences, counts = parse_word_counts(content)
        assert_sound(sequences)
        assert counts is None or (len(counts) == len(sequences) and counts.min() >= 0)


@bounded
@given(anything)
def test_any_input_gives_motifs_and_sites_or_our_error(content):
    with our_error_allowed():
        for motif in parse_motifs(content):
            assert motif.matrix.min() >= 0 and np.allclose(motif.matrix.sum(axis=1), 1)
            assert motif.background.min() > 0 and motif.n_sites > 0
    with our_error_allowed():
        for site in parse_bed(content, SequenceSet(DNA, ("a",), ("TTGACAGG",))):
            assert len(site.letters) == site.end - site.start > 0


@bounded
@given(st.data(), st.sampled_from([DNA, RNA, PROTEIN]))
def test_our_fasta_reads_back_unchanged(data, alphabet):
    name = st.text("abAC19_|.<>=+\"'[]()!é", min_size=1, max_size=12).filter(lambda name: name[0] != ">")
    names = data.draw(st.lists(name, min_size=1, max_size=4, unique=True))
    texts = [data.draw(st.text(alphabet.letters, min_size=1, max_size=130)) for _ in names]
    read = parse_sequences(write_fasta(SequenceSet(alphabet, tuple(names), tuple(texts))), alphabet=alphabet.name)
    assert (list(read.names), list(read.texts), read.notes) == (names, texts, ())


@bounded
@given(
    st.lists(st.text("ACGT", min_size=6, max_size=70), min_size=1, max_size=5),
    st.sampled_from(["{1}", "g{0}\t{1}", "g{0},{1},x", "{1};g{0}", "gene{0} {1}", '"g {0}","{1}"', "g{0}\n{1}"]),
    st.sampled_from(["", "Promoters of interest\n\n"]),
    st.sampled_from([str.upper, str.lower]),
)
def test_no_layout_loses_or_changes_a_letter(texts, layout, title, case):
    text = title + "\n".join(layout.format(i, case(text)) for i, text in enumerate(texts))
    assert list(parse_sequences(text).texts) == texts


def test_the_limits_lie_above_what_people_bring():
    limits.check_searchable(SequenceSet.of(["A" * 100] * 50_000))
    with pytest.raises(InputError, match="at most 5,000,000 letters"):
        limits.check_searchable(SequenceSet.of(["A" * 100] * 50_001))
    assert limits.MAX_SEQUENCES >= 2_000_000 and limits.MAX_LETTERS >= 40 * 2_000_000


@pytest.mark.parametrize(
    ("block", "unit"),
    [(b"ACGT" * 15 + b"\n", "letters"), (b"\n", "lines"), (b">a\nA\n", "sequences"), (b"? ", "bytes")],
)
def test_a_gzip_that_expands_past_a_limit_is_refused_in_little_memory(tmp_path, block, unit):
    megabytes = 501 if unit == "bytes" else 110
    (tmp_path / "big.gz").write_bytes(gzip.compress(block * (1_000_000 // len(block))) * megabytes)
    parse_sequences(b"ACGT")  # so that imports are not measured
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match=f"limit of .* {unit}"):
            read_sequences(tmp_path / "big.gz")
        assert tracemalloc.get_traced_memory()[1] < 20_000_000
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("record", [">a\nACGT\n", "ACGT\n", "@a\nACGT\n+\nIIII\n", "a,ACGT\n"])
def test_each_format_obeys_the_limits(monkeypatch, record):
    monkeypatch.setattr(limits, "MAX_SEQUENCES", 5)
    assert len(parse_sequences(record * 5)) == 5
    with pytest.raises(InputError, match="5 sequences"):
        parse_sequences(record * 6)
    monkeypatch.setattr(limits, "MAX_LETTERS", 19)
    with pytest.raises(InputError, match="19 letters"):
        parse_sequences(record * 5)
