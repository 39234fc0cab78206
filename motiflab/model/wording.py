"""Small pieces of the sentences that users read."""

from collections.abc import Sequence


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def shorten(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


def name_some(names: Sequence[str], most: int = 5) -> str:
    """List the first few names for a message, and count the rest."""
    shown = ", ".join(shorten(name, 60) for name in names[:most])
    return shown if len(names) <= most else f"{shown} and {len(names) - most:,} more"
