"""The one error that users are meant to read."""


class InputError(ValueError):
    """Bad input or settings. The message names the place, the problem and the cure."""
