"""An Ada package's projects, and the commands that build and run its test programs."""

import posixpath
import re
import shlex
from collections.abc import Iterator

from ...detection.package import Package
from ...languages.ada.projects import ProjectFile
from ...layout import belongs_to_tests
from ...source import inside
from .. import runner_named
from ..formats.aunit import PROGRAM_FAILED

# Right in the package, or at most two folders down. Deeper ones are what a test suite works on.
_OF_TESTS = re.compile(
    r"(?i)(?:(?:unit_?|reg)?tests?|testsuite)/(?:(?:harness|unit\w*|driver)/)?[^/]+\.gpr"
    r"|(?:[\w-]*[_-])?(?:unit_?)?(?:tests?|testsuite)(?:[_-][\w-]*)?\.gpr"
)
_OWN_FOLDER = ".holdsup-build"
_SAYS_HOW_IT_WENT = r"(?i)Set_Exit_Status|OS_Exit"
_READABLE_REPORTER = r"(?i)AUnit\.Reporter\.(?:Text|XML|GNATtest)\b"


def own_projects(package: Package) -> list[ProjectFile]:
    """Those that build the package itself."""
    paths = (path for path in package.files if re.fullmatch(r"[^/]+\.gpr", path))
    return [each for each in _read(package, paths) if not _is_of_tests(package, each.path)]


def test_projects(package: Package) -> list[ProjectFile]:
    """None where a Makefile says how the tests are run, and from which folder."""
    if runner_named("make").scripts(package, ("test", "tests", "check").__contains__):
        return []
    paths = (path for path in package.files if path.endswith(".gpr"))
    found = [each for each in _read(package, paths) if _is_of_tests(package, each.path)]
    return [each for each in found if each.mains] if found and _has_code(package) else []


def is_heard(package: Package, project: ProjectFile) -> bool:
    """False for an AUnit driver whose failures show neither in its output nor in its exit code."""
    for main in project.mains:
        name = main if "." in main else f"{main}.adb"
        text = "\n".join(map(package.source.text, package.source.by_name.get(name, ())))
        if not re.search(r"(?i)\bAUnit\b", text) or re.search(_SAYS_HOW_IT_WENT, text):
            continue
        if not re.search(_READABLE_REPORTER, text) or re.search(r"(?i)\bSet_File\b", text):
            return False
    return True


def test_command(package: Package, project: ProjectFile, build: str) -> str:
    """`build` takes GPRbuild's own arguments. All of it runs in the project file's folder."""
    steps: list[str] = []
    if project.folder != package.folder:
        steps.append(f"cd {shlex.quote(posixpath.relpath(project.folder, package.folder))}")
    known = [project.program_of(main) for main in project.mains]
    if all(known):
        programs = [re.sub(r"^(?![./])", "./", str(program)) for program in known]
        steps.append(build)
    else:
        steps.append(f"mkdir -p {_OWN_FOLDER}")
        programs = [f"{_OWN_FOLDER}/{posixpath.splitext(main)[0]}" for main in project.mains]
        pairs = zip(project.mains, programs, strict=True)
        steps += [f'{build} {main} -o "$PWD/{program}"' for main, program in pairs]
    if len(programs) == 1:
        return " && ".join([*steps, *programs])
    # Each runs whatever the others do, or an old failure would hide a new one.
    one = f'$program || {{ status=1; echo "{PROGRAM_FAILED}${{program##*/}}"; }}'
    loop = f"status=0 && for program in {' '.join(programs)}; do {one}; done && exit $status"
    return " && ".join([*steps, loop])


def _read(package: Package, paths: Iterator[str]) -> list[ProjectFile]:
    projects = (ProjectFile(package.source, inside(package.folder, path)) for path in paths)
    return [project for project in projects if not project.is_abstract]


def _is_of_tests(package: Package, path: str) -> bool:
    from_above = posixpath.relpath(path, posixpath.dirname(package.folder) or ".")
    return any(map(_OF_TESTS.fullmatch, (posixpath.relpath(path, package.folder), from_above)))


def _has_code(package: Package) -> bool:
    """A project in another language may keep Ada only as data for its tests."""
    paths = package.source.paths
    return any(path.endswith((".ads", ".adb")) and not belongs_to_tests(path) for path in paths)
