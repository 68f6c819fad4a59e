"""Run tests that the project's settings deselect or ignore."""

from __future__ import annotations

import re
import shlex
from collections.abc import Sequence
from typing import TYPE_CHECKING

from ...source import folders_above
from ..shared import python
from .collection import options_in

if TYPE_CHECKING:
    from ...detection.package import Package

_CHOOSING = ("-m", "-k", "--deselect", "--ignore", "--ignore-glob")


def _options(package: Package) -> list[str]:
    folders = (package.folder, *folders_above(package.folder))
    for folder in folders:
        if options := options_in(package.source, folder or "."):
            return options
    return []


def without_choices(package: Package) -> list[str]:
    """The arguments that keep the project's options, apart from those that choose tests."""
    options = _options(package)
    kept: list[str] = []
    for before, word in zip(["", *options], options, strict=False):
        chooses = word.partition("=")[0] in _CHOOSING or word.startswith(("-m", "-k"))
        if not chooses and before not in _CHOOSING:
            kept.append(word)
    arguments = ["-o", f"addopts={shlex.join(kept)}"] if kept != options else []
    # A part of the suite cannot reach the whole suite's bar.
    return [*arguments, "--no-cov"] if any(w.startswith("--cov") for w in kept) else arguments


def is_deselected(marker: str, package: Package, commands: Sequence[str]) -> bool:
    name = re.escape(marker)
    choices = "\n".join([*_options(package), *commands])
    if not re.search(rf"\bnot\s+(?:\([\w ]*)?\b{name}\b", choices):
        return False
    return any(re.search(rf"mark\.{name}\b", package.text(p)) for p in python.test_modules(package))
