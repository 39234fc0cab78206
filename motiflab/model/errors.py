"""The one error that is meant for users."""


class InputError(ValueError):
    """Input or settings that cannot be used. The message is one plain line that says what to change."""
