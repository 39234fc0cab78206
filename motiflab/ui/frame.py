"""What surrounds every page: the sidebar, the link that opened it, and the address that it leaves."""

from typing import Any

import streamlit as st

from motiflab.ui import link, picker
from motiflab.ui.display import plain

_STYLE = """<style>
[data-testid="stMainBlockContainer"] { padding: 2.2rem 2.2rem 4rem; }
[data-testid="stHeader"] { background: transparent; pointer-events: none; }
[data-testid="stHeader"] button { pointer-events: auto; }
[data-testid="stMainBlockContainer"] h1 { padding: 0 0 0.5rem; }
[data-testid="stStatusWidget"] { display: none; }
[data-stale="true"] { opacity: 1 !important; }
.st-key-sentence { min-height: 2.6rem; margin: -0.6rem 0 -0.4rem; }
@media (max-width: 640px) {
  [data-testid="stMainBlockContainer"] { padding: 3.2rem 1rem 4rem; }
  .st-key-sentence { min-height: 7rem; }
  button kbd { display: none !important; }
}
</style>"""


def show(page: Any) -> None:
    st.set_page_config(page_title=f"{page.title} · motiflab", layout="wide", initial_sidebar_state=270)
    st.html(_STYLE)
    name = page.url_path or "sequences"
    if arriving := link.begin(name):
        link.load(name, {key: text for key, text in arriving.items() if not picker.in_recipe(key)})
        picker.open_link(arriving)
    with st.sidebar:
        picker.show_picker()
    top = st.empty()
    page.run()
    link.finish()
    if notices := link.notices():
        with top.container(horizontal=True, vertical_alignment="center"):
            st.warning("\n\n".join(map(plain, notices)), icon=":material/link_off:")
            st.button("Dismiss", on_click=notices.clear)
