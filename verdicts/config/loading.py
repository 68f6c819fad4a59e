"""Which config is in force. It comes from the base, so that a change cannot exempt itself."""

import hashlib
import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from ...core.errors import HoldsupError
from ...core.project import Project, write_private
from ...core.tables import as_table
from ...core.text import read_text
from .model import CONFIG_FILE, Config

_INIT_DIGEST = "init-config.sha256"


@dataclass(frozen=True)
class ConfigText:
    origin: str = CONFIG_FILE
    text: str = ""

    def parse(self) -> Config:
        if not self.text:
            return Config()
        import tomllib

        try:
            table = tomllib.loads(self.text)
        except tomllib.TOMLDecodeError as error:
            raise HoldsupError(f"{self.origin} is not valid TOML: {error}. Fix it there.") from None
        if Path(self.origin).name == "pyproject.toml":
            table = as_table(table, "tool", "holdsup")
        if not table:
            return Config()
        from .validation import validate

        return validate(table, self.text, self.origin)


def config_in(read: Callable[[str], str]) -> ConfigText:
    if text := read(CONFIG_FILE):
        return ConfigText(CONFIG_FILE, text)
    text = read("pyproject.toml")
    return ConfigText("pyproject.toml", text) if "tool.holdsup" in text else ConfigText()


def config_on_disk(root: Path) -> ConfigText:
    def read(name: str) -> str:
        path = root / name
        return read_text(path, "config") if path.is_file() else ""

    return config_in(read)


def named_config(path: Path) -> ConfigText:
    return ConfigText(str(path), read_text(path, "config"))


def stores_prompts(config: Config) -> bool:
    return config.store_prompts and not os.environ.get("HOLDSUP_NO_PROMPTS")


def trust_config(project: Project, text: str) -> None:
    """Let this exact text take effect before it is committed."""
    write_private(project.state / _INIT_DIGEST, _digest(text))


def trusted_config(project: Project) -> ConfigText | None:
    try:
        trusted = (project.state / _INIT_DIGEST).read_bytes()
    except OSError:
        return None
    config = config_on_disk(project.root)
    return config if _digest(config.text) == trusted else None


def _digest(text: str) -> bytes:
    return hashlib.sha256(text.encode()).hexdigest().encode()
