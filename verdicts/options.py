"""What the user asked for with flags. Every verb that gives a verdict takes its flags from here."""

import math
import os
import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self, TypedDict

from ..core.errors import HoldsupError
from .config.loading import ConfigText, named_config

StrPath = str | os.PathLike[str]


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
    allow_preexisting: bool = False
    require_claim: bool = False
    trust: bool = False  # dangerous code is a note
    fail_fast: bool = False  # stop at the first failure that is confirmed
    quick: bool = False  # run only the tests that the change reaches
    coverage: bool = False
    coverage_files: tuple[str, ...] = ()  # absolute
    harden: bool = False
    unconfined: bool = False  # harden may call the code where it cannot be isolated

    def __post_init__(self) -> None:
        if self.timeout is not None and not 0 < self.timeout < math.inf:
            raise HoldsupError(
                f"the timeout is {self.timeout:g}. Give --timeout a number of seconds above 0."
            )

    @classmethod
    def from_flags(
        cls,
        *,
        command: Sequence[str] | str | None = None,
        criteria: Sequence[str] = (),
        checks: Sequence[str] = (),
        config: StrPath | None = None,
        coverage_files: Sequence[StrPath] = (),
        **others: Any,
    ) -> Self:
        """From values as a shell or a Python caller gives them."""
        return cls(
            command=_shell_line(command) if command else None,
            criteria=tuple(criteria),
            checks=tuple(checks),
            config=named_config(Path(config)) if config else None,
            coverage_files=tuple(str(Path(each).absolute()) for each in coverage_files),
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
    trust: bool
    fail_fast: bool
    quick: bool
    coverage: bool
    coverage_files: Sequence[StrPath]


def _shell_line(command: Sequence[str] | str) -> str:
    words = [command] if isinstance(command, str) else list(command)
    # One word with spaces in it is a line for the shell, unless it names a program.
    if len(words) == 1 and not os.path.isfile(words[0]):  # noqa: PTH113
        return words[0]
    return shlex.join(words)
