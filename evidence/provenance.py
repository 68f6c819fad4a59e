"""What a run was made with: the versions of its tools, and the digests of its lock files.

Versions are read when the check runs, and without starting a process. A tool whose version cannot
be told that way is left out, never guessed.
"""

import hashlib
import os
import posixpath
import re
import shutil
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache
from itertools import dropwhile
from pathlib import Path
from typing import TYPE_CHECKING

from ..core.records import Tool
from ..core.text import strip_ansi

if TYPE_CHECKING:
    from .languages.environments import Environment
    from .snapshots import Snapshots

OPENING_BYTES = 4000  # of a check's output, within which a runner has named itself

_VERSION = r"(\d[\w.+-]{0,40})"
_LOCK_FILES = (r".*\.(?:lock|lockfile)", r".*[.-]lock\.(?:json|ya?ml)")
_SWITCHES = (r"\bcd\s", "PATH=")


@cache
def own_version() -> str | None:
    """Importing `importlib.metadata` would take longer than judging a log."""
    versions = (distribution_version(Path(folder), "holdsup") for folder in sys.path if folder)
    return next(filter(None, versions), None)


def distribution_version(site: Path, name: str) -> str | None:
    """Of a package that is installed as holdsup is. None unless `site` holds it just once."""
    prefix = name.replace("-", "_") + "-"
    suffix = ".dist-info"
    try:
        entries = os.listdir(site)  # noqa: PTH208
    except OSError:
        return None
    found = [each for each in entries if each.lower().startswith(prefix) and each.endswith(suffix)]
    if len(found) != 1:
        return None
    return found[0][len(prefix) :].removesuffix(suffix)


def tools_used(
    commands: Sequence[str], folder: Path, env: Mapping[str, str], opening: bytes, isolation: str
) -> tuple[Tool, ...]:
    """Of a check that has just run in `folder`. What its output says outranks what is installed."""
    versions: dict[str, str] = {}
    if isolation != "isolated-container":
        versions.update(_installed_versions("\n".join(commands), folder, env["PATH"]))
    versions.update(_printed_versions(strip_ansi(opening.decode(errors="replace"))))
    return tuple(Tool(name, version) for name, version in sorted(versions.items()))


def lock_files(snapshots: "Snapshots", digest: str) -> dict[str, str]:
    """The SHA-256 of each lock file in a snapshot, by path."""
    names = [*_LOCK_FILES, *(name for each in _environments() for name in each.lock_files)]
    pattern = re.compile("|".join(names))
    paths = (p for p in snapshots.paths(digest) if pattern.fullmatch(posixpath.basename(p)))
    return {path: hashlib.sha256(snapshots.read(digest, path) or b"").hexdigest() for path in paths}


def _environments() -> tuple["Environment", ...]:
    # Judging a log needs our own version, and no language.
    from .languages.environments import environments

    return environments()


def _printed_versions(output: str) -> dict[str, str]:
    from .runners import all_runners

    versions: dict[str, str] = {}
    for runner in all_runners():
        for tool, before in runner.output.versions.items():
            if printed := re.search(before + _VERSION, output, re.MULTILINE):
                versions[tool] = printed[1]
    return versions


def _installed_versions(script: str, folder: Path, path: str) -> dict[str, str]:
    switches = [*_SWITCHES, *(switch for each in _environments() for switch in each.switches)]
    if re.search("|".join(switches), script):
        return {}
    versions: dict[str, str] = {}
    for word, module in dict.fromkeys(_invocations(script)):
        program = shutil.which(str(folder / word) if "/" in word else word, path=path)
        if program is None:
            continue
        for environment in _environments():
            with suppress(OSError, ValueError):
                versions.update(environment.versions(Path(program), module, folder))
    return versions


def _invocations(script: str) -> Iterator[tuple[str, str]]:
    """Each program that is taken from the project's environment, and the module that it runs."""
    from ..core.commands import read_command

    for step in read_command(script).steps:
        match _behind_launcher(step.words):
            case [program, "-m", module, *_]:
                yield program, module.partition(".")[0]
            case [program, *_]:
                yield program, ""
            case _:
                pass


def _behind_launcher(words: Sequence[str]) -> list[str]:
    """Any other launcher may fetch its own version of a program, so it is not looked behind."""
    command = list(dropwhile(lambda word: word == "exec" or "=" in word, words))
    for environment in _environments():
        for launcher in map(str.split, environment.launchers):
            if command[: len(launcher)] == launcher:
                return command[len(launcher) :]
    return command
