"""The report's tab that applies a motif to sequences."""

from functools import partial

import streamlit as st

from motiflab.analysis.scan import Hits, Scan, ScanSettings, scan
from motiflab.analysis.scan_exports import HIT_HEADINGS, SCAN_EXPORTS, hit_rows
from motiflab.formats import motif_from_iupac, parse_motifs
from motiflab.model import Alphabet, InputError, Motif, SequenceSet
from motiflab.model.settings import Spec
from motiflab.plots.logo import logo_svg
from motiflab.plots.tracks import MOST_ROWS, site_map_svg
from motiflab.ui import widgets
from motiflab.ui.display import picture, plain, show_error, show_notes
from motiflab.ui.own_sequences import ask_for_sequences

_MOTIFS = {"found": "This motif", "word": "A word", "file": "A motif file"}
_TARGETS = {"current": "Current ones", "paste": "Paste others", "upload": "Upload others"}
_WORD = Spec("", "Word", "IUPAC codes such as R, Y, W and N stand for several letters, and so do groups such as [AG].")
_MOST_IN_TABLE = 5000


def show_scan(sequences: SequenceSet, motif: Motif, key: str) -> None:
    """`motif` was found in `sequences`. The user may put another in the place of either."""
    left, right = st.columns(2)
    with right:
        target = _choose_sequences(sequences, key)
    try:
        with left:
            chosen = _choose_motif(motif, (sequences if target is None else target).alphabet, key)
        settings = widgets.settings_form(ScanSettings, prefix=f"{key}_")
        if chosen is not None and target is not None:
            _show_hits(_scanned(chosen, target, settings, key), target is sequences, chosen is motif, key)
    except InputError as error:
        show_error(error)


def _choose_sequences(current: SequenceSet, key: str) -> SequenceSet | None:
    source = widgets.choice(f"{key}_in", "In the sequences", _TARGETS, in_link=False)
    if source == "current":
        return current
    kept = f"{key}.{source}.received"
    if received := ask_for_sequences(f"{key}.{source}", "Scan these", upload=source == "upload", height=120):
        st.session_state[kept] = received
    if (received := st.session_state.get(kept)) is None:
        return None
    st.caption(plain(f"{received.title}: {received.sequences.describe()}."))
    return received.sequences


def _choose_motif(found: Motif, alphabet: Alphabet, key: str) -> Motif | None:
    source = widgets.choice(f"{key}_with", "Look for", _MOTIFS, in_link=False)
    motif: Motif | None = found
    if source == "word":
        word = widgets.widget(f"{key}_word", _WORD, in_link=False, placeholder="TGASTCA" if alphabet.nucleic else "GxW")
        motif = motif_from_iupac(word, alphabet) if word else None
    elif source == "file":
        motif = _uploaded_motif(key)
    if motif is not None:
        picture(logo_svg(motif, height=120), f"{key}-logo")
    return motif


def _uploaded_motif(key: str) -> Motif | None:
    """The uploader forgets its file when the tab is left, so the motifs are kept here."""
    kept = f"{key}.motifs"
    file = st.file_uploader("MEME, JASPAR or TRANSFAC", key=f"{key}.motif_file")
    if file is not None and st.session_state.get(kept, ("",))[0] != file.file_id:
        st.session_state[kept] = (file.file_id, file.name, parse_motifs(file.getvalue()))
    if kept not in st.session_state:
        return None
    file_id, name, motifs = st.session_state[kept]
    labels = [f"{i}. {motif.name} {motif.consensus}" for i, motif in enumerate(motifs, 1)]
    options = range(len(motifs))
    return motifs[
        st.selectbox(
            plain(f"Motif in {name}"), options, format_func=labels.__getitem__, key=file_id, persist_state="session"
        )
    ]


def _scanned(motif: Motif, sequences: SequenceSet, settings: ScanSettings, key: str) -> Scan:
    """The latest scan is kept, so that a click elsewhere does not repeat it."""
    question = (motif.name, motif.matrix.tobytes(), motif.background.tobytes(), motif.n_sites, sequences, settings)
    if st.session_state.get(f"{key}.last", (None,))[0] != question:
        with st.spinner("Scanning."):
            st.session_state[f"{key}.last"] = (question, scan(motif, sequences, settings))
    return st.session_state[f"{key}.last"][1]


def _show_hits(result: Scan, current: bool, found: bool, key: str) -> None:
    (hits,) = result.hits
    st.markdown(f"**{plain(hits.sentence)}**")
    if current and found:
        st.caption(
            "The motif was fitted to these sequences, so hits here are no evidence for it. Scan others for that."
        )
    show_notes(result.notes[len(result.sequences.notes) if current else 0 :])  # the report shows those already
    if not hits.sites:
        return
    picture(
        site_map_svg(
            _with_best_hits(result.sequences, hits), {hits.motif.consensus if found else hits.motif.name: hits.sites}
        ),
        f"{key}-map",
    )
    rows = hit_rows(hits)[:_MOST_IN_TABLE]
    table = dict(zip(HIT_HEADINGS, map(list, zip(*rows, strict=True)), strict=True))
    st.dataframe(table, hide_index=True, column_config={"p-value": st.column_config.NumberColumn(format="%.1e")})
    holders = len({site.sequence for site in hits.sites})
    st.caption(
        f"The hits lie in {holders:,} of {len(result.sequences):,} sequences"
        + f"; the map shows the {MOST_ROWS} with the best" * (holders > MOST_ROWS)
        + f". The table shows the best {_MOST_IN_TABLE:,}, and the downloads hold all" * (len(rows) < len(hits.sites))
        + ". A p-value is the chance that one random window scores as well."
    )
    with st.container(horizontal=True):
        for export in SCAN_EXPORTS.values():
            name, write = f"hits.{export.extension}", partial(export.write, result)
            st.download_button(export.label, write, name, export.mime, on_click="ignore", icon=":material/download:")


def _with_best_hits(sequences: SequenceSet, hits: Hits) -> SequenceSet:
    """As many sequences as fit on the map: all if they are few, and otherwise those with the best hits."""
    if len(sequences) <= MOST_ROWS:
        return sequences
    names = dict.fromkeys(site.sequence for site in sorted(hits.sites, key=lambda site: -site.score))
    return sequences.subset(sorted(sequences.index[name] for name in list(names)[:MOST_ROWS]))
