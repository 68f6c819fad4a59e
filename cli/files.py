"""Files that a verb writes where the user asks."""

from pathlib import Path

from ..core.errors import HoldsupError


def write_file(path: Path, text: str) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8", errors="replace")
    except OSError as error:
        raise HoldsupError(f"cannot write {path}: {error.strerror}. Name another place.") from None
