"""The JVM, and what is built for it."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from ..calls import Call
from ..environments import Build, Copying, Environment, Toolchain
from .versions import versions_in

if TYPE_CHECKING:
    from ..installing import Installer


class JavaToolchain(Toolchain):
    locations = ("JAVA_HOME",)

    def versions(self, call: Call) -> Iterable[tuple[str, str]]:
        return versions_in(call)


class JavaCopying(Copying):
    builds = (Build((".java", ".kt", ".scala"), (".class",)),)


class JavaEnvironment(Environment):
    import_variables = ("CLASSPATH",)

    toolchain = JavaToolchain()
    copying = JavaCopying()

    def installer(self) -> "Installer":
        from ..installing import NoSafeFetch

        reasons = {
            r"pom\.xml": "Maven runs the project's extensions as it fetches",
            r"(?:build|settings)\.gradle(?:\.kts)?": "Gradle runs the build script as it fetches",
        }
        return NoSafeFetch(("maven", "gradle"), r"mvnw?|gradlew?", reasons)
