"""GPRbuild. It only builds, so tests are the programs of a test project. See formats/gnat.py."""

import posixpath
import re
import shlex

from ...core.records import CheckKind
from ..detection.package import Package
from ..languages.ada.projects import ProjectFile
from .protocol import Runner, Setup, Written
from .shared.ada import is_heard, own_projects, test_command, test_projects


class GprBuild(Runner):
    name = "gprbuild"
    test_setup = Setup(r"(?:[\w-]*[_-])?tests?(?:[_-][\w-]*)?\.gpr")
    ecosystem = "ada"
    manifests = r"[^/]+\.gpr"

    def detect(self, package: Package) -> None:
        """For a crate, this is the way where Alire is not ready."""
        if package.checks.get(self.ecosystem):
            return
        if projects := [each for each in own_projects(package) if _can_build(package, each)]:
            package.add(CheckKind.BUILD, "gprbuild", " && ".join(map(_build, projects)))
        for project in test_projects(package):
            if _can_build(package, project) and is_heard(package, project):
                package.add(CheckKind.TESTS, _name(project), _test(package, project))

    def amend(self, command: str) -> str:
        """A command may run in the project itself, where GNAT's records cannot be taken away."""
        return re.sub(r"((?:^|[;&|(]) *gprbuild)(?= |$)(?![^;&|]* -f\b)", r"\1 -f", command)

    def hints(self, package: Package) -> list[Written]:
        objection = "its AUnit driver shows failures neither in its output nor in its exit code"
        return [
            Written(_test(package, each), each.path, package.folder, "test", objection)
            for each in test_projects(package)
            if not is_heard(package, each)
        ]


def _name(project: ProjectFile) -> str:
    return posixpath.basename(project.path)


def _build(project: ProjectFile) -> str:
    # -f, since GNAT misses an edit that comes within two seconds of the last one.
    return f"gprbuild -p -f -P {shlex.quote(_name(project))} -gnatef"


def _test(package: Package, project: ProjectFile) -> str:
    return test_command(package, project, _build(project))


def _can_build(package: Package, project: ProjectFile) -> bool:
    """In a crate, only Alire finds the projects that are not named by a path in the source."""
    source = package.source
    if source.nearest("alire.toml", project.path) is None:
        return True
    paths = [project.path]
    for path in paths:  # it grows as it is walked
        for name in ProjectFile(source, path).imports:
            needed = posixpath.normpath(posixpath.join(posixpath.dirname(path), name))
            if needed not in source:
                return False
            paths += {needed}.difference(paths)
    return True


RUNNER = GprBuild()
