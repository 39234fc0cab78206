"""The one error that is meant for users."""

from collections.abc import Sequence


class InputError(ValueError):
    """Input or settings that cannot be used. The message is one plain line that says what to change."""


def name_some(names: Sequence[str], most: int = 5) -> str:
    """List the first few names for a message, and count the rest."""
    shown = ", ".join(name if len(name) <= 60 else f"{name[:59]}…" for name in names[:most])
    return shown if len(names) <= most else f"{shown} and {len(names) - most:,} more"
