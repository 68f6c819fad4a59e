"""The Java that a command used. Every JDK says its version in a file, so nothing is run."""

import re
from collections.abc import Iterator
from pathlib import Path

from ..calls import Call, Unknown

# By these, a build tool runs the tests on another JDK than the one that starts it.
_CHOOSES_A_JDK = r"(?i)toolchain|org\.gradle\.java\.home|\bJAVA_HOME=|<jvm>|-Djvm="
_BUILD_FILES = r"pom\.xml|.*\.gradle(?:\.kts)?|gradle(?:-daemon-jvm)?\.properties"


def versions_in(call: Call) -> Iterator[tuple[str, str]]:
    if call.launcher:
        return
    if call.program in ("java", "javac"):
        yield "java", _version(call, call.find(call.step.path))
    elif call.program in ("mvn", "gradle") and not _chooses_a_jdk(call):
        home = call.variable("JAVA_HOME")
        yield "java", _version(call, call.find(f"{home}/bin/java" if home else "java"))


def _chooses_a_jdk(call: Call) -> bool:
    gradle = Path(call.variable("GRADLE_USER_HOME") or call.home / ".gradle")
    files = [call.home / ".mavenrc", Path("/etc/mavenrc")]
    if call.program == "gradle":
        files = [gradle / "gradle.properties"]
    for name, paths in call.source.by_name.items() if call.source else ():
        if re.fullmatch(_BUILD_FILES, name):
            files += [call.root / path for path in paths]
    texts = (*call.step.arguments, *map(call.text, files))
    return any(re.search(_CHOOSES_A_JDK, text) for text in texts)


def _version(call: Call, program: Path) -> str:
    # Up to Java 8, the program lies one folder deeper, in `jre`.
    for home in program.resolve().parents[1:3]:
        if found := re.search(r'(?m)^JAVA_VERSION="([\w.+-]+)"', call.text(home / "release")):
            return found[1]
    raise Unknown("java")
