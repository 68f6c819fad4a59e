"""The one expected error."""


class HoldsupError(Exception):
    """Bad input or set-up. The message names the cause and the way out; the exit code is 2."""
