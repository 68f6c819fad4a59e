"""The user's editor, and how to ask it for a line."""

import os
import shlex
import shutil
import signal
import subprocess
import threading
from dataclasses import dataclass
from pathlib import Path

from ...core.errors import HoldsupError

_GOTO = ("-g", "{file}:{line}")
_SUFFIX = ("{file}:{line}",)
_OPTION = ("--line", "{line}", "{file}")
_PLUS = ("+{line}", "{file}")  # what vi, Emacs, nano and nearly all others take
_IN_A_WINDOW = {
    **dict.fromkeys("code code-insiders code-oss codium cursor windsurf".split(), _GOTO),
    **dict.fromkeys("subl sublime_text zed zeditor".split(), _SUFFIX),
    **dict.fromkeys("idea pycharm goland webstorm phpstorm rubymine clion".split(), _OPTION),
    **dict.fromkeys("rustrover rider kate mate xed".split(), _OPTION),
    **dict.fromkeys("gvim mvim gedit bbedit".split(), _PLUS),
}
_IN_THE_TERMINAL = dict.fromkeys(("hx", "helix"), _SUFFIX)


@dataclass(frozen=True)
class Editor:
    words: tuple[str, ...]

    @classmethod
    def of_user(cls) -> "Editor":
        for variable in ("VISUAL", "EDITOR"):
            if setting := os.environ.get(variable, "").strip():
                return cls(_words_of(variable, setting))
        raise HoldsupError(
            "No editor is set. Set $EDITOR or $VISUAL, as in `export EDITOR=vim`, "
            "and start watch again."
        )

    @property
    def name(self) -> str:
        return Path(self.words[0]).stem

    @property
    def needs_terminal(self) -> bool:
        return self.name not in _IN_A_WINDOW

    def open(self, root: Path, path: str, line: int) -> str | None:
        """Gives what went wrong, if anything did. An editor in a window is not waited for."""
        # No shell reads the path, and one that starts with a slash cannot pass for an option.
        form = (_IN_A_WINDOW | _IN_THE_TERMINAL).get(self.name, _PLUS)
        command = [*self.words, *(word.format(file=root / path, line=line) for word in form)]
        try:
            code = _run(command, root) if self.needs_terminal else _start(command, root)
        except OSError as error:
            return f"Cannot start {self.name}: {error.strerror}. Check $VISUAL and $EDITOR."
        return f"{self.name} ended with exit code {code}." if code else None


def _run(command: list[str], folder: Path) -> int:
    usual = signal.signal(signal.SIGINT, lambda number, frame: None)  # Ctrl-C is the editor's
    try:
        return subprocess.run(command, cwd=folder).returncode
    finally:
        signal.signal(signal.SIGINT, usual)


def _start(command: list[str], folder: Path) -> None:
    quiet = subprocess.DEVNULL
    process = subprocess.Popen(
        command, cwd=folder, stdin=quiet, stdout=quiet, stderr=quiet, start_new_session=True
    )
    threading.Thread(target=process.wait, daemon=True).start()


def _words_of(variable: str, setting: str) -> tuple[str, ...]:
    try:
        # A program's path may hold spaces, with no quotes around it.
        program, *options = [setting] if shutil.which(setting) else shlex.split(setting)
    except ValueError:
        raise HoldsupError(f"${variable} has a quote that is not closed: {setting}") from None
    if not (found := shutil.which(os.path.expanduser(program))):  # noqa: PTH111
        raise HoldsupError(f"${variable} names {program}, which is not installed or not on PATH.")
    return (str(Path(found).absolute()), *options)
