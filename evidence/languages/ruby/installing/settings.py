"""Bundler's settings for an install. Of a project's own, only listed keys are taken."""

import re
from contextlib import suppress
from pathlib import Path

from .....core.text import decode
from ....source import Source, inside

_SHAPING = r"BUNDLE_(?:WITH|WITHOUT|ONLY|FORCE_RUBY_PLATFORM|BUILD__\w+)"
# A credential's key is its host, so it has a dot, which is written as `__`, or is an address.
_FOR_REGISTRIES = r"BUNDLE_(?:MIRROR__.+|SSL_\w+|HTTPS?://.+|LOCALHOST|(?!BUILD__|LOCAL__).+__.+)"
_MIRROR = r"BUNDLE_MIRROR__.+"


class Settings:
    def __init__(self, source: Source, folder: str, root: Path) -> None:
        path = inside(folder, ".bundle/config")
        self._committed = source.text(path)
        self._ignored = ""
        if path not in source:
            with suppress(OSError):
                self._ignored = decode((root / path).read_bytes())

    def shaping(self) -> dict[str, str]:
        """Groups that the user leaves out, and how gems compile here, go for their machine."""
        return _matching(self._committed + self._ignored, _SHAPING)

    def for_fetch(self) -> str:
        own = _matching(self._ignored, _FOR_REGISTRIES)
        return _written(_matching(self._committed, _MIRROR) | own)

    def for_build(self, gems: Path, downloads: Path) -> str:
        """Checks get it too. It overrules the user's variables and their global settings."""
        ours = {
            "BUNDLE_PATH": str(gems),
            "BUNDLE_CACHE_PATH": str(downloads),
            "BUNDLE_PATH__SYSTEM": "false",
            "BUNDLE_DISABLE_SHARED_GEMS": "true",
            "BUNDLE_FROZEN": "true",
            "BUNDLE_VERSION": "system",
            **{f"BUNDLE_{name}": "false" for name in ("PLUGINS", "AUTO_INSTALL", "NO_INSTALL")},
            "BUNDLE_GLOBAL_GEM_CACHE": "false",
        }
        return _written(self.shaping() | {key: f'"{value}"' for key, value in ours.items()})


def _matching(text: str, pattern: str) -> dict[str, str]:
    """Values stay as they are written. Bundler's own reader knows only this much of YAML."""
    settings: list[tuple[str, str]] = re.findall(r"(?m)^(\S+): +([^\r\n]*)", text)
    return {key: value for key, value in settings if re.fullmatch(pattern, key)}


def _written(settings: dict[str, str]) -> str:
    return "---\n" + "".join(f"{key}: {value}\n" for key, value in settings.items())
