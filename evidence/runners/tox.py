"""tox, which runs other tools in one environment after another, or in several at once."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from ...core.records import CheckKind
from ...core.text import listing
from ..logs.reader import LineReader, on
from ..logs.run import Role, Run
from .protocol import Output, Runner, Setup
from .shared import python

if TYPE_CHECKING:
    from ..detection.package import Package


_NAME = r"([\w.-]++)"
# Factors of an environment's name.
_OF_TESTS = r"(?:py|pypy|cpython)[\d.]*t?|[23]\.\d+t?|unit|integration|functional|smoke"
_OF_OTHER_WORK = r"docs?|format|fmt|style"


def _is_for_tests(environment: str) -> bool:
    """Going by its name alone. One that says nothing, such as `ci`, may run anything."""
    from ...core.launchers import kind_of_script

    factors = re.split("[-_]", environment)
    kinds = set(map(kind_of_script, factors)) - {None}
    if kinds - {CheckKind.TESTS} or any(re.fullmatch(_OF_OTHER_WORK, each) for each in factors):
        return False
    return bool(kinds) or any(re.fullmatch(_OF_TESTS, each) for each in factors)


class ToxReader(LineReader):
    """In parallel mode, tox shows only the environments that fail, or with -o, all at once."""

    runner = "tox"
    kind = CheckKind.OTHER
    role = Role.WRAPPER

    def reset(self) -> None:
        self.shown: set[str] = set()  # environments whose commands are in the log
        self.ended: set[str] = set()
        self.running: set[str] = set()
        self.withheld: list[str] = []  # green environments of tests that are not shown
        self.skipped: list[str] = []
        self.mixed: Run | None = None

    @on(rf"{_NAME}: commands(?:_pre|_post)?\[\d+\]>")
    def command(self, environment: str) -> None:
        self.old_command(environment)
        self.shown.add(environment)
        if environment not in self.ended:  # output that was held back follows the line of its end
            self.running.add(environment)
        if len(self.running) > 1 and self.mixed is None:
            self.mixed = self.aside(Role.MIXED)
            self.mixed.opened = True
            self.mixed.start = self.run.start
        self.run.launched += 1

    @on(rf"{_NAME} run-test: commands\[")
    def old_command(self, environment: str) -> None:
        self.open()
        self.aside(Role.HEADING).place = environment

    @on(rf"{_NAME}: (?:OK [✔+]|SKIP [⚠?]) ++in ")
    def environment_ended(self, environment: str) -> None:
        self.open()
        self.ended.add(environment)
        self.running.discard(environment)
        self.aside(Role.HEADING).place = f"after-{environment}"

    @on(rf" *+{_NAME}: FAIL (?:code|[✖!])")
    @on(rf"ERROR: +{_NAME}: (?:commands failed|InterpreterNotFound)")
    def failed(self, environment: str) -> None:
        self.environment_ended(environment)
        self.run.red = f"the environment {environment} failed"

    # Without `cmd`, the environment ran no command, as with --notest, or tox was told to be quiet.
    @on(rf"  {_NAME}: (OK|SKIP|NOT AVAILABLE|IGNORED FAIL code -?\d+) \([\d.]++(=setup.*\+cmd)?")
    def listed(self, environment: str, status: str, ran_commands: str) -> None:
        self.environment_ended(environment)
        if status in ("SKIP", "NOT AVAILABLE"):
            self.skipped.append(environment)
        is_withheld = status == "OK" and ran_commands and environment not in self.shown
        if is_withheld and _is_for_tests(environment):
            self.withheld.append(environment)

    @on(r"  (congratulations :\)|evaluation failed :\()")
    def verdict(self, words: str) -> None:
        self.open()
        run = self.close()
        if "failed" in words:
            run.red = run.red or "an environment failed"
        if self.mixed and not self.running:
            self.mixed.closed = True
            self.mixed.end = run.end
            self.mixed.launched = run.launched
        if self.withheld and not run.red:
            self._speak_for_withheld(run)

    def _speak_for_withheld(self, tox: Run) -> None:
        run = self.aside(Role.WITHHELD)
        run.kind = CheckKind.TESTS
        run.start = tox.start
        run.opened = run.closed = run.executed = True
        run.notes.append(f"parallel mode hid the output of {listing(self.withheld)}")
        if self.skipped:
            run.notes.append(f"{listing(self.skipped)} did not run")


class Tox(Runner):
    name = "tox"
    output = Output(
        ToxReader,
        not_started=r"\S+: (?:failed with|skipped because) could not find python interpreter.*"
        r"|ERROR: +\S+: InterpreterNotFound.*",
    )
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
        # Under `--clean` it could not fetch one.
        if python.needs_a_runner(package) and not (package.is_clean or package.program("pytest")):
            package.add(CheckKind.TESTS, "tox", "tox -e py")


RUNNER = Tox()
