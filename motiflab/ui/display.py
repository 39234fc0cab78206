"""Putting text and pictures on a page. Whatever a user wrote passes through `plain` or is drawn as escaped SVG."""

import re
from functools import cache
from typing import Any

import streamlit as st

_DRAW = "export default ({ data, parentElement }) => { parentElement.querySelector('div').innerHTML = data.svg; }"


def plain(text: str) -> str:
    """Escape text for a place that renders Markdown: messages, captions, labels and options."""
    escaped = re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", " ".join(text.split()))
    # Addresses, emoji codes and arrows are rewritten even when escaped; an invisible joiner breaks them up.
    return re.sub(r"(\\[:@<>-]|www)(?=\\|(?<=[:@])\S)", "\\1\u2060", escaped)


def show_error(message: object) -> None:
    st.error(plain(str(message)), icon=":material/error:")


def show_notes(notes: tuple[str, ...]) -> None:
    if notes:
        st.info("\n".join(f"{'- ' * (len(notes) > 1)}{plain(note)}" for note in notes), icon=":material/info:")


@cache
def _picture() -> Any:
    return st.components.v2.component("picture", html='<div style="overflow-x:auto"></div>', js=_DRAW)


def picture(svg: str, key: str) -> None:
    """Show a figure from `motiflab.plots`, inline so that it takes the theme's ink and font.

    Under one key it is replaced in place, with no blank frame between two pictures.
    """
    _picture()(data={"svg": svg}, key=f"picture-{key}")


def about_how_long(seconds: float) -> str:
    for unit, size in (("days", 86400), ("hours", 3600), ("minutes", 60)):
        if seconds >= 1.5 * size:
            return f"about {round(seconds / size)} {unit}"
    return f"about {max(5, 5 * round(seconds / 5))} seconds"
