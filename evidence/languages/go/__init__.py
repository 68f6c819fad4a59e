"""Go."""

from typing import TYPE_CHECKING

from ..language import Compiler, Language

if TYPE_CHECKING:
    from ..environments import Environment


class Go(Language):
    name = "go"
    suffixes = (".go",)
    test_files = r".*_test\.go"
    compiler = Compiler(
        manifest="go.mod",
        command="go build -o /dev/null ./...",
        # A module that cannot be downloaded is reported in the same form as a fault in the code.
        error=r"(?m)^(\S+\.go):(\d+):\d+: (?!.*(?:dial tcp|lookup|proxy))(.+)",
        runner="go",
        whole_package="./...",
    )

    def environment(self) -> "Environment":
        from .environment import GoEnvironment

        return GoEnvironment()
