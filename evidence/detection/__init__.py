"""Find a project's checks from its manifests."""

import posixpath
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from ...core.records import CheckKind
from ..checks import Check
from ..source import Source, is_under
from . import node, others, python
from .package import Offer, Package

_MANIFEST = re.compile(
    r"pyproject\.toml|setup\.(?:py|cfg)|tox\.ini|pytest\.ini|requirements\.txt|Pipfile|manage\.py"
    r"|package\.json|go\.mod|Cargo\.toml|pom\.xml|build\.gradle(?:\.kts)?|.*\.(?:slnx?|[cf]sproj)"
    r"|Gemfile|composer\.json|CMakeLists\.txt|Makefile"
)
_NOT_A_PACKAGE = re.compile(
    r"(?:^|/)(?:\.[^/]+|vendor|third[_-]party|examples?|docs?|templates?|test[_-]?data|fixtures?"
    r"|__fixtures__|tests?|benchmarks?)/"
)
ECOSYSTEMS: dict[str, Callable[[Package], Offer]] = {
    "python": python.offer,
    "node": node.offer,
    "go": others.go,
    "cargo": others.cargo,
    "maven": others.maven,
    "gradle": others.gradle,
    "dotnet": others.dotnet,
    "ruby": others.ruby,
    "php": others.php,
    "cmake": others.cmake,
}


def detect_checks(source: Source, root: Path) -> list[Check]:
    """Every package's checks: its tests, and lint, types and build for when they are claimed."""
    manifests = (p for p in source.paths if _MANIFEST.fullmatch(posixpath.basename(p)))
    folders = {posixpath.dirname(p) or "." for p in manifests if not _NOT_A_PACKAGE.search(p)}
    checks: list[Check] = []
    covered: list[tuple[str, str]] = []
    for folder in [".", *sorted(folders - {"."})]:
        package = Package(source, root, folder, folders)
        found: list[Check] = []
        for name, ecosystem in ECOSYSTEMS.items():
            if not any(name == other and is_under(folder, top) for other, top in covered):
                offer = ecosystem(package)
                found += offer.checks
                covered += [(name, folder)] * offer.covers_nested
        kinds = {check.kind for check in found if check.when != "requested"}
        found += [check for check in others.make(package).checks if check.kind not in kinds]
        suffix = "" if folder == "." else f" in {folder}"
        checks += [replace(check, name=check.name + suffix, cwd=folder) for check in found]
    return checks


def nearest_checks(checks: Sequence[Check], cwd: str, changed: Iterable[str]) -> list[Check]:
    """The checks of the package that we are in, and of each package that the change touches."""
    changed = list(changed)
    chosen: list[Check] = []
    for kind in CheckKind:
        folders = {check.cwd for check in checks if check.kind is kind}
        nearest = {
            max((f for f in folders if is_under(path, f)), key=lambda f: (f != ".", f), default="")
            for path in (cwd, *changed)
        }
        # A file outside every package may be one that they all read.
        if "" in nearest and (nearest == {""} or _has_stray_file(changed, folders)):
            nearest |= {folder for folder in folders if is_under(folder, cwd)}
        chosen += [check for check in checks if check.kind is kind and check.cwd in nearest]
    return chosen


def _has_stray_file(changed: Sequence[str], folders: set[str]) -> bool:
    return any(not any(is_under(path, folder) for folder in folders) for path in changed)
