"""Which ignored files a check may have missed under `--clean`."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from ..checks.inputs.changes import is_an_editors, is_litter
from ..languages.environments import Kind
from ..source import Source, inside
from ..workspaces.ignored import is_package_folder, kind_by_content

_PATH = r"[\w.@+/-]+"
_QUOTED_NAME = r"""['"`](?:\.*/)?([\w.@+/-]+)['"`]"""
_SETTINGS = ".env"


def ignored_files_of(source: Source) -> list[str]:
    """Without packages and caches."""
    root = source.snapshots.project.root
    return [
        path
        for path in sorted(source.snapshots.ignored())
        if not (is_litter(path) or is_an_editors(path) or is_package_folder(root / path))
        and kind_by_content(root / path) not in (Kind.ENVIRONMENT, Kind.BUILD_CACHE)
    ]


def named_in(output: str, ignored: Sequence[str], root: Path, cwd: str) -> list[str]:
    """By a path or its end, or else by the name that code imports it under."""
    words = {word.rstrip(".") for word in re.findall(_PATH, output)}
    by_name = {word.rpartition("/")[2] for word in words if "." in word or "/" in word}
    found = [path for path in ignored if Path(path).name in by_name]
    for path in ignored:
        found += _files_below(path, words, root, cwd)
    if found:
        return list(dict.fromkeys(found))
    imported = {
        part for name in re.findall(_QUOTED_NAME, output) for part in re.split("[./]", name)
    }
    return [path for path in ignored if Path(path).name.partition(".")[0] in imported - {""}]


def likely_among(ignored: Sequence[str]) -> list[str]:
    """Where the output names none: settings first, which are read without a word."""
    return sorted(ignored, key=lambda path: not Path(path).name.startswith(_SETTINGS))


def _files_below(folder: str, words: set[str], root: Path, cwd: str) -> list[str]:
    ending = f"/{Path(folder).name}/"
    below = (f"/{word}".partition(ending)[2] for word in words)
    paths = {inside(folder, name) for name in below if name}
    paths |= {path for word in words if (path := inside(cwd, word)).startswith(f"{folder}/")}
    return sorted(path for path in paths if os.path.lexists(root / path))
