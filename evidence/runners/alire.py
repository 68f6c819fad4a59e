"""Alire. Its `alr test` is another command in each major version.

In 1.x it tests the crates of the index. In 2.x it runs the test actions with their output hidden,
or only builds. `alr action test` is the same in all. 3.0 adds a runner, set up by a `[test]` table.
"""

from __future__ import annotations

import posixpath
import shlex
from typing import TYPE_CHECKING

from ...core.records import CheckKind
from ...core.tables import as_list, as_strings, as_table
from ..logs.reader import LineReader, on
from ..logs.run import FAILED, PASSED, SKIPPED
from .protocol import Output, Runner, Setup, Written

if TYPE_CHECKING:
    from collections.abc import Iterator
    from pathlib import Path

    from ...core.commands import Step
    from ...core.records import Json
    from ..checks.expansion import Expansion
    from ..detection.package import Package
    from ..source import Source

_MANIFEST = "alire.toml"
_ALR = "alr --non-interactive"
_NOT_STARTED = (
    r"(?:ERROR|error): (?:Current folder is not empty|Could not add community index"
    r"|Cannot load metadata|Mismatch between versions|.*[Ii]ndex version).*"
)
_OUTCOMES = {"PASS": PASSED, "FAIL": FAILED, "SKIP": SKIPPED}


class AlireReader(LineReader):
    runner = "alire"
    is_testing = False

    @on(r"No actions to run\.$")
    def nothing(self) -> None:
        self.close().count(0)

    @on(r"ERROR: Command (\[.*\]) exited with code (\d+)$")
    def action_failed(self, command: str, code: str) -> None:
        if self.is_testing and '["gprbuild"' not in command:
            self.close().red = f"{command} ended with exit code {code}"

    @on(r"(?:Note:|ⓘ) Running test actions for ")
    def actions(self) -> None:
        self.is_testing = True

    @on(r"(?:Note:|ⓘ) Testing local crate: ")
    @on(r"(?:Warning:|warn:|⚠) no test runner defined")
    def hidden(self) -> None:
        self.open().stopped = "`alr test` may only have built the crate; use `alr action test`"

    @on(r"PASS: \d+ FAIL: [1-9].* Done$")
    def hidden_failure(self) -> None:
        self.close().red = "`alr test` failed"

    @on(r"\[ (PASS|FAIL|SKIP) \] +(?:[\d-][\w:.-]*+ +)?(\S+)")
    def test(self, word: str, name: str) -> None:
        """Many programs print such lines, so they count only once the total follows."""
        self.run.record(name, _OUTCOMES[word])
        if word == "FAIL":
            self.capture(name, self.run)

    @on(r"Total: \d+ tests$")
    def total(self) -> None:
        if self.current:
            self.close()


class Alire(Runner):
    name = "alire"
    output = Output(AlireReader, not_started=_NOT_STARTED)
    test_setup = Setup(keys={_MANIFEST: [("actions",), ("test",)]})
    ecosystem = "ada"
    manifests = r"alire\.toml"

    def detect(self, package: Package) -> None:
        if not package.has(_MANIFEST) or not package.program("alr") or _download(package):
            return
        package.add(CheckKind.BUILD, "alr build", f"{_ALR} build")
        for name, command in _tests(package):
            package.add(CheckKind.TESTS, name, command)

    def hints(self, package: Package) -> list[Written]:
        if not package.has(_MANIFEST):
            return []
        objection = _download(package) if package.program("alr") else "alr is not installed"
        file = posixpath.normpath(f"{package.folder}/{_MANIFEST}")
        commands = (command for _, command in _tests(package))
        return [Written(each, file, package.folder, "test", objection or "") for each in commands]

    def follow(self, step: Step, source: Source, expansion: Expansion) -> list[str]:
        """It leads to no script. It keeps a command in CI or notes from being taken unasked."""
        if "alr" not in (step.program, *step.launcher):
            return []
        manifest = source.nearest(_MANIFEST, f"{expansion.cwd}/file") or _MANIFEST
        is_alr_test = step.tool and step.tool.name == self.name and "action" not in step.arguments
        if download := _download_in((source.snapshots.project.root / manifest).parent):
            expansion.objections.append(download)
        elif is_alr_test and "test" not in source.table(manifest):
            expansion.objections.append("`alr test` may only build the crate")
        return []


def _tests(package: Package) -> Iterator[tuple[str, str]]:
    from .shared.ada import is_heard, test_command, test_projects

    manifest = package.table(_MANIFEST)
    if "test" in manifest:
        yield "alr test", f"{_ALR} test"
    elif any(map(_runs_tests, map(as_table, as_list(manifest.get("actions"))))):
        # In 1.x an action does not generate the crate's configuration, and in none does it build.
        yield "alr action test", f"{_ALR} build && {_ALR} action test"
    else:
        for project in test_projects(package):
            name = posixpath.basename(project.path)
            build = f"{_ALR} build && {_ALR} exec -- gprbuild -p -P {shlex.quote(name)}"
            if is_heard(package, project):
                yield name, test_command(package, project, build)


def _runs_tests(action: Json) -> bool:
    """Many a test action only builds."""
    from ...core.commands import read_command

    steps = read_command(shlex.join(as_strings(action.get("command")))).steps
    builds = (CheckKind.BUILD,)
    doing = [step for step in steps if step.kinds != builds and step.program != "cd"]
    return action.get("type") == "test" and any(not step.runs_no_check for step in doing)


def _download(package: Package) -> str | None:
    """A crate for the tests lies inside the crate, and has dependencies of its own."""
    from ..layout import belongs_to_tests

    manifests = (path for path in package.files if posixpath.basename(path) == _MANIFEST)
    crates = [each for each in manifests if each.count("/") <= 1 and belongs_to_tests(each)]
    folders = ((package.root / package.folder / each).parent for each in (_MANIFEST, *crates))
    return next(filter(None, map(_download_in, folders)), None)


def _download_in(crate: Path) -> str | None:
    from ..languages.ada.alire import first_download

    wanted = first_download(crate)
    return wanted and f"Alire would first download {wanted}: run `alr build` once"


RUNNER = Alire()
