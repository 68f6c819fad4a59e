"""Short keys for names of files and for things that we need only to know again."""

import hashlib
import os
from pathlib import Path


def text_key(text: str, length: int) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:length]


def path_key(path: Path | str, length: int = 12) -> str:
    return hashlib.sha256(os.fsencode(path)).hexdigest()[:length]
