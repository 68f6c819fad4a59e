"""Settings files in which `sandbox.enabled` turns an agent's sandbox on."""

from pathlib import Path

from ..install.jsonc import Document


def enables_sandbox(settings: str) -> bool:
    try:
        return Document(settings).get("sandbox", "enabled") is True
    except ValueError:
        return False


def file_enables_sandbox(path: Path) -> bool:
    try:
        return path.is_file() and enables_sandbox(path.read_text(errors="replace"))
    except OSError:
        return False
