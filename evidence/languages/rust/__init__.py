"""Rust."""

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


class Rust(Language):
    name = "rust"
    suffixes = (".rs",)
    locked_manifests = r"Cargo\.toml"
    test_files = r"tests?\.rs"
    has_inline_tests = True
    inline_test_code = r"#\[(?:cfg\(test\)|(?:\w+::)?test\b)|\bassert(?:_eq|_ne)?!"
    doctest_mark = "/// ```"
    compiler = Compiler(
        manifest="Cargo.toml",
        command="cargo check --all-targets --message-format short",
        error=r"(?m)^(\S+\.rs):(\d+):\d+: error(?:\[\w+\])?: (.+)",
        runner="cargo",
        nested_packages="--workspace",
    )
    suppressions = (Suppression(CheckKind.LINT, r"#!?\[(?:allow|expect)\([^\]\n]*\]"),)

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
        from .imports import RustImports

        return RustImports

    def with_old_tests(self, old: str, new: str) -> bytes | None:
        from .inline_tests import with_old_tests

        return with_old_tests(old, new)

    def packaging(self) -> "type[Packaging]":
        from .workspace import RustPackaging

        return RustPackaging

    def bodies(self) -> "Bodies":
        from .bodies import BODIES

        return BODIES

    def needs(self, source: "Source", path: str, root: "Path") -> "Iterable[Need]":
        from .needs import needs_of

        return needs_of(path, source.text(path))

    def locking(self) -> "Locking":
        from .locking import RustLocking

        return RustLocking()

    def environment(self) -> "Environment":
        from .environment import RustEnvironment

        return RustEnvironment()
