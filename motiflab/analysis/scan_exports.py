"""Writing the hits of a scan."""

import json
from collections.abc import Iterator

from motiflab.analysis.scan import Hits, Scan
from motiflab.formats.bed import bed_lines
from motiflab.formats.exports import (
    SITE_HEADINGS,
    Export,
    input_record,
    paragraph,
    site_record,
    site_row,
    spreadsheet,
    text_heading,
    text_table,
)
from motiflab.model import Site

HIT_HEADINGS = (*SITE_HEADINGS, "p-value")
_HITS_SHOWN = 50


def _with_p_values(hits: Hits) -> Iterator[tuple[Site, float]]:
    return zip(hits.sites, hits.p_values, strict=True)


def hit_rows(hits: Hits) -> list[tuple[object, ...]]:
    """The cells under `HIT_HEADINGS`, best hit first."""
    ranked = sorted(_with_p_values(hits), key=lambda hit: hit[1])
    return [(*site_row(site), float(f"{p_value:.3g}")) for site, p_value in ranked]


def _write_text(scan: Scan, source: str) -> str:
    lines = text_heading(scan.sequences, source, scan.notes)
    for hits in scan.hits:
        lines += ["", f"Motif {hits.motif.name}: {hits.motif.consensus}", paragraph(hits.sentence)]
        if rows := [list(map(str, row)) for row in hit_rows(hits)[:_HITS_SHOWN]]:
            lines += [
                "",
                *text_table([["sequence", "start", "end", "strand", "letters", "bits", "p"], *rows], "<>>^<><"),
            ]
        if len(hits.sites) > _HITS_SHOWN:
            lines.append(f"  and {len(hits.sites) - _HITS_SHOWN:,} more; the tsv, bed and json formats list them.")
    return "\n".join([*lines, "", "Positions count from 1, with the end included."]) + "\n"


def _write_json(scan: Scan, source: str) -> str:
    motifs = [
        {
            "name": hits.motif.name,
            "consensus": hits.motif.consensus,
            "width": hits.motif.width,
            "both_strands": scan.both_strands,
            "threshold": hits.threshold,
            "found": hits.found,
            "expected": hits.expected,
            "sites": [site_record(site) | {"p_value": p_value} for site, p_value in _with_p_values(hits)],
        }
        for hits in scan.hits
    ]
    return json.dumps(input_record(scan.sequences, source, scan.notes) | {"motifs": motifs}) + "\n"


def _write_bed(scan: Scan, source: str) -> str:
    return "".join(bed_lines(hits.sites, hits.motif.name) for hits in scan.hits)


def _write_tsv(scan: Scan, source: str) -> str:
    rows = [(hits.motif.name, *row) for hits in scan.hits for row in hit_rows(hits)]
    return spreadsheet([("motif", *HIT_HEADINGS), *rows])


SCAN_EXPORTS: dict[str, Export[Scan]] = {
    "text": Export("Text", "txt", "text/plain", _write_text),
    "json": Export("JSON", "json", "application/json", _write_json),
    "bed": Export("BED", "bed", "text/plain", _write_bed),
    "tsv": Export("TSV", "tsv", "text/tab-separated-values", _write_tsv),
}
