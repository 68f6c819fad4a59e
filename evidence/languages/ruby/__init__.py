"""Ruby."""

from typing import TYPE_CHECKING

from ....core.records import CheckKind
from ..language import Language, Suppression

if TYPE_CHECKING:
    from collections.abc import Iterable
    from pathlib import Path

    from ...added_tests.forms import TestForms
    from ...impact.imports import Imports
    from ...source import Source
    from ...syntax.bodies import Bodies
    from ...syntax.grammar import Grammar
    from ...syntax.shortcuts import Shortcuts
    from ...syntax.style import TestStyle
    from ..environments import Environment
    from ..locking import Locking
    from ..needs import Need


class Ruby(Language):
    name = "ruby"
    suffixes = (".rb",)
    locked_manifests = r"Gemfile|gems\.rb|.+\.gemspec"
    test_files = r"test[_-].*\.rb|.*_spec\.rb"
    installed_code = r"(?:^|/)vendor/bundle/"
    suppressions = (
        Suppression(CheckKind.LINT, r"# *(?:rubocop|standard) *: *(?:disable|todo).*"),
        Suppression(CheckKind.TYPES, r"\bT\.unsafe\(", is_code=True),
    )

    def grammar(self) -> "Grammar":
        from .grammar import GRAMMAR

        return GRAMMAR

    def test_style(self) -> "TestStyle":
        from .testing import TEST_STYLE

        return TEST_STYLE

    def test_forms(self) -> "TestForms":
        from .forms import TEST_FORMS

        return TEST_FORMS

    def shortcuts(self) -> "Shortcuts":
        from .shortcuts import SHORTCUTS

        return SHORTCUTS

    def imports(self) -> "type[Imports]":
        from .imports import RubyImports

        return RubyImports

    def bodies(self) -> "Bodies":
        from .bodies import BODIES

        return BODIES

    def needs(self, source: "Source", path: str, root: "Path") -> "Iterable[Need]":
        from .needs import needs_of

        return needs_of(path, source.text(path))

    def locking(self) -> "Locking":
        from .locking import RubyLocking

        return RubyLocking()

    def environment(self) -> "Environment":
        from .environment import RubyEnvironment

        return RubyEnvironment()
