"""Go."""

from typing import TYPE_CHECKING

from ....core.records import CheckKind
from ..language import Compiler, Language, Suppression

if TYPE_CHECKING:
    from collections.abc import Iterable
    from pathlib import Path

    from ...added_tests.forms import TestForms
    from ...exams.style import ExamStyle
    from ...impact.imports import Imports
    from ...source import Source
    from ...syntax.bodies import Bodies
    from ...syntax.grammar import Grammar
    from ...syntax.shortcuts import Shortcuts
    from ...syntax.style import TestStyle
    from ..environments import Environment
    from ..locking import Locking
    from ..needs import Need
    from ..packaging import Packaging


class Go(Language):
    name = "go"
    suffixes = (".go",)
    locked_manifests = r"go\.mod"
    test_files = r".*_test\.go"
    compiler = Compiler(
        manifest="go.mod",
        command="go build -o /dev/null ./...",
        # A module that cannot be downloaded is reported in the same form as a fault in the code.
        error=r"(?m)^(\S+\.go):(\d+):\d+: (?!.*(?:dial tcp|lookup|proxy))(.+)",
        runner="go",
        whole_package="./...",
    )
    suppressions = (Suppression(CheckKind.LINT, r"// ?(?:nolint|lint:ignore|#nosec).*"),)

    def grammar(self) -> "Grammar":
        from .grammar import GRAMMAR

        return GRAMMAR

    def test_style(self) -> "TestStyle":
        from .testing import TEST_STYLE

        return TEST_STYLE

    def test_forms(self) -> "TestForms":
        from .forms import TEST_FORMS

        return TEST_FORMS

    def exam_style(self) -> "ExamStyle":
        from .exams import EXAM_STYLE

        return EXAM_STYLE

    def shortcuts(self) -> "Shortcuts":
        from .shortcuts import SHORTCUTS

        return SHORTCUTS

    def imports(self) -> "type[Imports]":
        from .imports import GoImports

        return GoImports

    def packaging(self) -> "type[Packaging]":
        from .workspace import GoPackaging

        return GoPackaging

    def bodies(self) -> "Bodies":
        from .bodies import BODIES

        return BODIES

    def needs(self, source: "Source", path: str, root: "Path") -> "Iterable[Need]":
        from .needs import needs_of

        return needs_of(source, path, root)

    def locking(self) -> "Locking":
        from .locking import GoLocking

        return GoLocking()

    def environment(self) -> "Environment":
        from .environment import GoEnvironment

        return GoEnvironment()
