"""Maven with Surefire or Failsafe. A whole build is one run, with a total for each module."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from ...core.records import CheckKind
from ..logs.reader import LineReader, on
from .protocol import Output, Runner, Setup

if TYPE_CHECKING:
    from ..change import Change
    from ..detection.package import Package


_LEVEL = r"(?:\[(?:INFO|WARNING|WARN|ERROR)\] )?"
_COUNTS = r"Tests run: (\d+), Failures: (\d+), Errors: (\d+), Skipped: (\d+)"
_NOT_STARTED = (
    r"\[(?:ERROR|FATAL)\] .*(?:could not be resolved:|Could not resolve dependencies for).*",
    r"\[(?:ERROR|FATAL)\] .*(?:Non-resolvable \w+ POM|in offline mode|Could not transfer art).*",
    r"\[ERROR\] (?:No plugin found for prefix|Could not create local repository).*",
    r"\[ERROR\] .*(?:invalid target release|release version \d+ not supported).*",
    r"(?:Error: |The )JAVA_HOME .*not defined correctly.*",
    r"(?:wget|curl): Failed to fetch .*",  # the wrapper
)
_CHOICE_OF_A_PLUGIN = r"<(?:exclude|include|skip|test|groups)>[^<]*"
_CHOICE = (
    r"(?:<|-D)(?:skipTests|test(?==)|excludedGroups|testFailureIgnore|testExclude"
    r"|maven\.test\.(?:skip|failure\.ignore)|surefire\.excludes)\b[^<\s]*"
)


class MavenReader(LineReader):
    runner = "maven"
    is_file = False  # one of Surefire's text reports, which has one class and no total

    def reset(self) -> None:
        self.headed = False  # with -q there is neither a first line nor a last
        self.unsummed = False  # classes have run since the last total

    @on(r"\[INFO\] Scanning for projects")
    def header(self) -> None:
        if not (self.current and self.unsummed):  # or else a test runs Maven
            self.begin()
            self.open()
            self.headed = True

    @on(r"\[INFO\] -++< (\S+) >-++$")
    def module(self, name: str) -> None:
        self.run.unit(name)

    @on(r"\[INFO\] --- (?:maven-)?(?:surefire|failsafe)\b")
    def test_goal(self) -> None:
        self.open().add()

    @on(r"Test set: ")
    def text_report(self) -> None:
        self.is_file = True

    @on(_LEVEL + r" T E S T S$")
    def tests_begin(self) -> None:
        self.open()
        self.unsummed = True

    @on(rf"{_LEVEL}{_COUNTS}, Time elapsed.*?(?: in (\S+))?$")
    def test_class(self, ran: str, failures: str, errors: str, skipped: str, name: str) -> None:
        run = self.open()
        if self.is_file:
            self.total(ran, failures, errors, skipped, "")
        self.unsummed = True
        run.unit(name)
        if int(failures) + int(errors):
            run.red = "a test failed"

    @on(
        _LEVEL
        + r"([^\s(]++)(?:\(([\w.$]++)\))?(\S*+) ++(?:-- )?Time elapsed.*<<< (?:FAILURE|ERROR)!"
    )
    def failure(self, name: str, owner: str, parameters: str) -> None:
        self.capture(
            f"{owner}.{name}" if "." in owner or owner[:1].isupper() else name + parameters
        )

    @on(rf"{_LEVEL}{_COUNTS}(?:, Flakes: (\d+))?$")
    def total(self, ran: str, failures: str, errors: str, skipped: str, flakes: str) -> None:
        run = self.run
        if self.headed and not self.line().startswith("[") and "\nResults" not in self.before():
            # a test printed it
            return
        failed = int(failures) + int(errors)
        run.add(int(ran) - failed - int(skipped), failed, int(skipped))
        run.retried(int(flakes or 0))
        if flakes and not run.failed:
            run.drop_failures()
        self.unsummed = False
        run.closed = not self.headed

    @on(r"\[ERROR\] (\S+\.(?:java|kt|scala)):? ?[\[(]\d+, ?\d+[\])] ")
    def not_compiled(self, path: str) -> None:
        self.open().fail(path, self.line() + "\n")

    @on(r"\[INFO\] BUILD (SUCCESS|FAILURE)$")
    def verdict(self, word: str) -> None:
        if word == "SUCCESS" and self.current and self.unsummed:
            return
        run = self.close()
        if word == "FAILURE":
            run.red = "the build failed"
        elif run.passed is None:
            run.kind = CheckKind.BUILD  # no goal that tests

    @on(r"\[ERROR\] Failed to execute goal (?:\S+?:)?([\w-]++)(?:.* on project \S++ (.*))?")
    def failed_goal(self, plugin: str, why: str) -> None:
        run = self.last or self.close()
        if "Coverage checks have not been met" in why and not (run.failed or run.failures):
            run.red, run.threshold = "", "a coverage threshold was missed"
        else:
            run.red = f"{plugin} failed: {why}"

    @on(r"\[(?:INFO|WARNING|ERROR)\](?: Running |$| Results)")
    def other(self) -> None:
        """Ends the output of the failure above."""


class _MavenSetup(Setup):
    def has_changed_file(self, change: Change, path: str) -> bool:
        """A POM goes back only where it chooses other tests, since it holds dependencies too."""
        if not path.endswith(("pom.xml", ".mvn/maven.config")):
            return False
        if path.endswith("pom.xml") and not (path in change.base and path in change.new):
            return False
        return _choices(change.base.text(path)) != _choices(change.new.text(path))


def _choices(text: str) -> list[str]:
    plugins = re.findall(r"(?s)maven-(?:surefire|failsafe)-plugin(.*?)</plugin>", text)
    return re.findall(_CHOICE_OF_A_PLUGIN, " ".join(plugins)) + re.findall(_CHOICE, text)


class Maven(Runner):
    name = "maven"
    output = Output(
        MavenReader,
        wrong_value=r"Assertion(?:Failed)?Error|ComparisonFailure",
        not_started="|".join(_NOT_STARTED),
        versions={"surefire": "--- (?:maven-)?surefire(?:-plugin)?:"},
    )
    test_setup = _MavenSetup()
    ecosystem = "maven"
    manifests = r"pom\.xml"

    def detect(self, package: Package) -> None:
        if not package.has("pom.xml"):
            return
        program = "./mvnw" if package.has("mvnw") else "mvn"
        package.cover_nested()
        package.add(CheckKind.TESTS, "maven", f"{program} -B test")
        package.add(CheckKind.BUILD, "maven compile", f"{program} -B compile")


RUNNER = Maven()
