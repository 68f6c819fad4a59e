"""What the user asked for with flags. Every verb that gives a verdict takes its flags from here."""

import math
import os
import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self, TypedDict

from ..core.errors import HoldsupError
from ..core.text import printable, read_text
from .config.loading import ConfigText, named_config

StrPath = str | os.PathLike[str]

MAX_REQUEST_BYTES = 1 << 17


@dataclass(frozen=True)
class Options:
    """A session stores these, so they hold plain data."""

    command: str | None = None  # after `--`; it runs in place of the project's checks
    criteria: tuple[str, ...] = ()  # --check: commands that run beside them
    checks: tuple[str, ...] = ()  # --with: names of checks that do not run by themselves
    config: ConfigText | None = None  # --config, as it was when it was named
    label: str | None = None
    timeout: float | None = None
    isolated: bool = False
    clean: bool = False
    allow_preexisting: bool = False
    require_claim: bool = False
    trust: bool = False  # dangerous code is a note
    fail_fast: bool = False  # stop at the first failure that is confirmed
    quick: bool = False  # run only the tests that the change reaches
    coverage: bool = False
    coverage_files: tuple[str, ...] = ()  # absolute
    harden: bool = False
    unconfined: bool = False  # harden may call the code where it cannot be isolated
    hidden: str | None = None  # an absolute folder
    request: str | None = None  # the text of --request, as it was when it was named
    examiner: str | None = None

    def __post_init__(self) -> None:
        if self.timeout is not None and not 0 < self.timeout < math.inf:
            raise HoldsupError(
                f"the timeout is {self.timeout:g}. Give --timeout a number of seconds above 0."
            )
        if self.examiner is not None and not self.examiner.strip():
            raise HoldsupError("--examiner is empty. Give an agent's name, or a command.")

    @classmethod
    def from_flags(
        cls,
        *,
        command: Sequence[str] | str | None = None,
        criteria: Sequence[str] = (),
        checks: Sequence[str] = (),
        config: StrPath | None = None,
        coverage_files: Sequence[StrPath] = (),
        hidden: StrPath | None = None,
        request: StrPath | None = None,
        **others: Any,
    ) -> Self:
        """From values as a shell or a Python caller gives them."""
        return cls(
            command=_shell_line(command) if command else None,
            criteria=tuple(criteria),
            checks=tuple(checks),
            config=named_config(Path(config)) if config else None,
            coverage_files=tuple(str(Path(each).absolute()) for each in coverage_files),
            hidden=None if hidden is None else _folder(hidden),
            request=None if request is None else read_request(request),
            **others,
        )


class Keywords(TypedDict, total=False):
    """The options that `verify` and `gate` take from Python. `checks` is `--with`."""

    command: Sequence[str] | str
    checks: Sequence[str]
    config: StrPath | None
    timeout: float | None
    require_claim: bool
    allow_preexisting: bool
    isolated: bool
    clean: bool
    trust: bool
    fail_fast: bool
    quick: bool
    coverage: bool
    coverage_files: Sequence[StrPath]
    hidden: StrPath | None
    request: StrPath | None
    examiner: str | None


def read_request(path: StrPath) -> str:
    text = printable(read_text(os.fspath(path), "request", MAX_REQUEST_BYTES)).strip()
    if not text:
        raise HoldsupError(f"the request {path} is empty. Write in it what the work must do.")
    return text


def _folder(path: StrPath) -> str:
    if not os.fspath(path):  # an unset variable in a script must not switch the tests off
        raise HoldsupError("--hidden is empty. Give the folder that holds the hidden tests.")
    return str(Path(path).absolute())


def _shell_line(command: Sequence[str] | str) -> str:
    words = [command] if isinstance(command, str) else list(command)
    # One word with spaces in it is a line for the shell, unless it names a program.
    if len(words) == 1 and not os.path.isfile(words[0]):  # noqa: PTH113
        return words[0]
    return shlex.join(words)
