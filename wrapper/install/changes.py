"""Changes to the user's files, all worked out before the first is made."""

import difflib
import stat
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ...core.errors import HoldsupError
from ...core.project import replace_file

BOM = "\ufeff"


@dataclass(frozen=True)
class Rewrite:
    path: Path
    old: str  # "" where there is no file, like the next
    new: str
    mode: int = 0o666  # of a new file, before the umask
    tidy_below: Path | None = None  # folders inside this one go with their last file

    def summary(self, done: bool) -> str:
        if not self.new:
            return f"{'Removed' if done else 'Would remove'} {shown(self.path)}"
        if not self.old:
            return f"{'Created' if done else 'Would create'} {shown(self.path)}"
        return f"{'Changed' if done else 'Would change'} {shown(self.path)}"

    def diff(self) -> list[str]:
        lines = difflib.unified_diff(self.old.splitlines(), self.new.splitlines(), n=0)
        return [line for line in list(lines)[2:] if not line.startswith("@@")]

    def make(self) -> None:
        if read(self.path) != self.old:
            raise HoldsupError(f"{self.path} changed just now, and was left alone. Try again.")
        if self.new:
            self._write(self.path.resolve())
        elif self.path.is_symlink():  # into someone's dotfiles
            self.path.write_text("{}\n" if ".json" in self.path.name else "")
        else:
            self.path.unlink()
            with suppress(OSError):
                for folder in self.path.parents:
                    if self.tidy_below in folder.parents:
                        folder.rmdir()

    def _write(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        existed = path.exists()
        mode = stat.S_IMODE(path.stat().st_mode) if existed else self.mode
        replace_file(path, self.new.encode(errors="surrogateescape"), mode, exactly=existed)


@dataclass(frozen=True)
class Rename:
    path: Path
    to: Path

    def summary(self, done: bool) -> str:
        return f"{'Moved' if done else 'Would move'} {shown(self.path)} to {self.to.name}"

    def diff(self) -> list[str]:
        return []

    def make(self) -> None:
        self.path.rename(self.to)


Change = Rewrite | Rename


def read(path: Path) -> str:
    try:
        return path.read_bytes().decode(errors="surrogateescape")
    except FileNotFoundError:
        return ""
    except OSError as error:
        raise HoldsupError(f"cannot read {path}: {error.strerror}. Nothing was changed.") from None


def make(change: Change) -> None:
    try:
        change.make()
    except OSError as error:
        raise HoldsupError(
            f"cannot change {change.path}: {error.strerror}. Mend that, and run this again."
        ) from None


def shown(path: Path) -> Path:
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path
