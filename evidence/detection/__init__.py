"""Find a project's checks from its manifests. Each runner detects its own."""

import posixpath
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ..bulk import preload
from ..checks import Check
from ..checks.expansion import expand
from ..languages import LANGUAGES, has_test_name
from ..languages.packaging import view_of
from ..runners import all_runners, manifest_names
from ..source import Source, folder_of, is_under
from .overlaps import without_overlaps
from .package import NOT_A_PACKAGE, Package
from .written import with_written

_ONLY_DATA = r"/(?:\..+|vendor|third[_-]party|templates|test[_-]?data|_*fixtures?_*)/"


def detect_checks(
    source: Source, root: Path, *, written: bool = True, clean: bool = False
) -> list[Check]:
    """Every package's checks: its tests, and lint, types and build for when they are claimed.

    Without `written`, recipes, notes for agents and CI are not read.
    """
    packages = packages_in(source, root, clean=clean)
    checks = [_placed(check, each.folder) for each in packages for check in each.all_checks]
    checks = without_overlaps([_held_back(check, source) for check in checks], packages)
    chosen = with_written(checks, packages) if written else checks
    return chosen if chosen == checks else without_overlaps(chosen, packages)


def packages_in(source: Source, root: Path, *, clean: bool = False) -> list[Package]:
    """The root is the first."""
    folders = _package_folders(source)
    packages: list[Package] = []
    for folder in [".", *sorted(folders - {"."})]:
        package = Package(source, root, folder, folders, clean)
        covered = _covered_ecosystems(folder, packages)
        for runner in all_runners():
            if runner.ecosystem not in covered:
                package.ecosystem = runner.ecosystem
                runner.detect(package)
        packages.append(package)
    return packages


def _package_folders(source: Source) -> set[str]:
    paths = [path for path in source.paths if manifest_names().fullmatch(posixpath.basename(path))]
    preload(source, paths)
    unlikely = {posixpath.dirname(path) for path in paths if NOT_A_PACKAGE.search(path)}
    folders = {folder_of(path) for path in paths} - unlikely
    return folders | {folder for folder in unlikely if _is_a_member_with_tests(folder, source)}


def _is_a_member_with_tests(folder: str, source: Source) -> bool:
    """A workspace may have a member that is called `docs`, or that lies in `examples`."""
    if re.search(_ONLY_DATA, f"/{folder}/"):
        return False
    kinds = filter(None, (language.packaging() for language in LANGUAGES))
    views = (view_of(kind, source) for kind in kinds)
    if not any(
        folder in view.folders and view.workspace_of(folder) not in (None, folder) for view in views
    ):
        return False
    return any(has_test_name(path) for path in source.paths if is_under(path, folder))


def _covered_ecosystems(folder: str, earlier: Sequence[Package]) -> set[str]:
    """Those whose commands in a package above run this one too."""
    above = (package for package in earlier if is_under(folder, package.folder))
    return {ecosystem for package in above for ecosystem in package.covering}


def _held_back(check: Check, source: Source) -> Check:
    """The browser tests of an example or a docs site run only when they are asked for."""
    if check.when != "always" or not NOT_A_PACKAGE.search(f"{check.cwd}/"):
        return check
    steps = expand(check, source).steps
    needs_a_browser = any(step.tool and step.tool.needs_a_browser for step in steps)
    return replace(check, when="requested") if needs_a_browser else check


def _placed(check: Check, folder: str) -> Check:
    if folder == ".":
        return check
    return replace(check, name=f"{check.name} in {folder}", cwd=folder)
