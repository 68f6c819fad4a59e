"""CTest, and the CMake build before it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ...core.records import CheckKind
from ..logs.reader import LineReader, on
from ..logs.run import PASSED, SKIPPED
from .protocol import Output, Runner

if TYPE_CHECKING:
    from ..detection.package import Package


class CTestReader(LineReader):
    runner = "ctest"

    @on(r"Test project (.+)")
    def header(self, folder: str) -> None:
        self.begin()
        self.open().setting = folder

    @on(r" *+(?:\d+/\d+ )?Test +#\d+: (.+?) \.*+ *+(Passed|\*\*\*.*?) +[\d.]++ sec$")
    def test(self, name: str, status: str) -> None:
        run = self.open()
        run.drop_failure(name)  # --repeat until-pass
        if status == "Passed":
            run.case(name, PASSED)
        elif "Skipped" in status or "Disabled" in status:
            run.case(name, SKIPPED)
        else:
            self.capture(name)

    @on(r" +Start +\d+: ")
    def started(self) -> None:
        """Ends the output of the failure above."""

    @on(r"\d+% tests passed(?:, (\d+) tests? failed)? out of (\d+)$")
    def summary(self, failed: str, total: str) -> None:
        run = self.close()
        # The total leaves out disabled tests, and counts skipped ones as passed.
        skipped = list(run.cases.values()).count(SKIPPED)
        passed = len(run.cases) - skipped - len(run.failures)
        if len(run.cases) < int(total):
            passed = int(total) - int(failed or 0) - skipped
        run.count(passed, int(failed or 0), skipped)

    @on(r"[ \t]++\d+ - (.+) \((?!Skipped|Disabled)[A-Za-z _]++\)(?: .*)?$")
    def listed(self, name: str) -> None:
        if self.last and self.last.failed:
            self.last.fail(name)

    @on(r"No tests were found!!!")
    def nothing(self) -> None:
        self.close().count(0)


class CTest(Runner):
    name = "ctest"
    output = Output(
        CTestReader, versions={"gfortran": "-- The Fortran compiler identification is GNU "}
    )
    ecosystem = "cmake"
    manifests = r"CMakeLists\.txt"

    def detect(self, package: Package) -> None:
        lists = package.text("CMakeLists.txt").lower()
        if "project(" not in lists.replace(" ", ""):
            return
        package.cover_nested()
        if package.checks.get("fpm"):  # it builds and runs the same tests
            return
        # A folder of our own, since the user's build folder points at the user's files.
        build = "cmake -S . -B .holdsup-build && cmake --build .holdsup-build"
        package.add(CheckKind.BUILD, "cmake", build)
        if "enable_testing" in lists or "ctest" in lists:
            command = f"{build} && ctest --test-dir .holdsup-build --output-on-failure"
            package.add(CheckKind.TESTS, "ctest", command)


RUNNER = CTest()
