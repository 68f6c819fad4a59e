"""Changes to the user's files, all worked out before the first is made."""

import difflib
import stat
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from ...core.disk import cause_and_way_out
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

    def reversed(self) -> "Rewrite":
        return replace(self, old=self.new, new=self.old)

    def make(self) -> None:
        if read(self.path) != self.old:
            raise HoldsupError(f"{self.path} changed just now, and was left alone. Try again.")
        if self.new:
            try:
                self._write(self.path.resolve())
            except OSError:
                self._remove_empty_folders()
                raise
        elif self.path.is_symlink():  # into someone's dotfiles
            replace(self, new="{}\n" if ".json" in self.path.name else "")._write(
                self.path.resolve()
            )
        else:
            self.path.unlink()
            self._remove_empty_folders()

    def _remove_empty_folders(self) -> None:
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

    def reversed(self) -> "Rename":
        return Rename(self.to, self.path)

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


def make_all(changes: Sequence[Change]) -> None:
    """All or none: a hook that was moved aside for ours must not stay there."""
    for number, change in enumerate(changes):
        try:
            change.make()
        except (OSError, HoldsupError) as error:
            for made in reversed(changes[:number]):
                with suppress(OSError, HoldsupError):
                    made.reversed().make()
            if isinstance(error, HoldsupError):
                raise
            why = cause_and_way_out(error, "Fix that, and run this again.")
            raise HoldsupError(f"cannot change {change.path}: {why}") from None


def shown(path: Path) -> Path:
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path
