"""From aligned sites to counts to a logo, with every number on show."""

import numpy as np
import streamlit as st

from motiflab.formats import parse_sequences
from motiflab.model import InputError, Motif
from motiflab.model.limits import MAX_MOTIF_WIDTH
from motiflab.model.settings import Spec
from motiflab.plots.logo import logo_svg
from motiflab.ui import widgets
from motiflab.ui.display import picture, show_error, show_matrix, show_notes

SITES = "TATAAT\nTACGAT\nTATCAT\nTGCTAT"
_PSEUDOCOUNT = Spec(
    0.0, "Pseudocount", "Imagined sites added to each column, spread evenly.", low=0.0, high=100.0, step=0.5
)


def show_logo_maker() -> None:
    left, right = st.columns([1, 2])
    with left:
        text = st.text_area(
            "Aligned sites, one a line", SITES, height=170, key="sites", persist_state="session", max_chars=100_000
        )
        st.button("Draw the logo", type="primary")
        pseudocount = widgets.widget("pseudocount", _PSEUDOCOUNT)
        st.caption("A link to this screen does not hold the sites that you type.")
    with right:
        try:
            sites = parse_sequences(text)
            if np.ptp(sites.lengths) or sites.lengths[0] > MAX_MOTIF_WIDTH:
                raise InputError(
                    f"These are {sites.describe()}. Aligned sites have one length, of {MAX_MOTIF_WIDTH} or less."
                )
        except InputError as error:
            show_error(error)
            return
        motif = Motif.from_words(sites.alphabet, sites.texts, pseudocount=pseudocount)
        picture(logo_svg(motif, 640, 200), "made")
        show_matrix(motif, background=False)
        show_notes(tuple(note for note in sites.notes if "seq1" not in note))  # sites need no names
