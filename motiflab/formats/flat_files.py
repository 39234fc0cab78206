"""The strict formats, which Biopython reads: FASTQ, GenBank, EMBL, UniProt and some alignments."""

import io
import re
import warnings
from functools import partial
from itertools import islice
from typing import IO, cast

from motiflab.formats.records import Records, note_left_out
from motiflab.formats.source import lines_of, quote
from motiflab.model import InputError, limits, name_some

_FASTQ = re.compile(r"\s*+(@).*+\n(?:[^>+\n].*+\n|\n)*+\+")
_FIRST_LINES = {
    "genbank": ("GenBank", r"LOCUS  +\S"),
    "swiss": ("UniProt", r"ID   .*\d AA\.$"),
    "embl": ("EMBL", r"ID   .*\d BP\.$"),
    "stockholm": ("Stockholm", r"# STOCKHOLM 1"),
    "msf": ("MSF", r"!![AN]A_MULTIPLE_ALIGNMENT|PileUp$"),
    "nexus": ("NEXUS", r"#NEXUS"),
    "phylip-relaxed": ("PHYLIP", r"\A\s*+\d+ +\d+ *\n\S+ +[A-Za-z-]{5}"),
    "pir": ("PIR", r">(?:P1|F1|D1|DL|DC|RL|RC);\S+\n.*\n[^>]*\*"),
}
_LOOKED_AT = 20_000


class _Handle(io.TextIOBase):
    """A text as a file. `io.StringIO` would copy it, at four bytes a character."""

    def __init__(self, text: str, start: int) -> None:
        self.lines = lines_of(text, start)
        self.readline = partial(next, self.lines, "")  # type: ignore[method-assign]

    def __iter__(self):  # type: ignore[no-untyped-def]
        return self.lines

    def read(self, size: int | None = -1) -> str:
        return "" if size == 0 else "".join(self.lines)


def read_flat_file(text: str) -> Records | None:
    """The records, or None if the text is in none of these formats."""
    if fastq := _FASTQ.match(text):
        return _read_fastq(text, fastq.start(1))
    for name, (label, first_line) in _FIRST_LINES.items():
        if found := re.search(f"^(?:{first_line})", text[:_LOOKED_AT], re.MULTILINE):
            records = _read_annotated(text[found.start() :], name, label)
            records.notes += note_left_out(text[: found.start()].split("\n"), "before the first record")
            return records
    return None


def _read_fastq(text: str, start: int) -> Records:
    from Bio.SeqIO.QualityIO import FastqGeneralIterator

    records = Records([], [], ["The FASTQ quality scores were not used."])
    try:
        reads = FastqGeneralIterator(cast(IO[str], _Handle(text, start)))
        for title, letters, _ in islice(reads, limits.MAX_SEQUENCES + 1):
            records.titles.append(title.partition(" ")[0])
            records.bodies.append(letters)
    except ValueError as error:
        raise InputError(
            f"FASTQ record {len(records.titles) + 1:,} is cut off or damaged: {quote(str(error), 120)}. "
            "Remove it, or download the file again."
        ) from None
    return records


def _read_annotated(text: str, name: str, label: str) -> Records:
    from Bio import BiopythonWarning, SeqIO

    warnings.filterwarnings("ignore", category=BiopythonWarning)  # they would quote the input in the server's log
    records, without_letters = Records([], []), []
    try:
        for record in SeqIO.parse(io.StringIO(text), name):
            if record.seq.defined and len(record.seq):
                records.titles.append(record.id)
                records.bodies.append(str(record.seq))
            else:
                without_letters.append(record.id)
    except Exception as error:  # on damaged text, Biopython's parsers raise errors of many kinds
        number = len(records.titles) + len(without_letters) + 1
        raise InputError(
            f"{label} record {number:,} is cut off or damaged: {quote(str(error), 120)}. Download it as FASTA."
        ) from None
    if not records.titles:
        raise InputError(
            f"The {label} record {name_some(without_letters)} holds no sequence letters, only notes or a CONTIG list "
            "of other records. Download it as FASTA."
        )
    if name in ("genbank", "embl", "swiss"):
        if text.count("\n//") < len(records.titles) + len(without_letters):
            raise InputError(
                f"The {label} record {quote(records.titles[-1])} is cut off: its closing // is missing. Copy all of it."
            )
        records.notes.append(f"The {label} annotations were not used.")
    if without_letters:
        records.notes.append(f"Left out, since they hold no sequence letters: {name_some(without_letters)}.")
    return records
