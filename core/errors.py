"""The one expected error, and the way out of a missing extra."""


class HoldsupError(Exception):
    """Bad input or set-up. The message names the cause and the way out; the exit code is 2."""


def how_to_add(extra: str) -> str:
    """By path: under the name `holdsup`, a registry may hold somebody else's package."""
    return f"Run `pipx install --force '.[{extra}]'` (or `uv tool install`) in a clone of holdsup."
