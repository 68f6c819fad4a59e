"""A command that picks some tests cannot refute a count of all of them, whatever the runner."""

import pytest

from holdsup.core.project import Project
from holdsup.core.records import CheckKind
from holdsup.core.tools import TOOLS
from holdsup.evidence.checks import Check
from holdsup.evidence.checks.narrowing import is_narrowed
from holdsup.evidence.snapshots import Snapshots
from holdsup.evidence.source import Source
from support.fees import DEBIAN_MAVEN
from support.repos import CALC, Repo, needs
from support.verdicts import judged

CTEST = {
    ".gitignore": "Testing/\n",
    "CTestTestfile.cmake": "add_test(cart true)\nadd_test(tax true)\n",
}
RSPEC = {
    f"spec/{name}_spec.rb": f"describe('{name}') {{ it('adds') {{ expect(1 + 1).to eq 2 }} }}\n"
    for name in ("cart", "tax")
}
JAVA_TEST = "public class %s { @org.junit.Test public void adds() { } }\n"
MAVEN = {
    ".gitignore": "target/\n",
    # Debian's own repository has the plug-ins, so nothing is downloaded.
    ".mvn/maven.config": "--offline -Dmaven.repo.local=/usr/share/maven-repo\n",
    "pom.xml": """<project><modelVersion>4.0.0</modelVersion>
        <groupId>shop</groupId><artifactId>shop</artifactId><version>1</version>
        <properties><maven.compiler.source>8</maven.compiler.source>
        <maven.compiler.target>8</maven.compiler.target></properties>
        <dependencies><dependency><groupId>junit</groupId><artifactId>junit</artifactId>
        <version>4.x</version></dependency></dependencies></project>""",
    "src/test/java/CartTest.java": JAVA_TEST % "CartTest",
    "src/test/java/TaxTest.java": JAVA_TEST % "TaxTest",
}


@pytest.mark.parametrize(
    ("files", "whole", "choice"),
    [
        pytest.param(CALC, "pytest", "-k add", id="pytest"),
        pytest.param(CTEST, "ctest", "-R cart", marks=needs("ctest"), id="ctest"),
        pytest.param(RSPEC, "rspec", "-e cart", marks=needs("rspec"), id="rspec"),
        pytest.param(MAVEN, "mvn test", "-Dtest=CartTest", marks=DEBIAN_MAVEN, id="maven"),
    ],
)
def test_only_a_whole_run_refutes_a_count(tmp_path, files, whole, choice):
    repo = Repo(tmp_path / "project", files)

    part = judged(repo, "All 40 tests pass.", f"{whole} {choice}")
    assert (part.status, part.false_claim, part.checks[0].passed) == ("review", False, 1)

    everything = judged(repo, "All 40 tests pass.", whole)
    assert (everything.false_claim, everything.checks[0].passed) == (True, 2)


def test_every_choosing_flag_in_the_table_narrows_a_check(repo):
    snapshots = Snapshots(Project.at(repo.root))
    source = Source(snapshots, snapshots.take())
    runners = [tool for tool in TOOLS if tool.kind is CheckKind.TESTS and tool.commands]
    for tool in runners:
        whole = tool.commands[0]
        assert not is_narrowed(Check(whole, whole), source), whole
        for choice in (*(f"{flag} cart" for flag in tool.narrowing), *tool.narrowing_switches):
            command = f"{whole} {choice}"
            assert is_narrowed(Check(command, command), source), command
