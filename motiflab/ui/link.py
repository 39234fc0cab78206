"""What a session has chosen on each page, and the address that reproduces it.

A link is read once, when a session opens or a lesson follows it. After every run of a page, the address bar is
rewritten from the values that the page used.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import parse_qsl

import streamlit as st

from motiflab.model import InputError
from motiflab.model.settings import Spec, as_text

_EVERYWHERE = ("reveal",)
"""Names that have one value for all pages."""


@dataclass
class _State:
    page: str = ""
    kept: dict[str, dict[str, Any]] = field(default_factory=dict)
    address: dict[str, str] = field(default_factory=dict)
    unread: set[str] = field(default_factory=set)
    """Names that came with a link and that the page has not asked for yet."""
    settled: bool = True
    notices: list[str] = field(default_factory=list)


def _state() -> _State:
    if "link" not in st.session_state:
        st.session_state["link"] = _State()
    return st.session_state["link"]


def page() -> str:
    return _state().page


def kept(on_page: str | None = None) -> dict[str, Any]:
    """A page's values by name, by default the current page's. Assign to one to change what its widget shows."""
    return _state().kept.setdefault(page() if on_page is None else on_page, {})


def home_of(name: str) -> dict[str, Any]:
    return kept("" if name in _EVERYWHERE else None)


def value(name: str, spec: Spec, from_link: bool = True) -> Any:
    """The kept value, or the default. A link's value that is not allowed gives the default and a notice."""
    values, linked = home_of(name), name in _state().unread
    _state().unread.discard(name)
    if name in values:
        try:
            return spec.check(name, values[name])
        except InputError as error:
            del values[name]
            if linked and from_link:
                notify(f"{error} The link's value was replaced by the default.")
    return spec.default


def take(name: str, spec: Spec) -> Any:
    """Like `value`, but only once; None if there is none."""
    if name not in kept():
        return None
    found = value(name, spec)
    kept().pop(name, None)
    return found


def carry(name: str, value: object) -> None:
    """Put a value into the address. Never pass anything that comes from a user's own sequences."""
    _state().address[name] = as_text(value)


def notify(notice: str) -> None:
    _state().notices.append(notice)


def notices() -> list[str]:
    return _state().notices


def unsettled() -> None:
    """Say that the page is still moving, and so has not shown all that a link may name."""
    _state().settled = False


def load(on_page: str, values: Mapping[str, str]) -> None:
    """Replace a page's values by a link's."""
    state = _state()
    state.kept[on_page] = {name: text for name, text in values.items() if name not in _EVERYWHERE}
    kept("").update({name: text for name, text in values.items() if name in _EVERYWHERE})
    state.unread = set(values)


def go(address: str) -> None:
    """Open an address such as `em?example=crp&step=4` within this session."""
    target, _, query = address.partition("?")
    st.session_state["arriving"] = dict(parse_qsl(query))
    st.switch_page(f"pages/{target}.py")


def begin(on_page: str) -> dict[str, str] | None:
    """Start a run of a page. Returns the link that is being opened, if any."""
    state = _state()
    arriving = st.session_state.pop("arriving", None) if state.page else st.query_params.to_dict()
    if on_page != state.page:
        state.notices.clear()
        state.unread.clear()
    state.page, state.address, state.settled = on_page, {}, True
    return arriving


def finish() -> None:
    state = _state()
    if state.settled and state.unread:
        names = ", ".join(name[:30] for name in sorted(state.unread)[:5])
        notify(f"The link names something that this screen does not have ({names}), so the defaults are used.")
        for name in state.unread:
            home_of(name).pop(name, None)
        state.unread.clear()
    if st.query_params.to_dict() != state.address:
        st.query_params.from_dict(state.address)
