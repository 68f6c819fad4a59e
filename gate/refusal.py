"""The gate's own way of saying no."""

import os

from ..core.text import one_line


class Refusal(Exception):
    """Why a change cannot be judged or put in place. It becomes a verdict, not a usage error."""


def shown(path: bytes | str) -> str:
    return one_line(os.fsdecode(path))
