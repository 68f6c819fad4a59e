"""tox, which runs other tools in one environment after another."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ...core.records import CheckKind
from ..logs.reader import LineReader, on
from ..logs.run import Role
from .protocol import Output, Runner, Setup
from .shared import python

if TYPE_CHECKING:
    from ..detection.package import Package


class ToxReader(LineReader):
    runner = "tox"
    kind = CheckKind.OTHER
    role = Role.WRAPPER

    @on(r"([\w.-]++)(?:: commands(?:_pre|_post)?\[\d+\]>| run-test: commands\[)")
    def command(self, environment: str) -> None:
        self.open()
        self.aside(Role.HEADING).place = environment

    @on(r"([\w.-]++): (?:OK ✔|SKIP ⚠) in ")
    def environment_ended(self, environment: str) -> None:
        self.open()
        self.aside(Role.HEADING).place = f"after-{environment}"

    @on(r" *+([\w.-]++): FAIL (?:code|✖)")
    @on(r"ERROR: +([\w.-]++): (?:commands failed|InterpreterNotFound)")
    def failed(self, environment: str) -> None:
        self.environment_ended(environment)
        self.run.red = f"the environment {environment} failed"

    @on(r"  (congratulations :\)|evaluation failed :\()")
    def verdict(self, words: str) -> None:
        self.open()
        run = self.close()
        if "failed" in words:
            run.red = run.red or "an environment failed"


class Tox(Runner):
    name = "tox"
    output = Output(ToxReader)
    test_setup = Setup(
        r"tox\.(?:ini|toml)",
        keys={"pyproject.toml": [("tool", "tox")]},
        sections={"setup.cfg": ["tox:", "testenv"]},
    )
    ecosystem = python.ECOSYSTEM
    manifests = r"tox\.ini"

    def detect(self, package: Package) -> None:
        has_own_file = package.has("tox.ini", "tox.toml")
        if not has_own_file and "[tool.tox" not in package.text("pyproject.toml"):
            return
        # tox builds an environment first, so a pytest that is installed already is quicker.
        if python.needs_a_runner(package) and not package.program("pytest"):
            package.add(CheckKind.TESTS, "tox", "tox -e py")


RUNNER = Tox()
