"""Widgets made from declared settings. Their values outlive a page change, and travel in links."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, TypeVar

import streamlit as st

from motiflab.model import InputError, Settings
from motiflab.model.settings import AUTO, Spec
from motiflab.ui import link
from motiflab.ui.display import show_error

T = TypeVar("T", bound=Settings)
_MOST_SEGMENTS = 7


def _bound(name: str, spec: Spec, in_link: bool = True) -> tuple[Any, str]:
    """The value of a name, and a key for its widget."""
    value = link.value(name, spec)
    if in_link and (value != spec.default or spec.main):
        link.carry(name, value)
    return value, f"{link.page()}.{name}"


def show_in(key: str, value: object) -> None:
    """Have a widget show a value. Pass the value as its default too, for a browser that is still loading the widget.

    Nothing is sent if it shows the value already, since that could undo a change that is on its way to the server.
    """
    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value


def widget(name: str, spec: Spec, *, menu: bool = False, in_link: bool = True, **options: Any) -> Any:
    """The widget that suits a setting. Turn `in_link` off for anything taken from a user's own sequences.

    Labels of choices are Markdown unless `menu` is on. The options go to Streamlit.
    """
    value, key = _bound(name, spec, in_link)
    shown: Any = AUTO if value is None and spec.choices else value
    values = link.home_of(name)
    show_in(key, shown)
    options |= {"key": key, "help": spec.help or None}
    options["on_change"] = lambda: values.update({name: st.session_state[key]})
    if spec.choices is not None:
        labels = ({AUTO: "Auto"} if spec.default is None else {}) | dict(spec.choices)
        options["format_func"] = labels.__getitem__
        if menu or len(labels) > _MOST_SEGMENTS:
            st.selectbox(spec.label, list(labels), list(labels).index(shown), **options)
        else:
            st.segmented_control(spec.label, list(labels), default=shown, required=True, **options)
    elif spec.low is not None:
        whole = isinstance(spec.low, int)
        options |= {"step": spec.step or (1 if whole else 0.05), "format": "%d" if whole else "%g", "placeholder": AUTO}
        st.number_input(spec.label, spec.low, spec.high, None if spec.default is None else shown, **options)
    elif isinstance(spec.default, bool):
        st.toggle(spec.label, shown, **options)
    else:
        st.text_input(spec.label, shown, max_chars=200, **options)
    return value


def choice(name: str, label: str, choices: Mapping[str, str], help: str = "", **options: Any) -> str:
    """One of a few views or modes. The first is the default."""
    return widget(name, Spec(next(iter(choices)), label, help, choices=choices), **options)


def several(name: str, label: str, choices: Mapping[str, str], default: Sequence[str]) -> tuple[str, ...]:
    """Any number of the choices, in their own order."""
    text, key = _bound(name, Spec(",".join(default), label, ""))
    if not set(text.split(",")) <= {"", *choices}:
        link.notify(f"The setting {name} must list some of {', '.join(choices)}. The default is used.")
        text = link.kept()[name] = ",".join(default)
    chosen, values = [item for item in choices if item in text.split(",")], link.kept()
    show_in(key, chosen)
    st.pills(
        label,
        list(choices),
        selection_mode="multi",
        default=chosen,
        format_func=choices.__getitem__,
        key=key,
        on_change=lambda: values.update({name: ",".join(st.session_state[key])}),
    )
    return tuple(chosen)


@contextmanager
def tabs(name: str, labels: Mapping[str, str]) -> Iterator[str]:
    """Enter the open tab and give its name, so that only that one is computed."""
    value, key = _bound(name, Spec(next(iter(labels)), name, "", choices=labels))
    names, values = {label: name for name, label in labels.items()}, link.kept()
    show_in(key, labels[value])
    containers = st.tabs(list(names), key=key, on_change=lambda: values.update({name: names[st.session_state[key]]}))
    with containers[list(labels).index(value)]:
        yield value


def settings_form(
    kind: type[T],
    defaults: Mapping[str, object] | None = None,
    hidden: Collection[str] = (),
    prefix: str = "",
    in_link: bool = True,
    folded: bool = False,
) -> T:
    """The main settings in a row, and the rest (or, if `folded`, all) folded away. `defaults`
    replace the declared ones.

    If the settings contradict each other, a message says so and the last good ones are returned.
    """
    specs = {name: spec for name, spec in kind.specs().items() if name not in hidden}
    given = {name: value for name, value in (defaults or {}).items() if name in kind.specs() and value is not None}
    specs |= {name: replace(specs[name], default=value) for name, value in given.items() if name in specs}
    values, main = dict(given), [name for name in specs if specs[name].main and not folded]
    with st.container(
        horizontal=True, vertical_alignment="bottom", gap="small", width="content" if folded else "stretch"
    ):
        for name in sorted(main, key=lambda name: name == "seed"):
            spec = specs[name]
            size: dict[str, Any] = {} if spec.choices or isinstance(spec.default, bool) else {"width": _width_of(spec)}
            values[name] = widget(prefix + name, spec, in_link=in_link, **size)
        if rest := [name for name in specs if name not in main]:
            with st.popover("More settings" if main else "Settings", icon=":material/tune:"):
                columns = st.columns(2)
                for i, name in enumerate(rest):
                    with columns[2 * i // len(rest)]:
                        values[name] = widget(prefix + name, specs[name], in_link=in_link)
    memory = f"good.{link.page()}.{prefix}{kind.__name__}"
    try:
        st.session_state[memory] = kind.parse(values)
    except InputError as error:
        if memory in st.session_state:
            show_error(f"{error} Until then, the previous settings stay in force.")
        else:  # only a link can be wrong from the start
            link.notify(f"{error} The link's settings were replaced by the defaults.")
            st.session_state[memory] = kind.parse(given)
            for name in specs:
                link.kept().pop(prefix + name, None)
            st.rerun()
    return st.session_state[memory]


def _width_of(spec: Spec) -> int:
    return 220 if spec.low is None else max(126, 7 * len(spec.label) + 30)
