"""What a run was made with: the versions of its tools, and the digests of its lock files.

Versions are read when the check runs, and without starting a process. A tool whose version cannot
be told that way is left out, never guessed.
"""

import contextlib
import hashlib
import json
import os
import posixpath
import re
import shutil
import sys
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from ..core.records import Tool
from ..core.tables import as_table
from ..core.text import strip_ansi

if TYPE_CHECKING:
    from .snapshots import Snapshots

OPENING_BYTES = 4000  # of a check's output, within which a runner has named itself

# Patterns stay strings: `verify -e` imports this module, and needs none of them compiled.
_LOCK_FILE = (
    r".*\.(?:lock|lockb|lockfile)|.*[.-]lock\.(?:json|ya?ml)|npm-shrinkwrap\.json|pylock.*\.toml"
    r"|go(?:\.work)?\.sum|(?:requirements|constraints).*\.txt|Package\.resolved|cpanfile\.snapshot"
)
_VERSION = r"(\d[\w.+-]{0,40})"
_BANNERS = {
    "python": rf"^platform \w+ -- Python {_VERSION}",
    "pytest": rf"^platform \w+ -- Python .*?, pytest-{_VERSION}",
    "vitest": rf"^ *RUN +v{_VERSION}",
    "bun": rf"^bun test v{_VERSION}",
    "phpunit": rf"^PHPUnit {_VERSION} ",
    "php": rf"^Runtime: +PHP {_VERSION}",
    "surefire": rf"--- (?:maven-)?surefire(?:-plugin)?:{_VERSION}:",
    "vstest": rf"^VSTest version {_VERSION}",
}
# A program at the start of a command, or behind a launcher that keeps the project's environment.
_INVOCATION = (
    r"(?:^|[;&|(])\s*(?:\w+=\S*\s+)*(?:exec\s+)?"
    r"(?:(?:uv|poetry|pipenv|pdm)\s+run\s+|(?:pnpm|npm)\s+exec\s+|npx\s+)?"
    r"(\w[\w./-]*|[./][\w./-]+)(?![@\w./-])(?:\s+-m\s+(\w+))?"
)
_CHANGES_ENVIRONMENT = r"\bcd\s|\bactivate\b|PATH=|\bGOTOOLCHAIN=|\bmake\b.*\s-C|\s--prefix\b"
_NODE_PACKAGES = {"tsc": "typescript", "playwright": "@playwright/test", "biome": "@biomejs/biome"}


@cache
def own_version() -> str | None:
    """Importing `importlib.metadata` would take longer than judging a log."""
    versions = (_distribution(Path(folder), "holdsup") for folder in sys.path if folder)
    return next(filter(None, versions), None)


def tools_used(
    commands: Sequence[str], folder: Path, env: Mapping[str, str], opening: bytes, isolation: str
) -> tuple[Tool, ...]:
    """Of a check that has just run in `folder`. What its output says outranks what is installed."""
    found: dict[str, str] = {}
    script = "\n".join(commands)
    if isolation != "isolated-container" and not re.search(_CHANGES_ENVIRONMENT, script):
        for word, module in dict.fromkeys(re.findall(_INVOCATION, script, re.MULTILINE)):
            program = shutil.which(str(folder / word) if "/" in word else word, path=env["PATH"])
            with contextlib.suppress(OSError, ValueError):
                found.update(_installed(Path(program), module, folder) if program else ())
    text = strip_ansi(opening.decode(errors="replace"))
    for name, banner in _BANNERS.items():
        if said := re.search(banner, text, re.MULTILINE):
            found[name] = said[1]
    return tuple(Tool(name, version) for name, version in sorted(found.items()))


def lock_files(snapshots: "Snapshots", digest: str) -> dict[str, str]:
    """The SHA-256 of each lock file in a snapshot, by path."""
    paths = (p for p in snapshots.paths(digest) if re.fullmatch(_LOCK_FILE, posixpath.basename(p)))
    return {path: hashlib.sha256(snapshots.read(digest, path) or b"").hexdigest() for path in paths}


def _installed(program: Path, module: str, folder: Path) -> Iterator[tuple[str, str]]:
    if program.parent.name == ".bin":
        name = _NODE_PACKAGES.get(program.name, program.name)
        manifest = json.loads((program.parents[1] / name / "package.json").read_bytes())
        if version := as_table(manifest).get("version"):
            yield name, str(version)
    elif program.name == "node":
        header = (program.resolve().parents[1] / "include/node/node_version.h").read_text()
        parts = re.findall(r"#define NODE_(?:MAJOR|MINOR|PATCH)_VERSION (\d+)", header)
        yield "node", ".".join(parts)
    elif program.name == "go":
        yield from _go(program, folder)
    elif program.name.startswith("python"):  # a link, and its own folder makes the environment
        yield from _python(program.parents[1], module)
    else:
        tools = dict(_python(program.resolve().parent.parent, program.name))
        yield from tools.items() if program.name in tools else ()


def _python(environment: Path, package: str) -> Iterator[tuple[str, str]]:
    with contextlib.suppress(FileNotFoundError):
        settings = (environment / "pyvenv.cfg").read_text()
        if version := re.search(r"^version(?:_info)? = (\d+(?:\.\d+)*)", settings, re.MULTILINE):
            yield "python", version[1]
    sites = {site.resolve() for site in environment.glob("lib/python*/*-packages")}
    if package and len(sites) == 1 and (version := _distribution(sites.pop(), package)):
        yield package, version


def _go(program: Path, folder: Path) -> Iterator[tuple[str, str]]:
    """Where go.mod asks for a newer toolchain than the installed one, go fetches and runs that."""

    def numbers(version: str) -> list[int]:
        return [int(number) for number in re.findall(r"\d+", version)]

    version = (program.resolve().parents[1] / "VERSION").read_text().partition("\n")[0]
    wanted = re.findall(r"^(?:go|toolchain) (\S+)", (folder / "go.mod").read_text(), re.MULTILINE)
    chosen = os.environ.get("GOTOOLCHAIN", "auto") not in ("auto", "local")
    if not chosen and all(numbers(each) <= numbers(version) for each in wanted):
        yield "go", version.removeprefix("go")


def _distribution(site: Path, name: str) -> str | None:
    prefix, suffix = f"{name.replace('-', '_')}-", ".dist-info"
    try:
        entries = os.listdir(site)  # noqa: PTH208
    except OSError:
        return None
    found = [e for e in entries if e.lower().startswith(prefix) and e.endswith(suffix)]
    return found[0][len(prefix) : -len(suffix)] if len(found) == 1 else None
