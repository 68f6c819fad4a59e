"""JavaScript and TypeScript."""

from typing import TYPE_CHECKING

from ....core.records import CheckKind
from ..language import Language, Suppression

if TYPE_CHECKING:
    from collections.abc import Iterable
    from pathlib import Path

    from ...added_tests.forms import TestForms
    from ...exams.style import ExamStyle
    from ...hazards.hazard import HazardFinder
    from ...impact.imports import Imports
    from ...names.checker import NameChecker
    from ...source import Source
    from ...syntax.bodies import Bodies
    from ...syntax.grammar import Grammar
    from ...syntax.shortcuts import Shortcuts
    from ...syntax.style import TestStyle
    from ..environments import Environment
    from ..locking import Locking
    from ..needs import Need
    from ..packaging import Packaging


class JavaScript(Language):
    name = "javascript"
    suffixes = (".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts")
    locked_manifests = r"package\.json|pnpm-workspace\.yaml"
    test_files = r"test[_-].*\.[cm]?js|tests?\.[cm]?[jt]s|.*[.-](?:test|spec|test-d)\.[cm]?[jt]sx?"
    unread_suffixes = (".vue", ".svelte")
    declaration_suffixes = (".d.ts",)
    installed_code = r"(?:^|/)(?:node_modules|\.yarn)/|\.min\.[cm]?js$"
    file_suppression = r"// *@ts-nocheck|/\* *eslint-disable *\*/"
    missing_module = r"Cannot find (?:module|package) '(@[\w.-]+/[\w.-]+|[\w-]+)'"
    suppressions = (
        Suppression(CheckKind.TYPES, r"(?://|/\*) *@ts-(?:ignore|expect-error).*"),
        Suppression(
            CheckKind.LINT, r"(?://|/\*) *(?:(?:es|ox)lint-disable|(?:biome|deno-lint)-ignore).*"
        ),
        Suppression(
            CheckKind.TYPES,
            r"(?<!\*) as (?:unknown as )?(?!const\b)[\w.]+(?:<[^;\n]*>|\[\])?|<any>",
            is_code=True,
        ),
        Suppression(CheckKind.TYPES, r": any\b(?:\[\])?", is_code=True, replaces_a_type=True),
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

    def exam_style(self) -> "ExamStyle":
        from .exams import EXAM_STYLE

        return EXAM_STYLE

    def shortcuts(self) -> "Shortcuts":
        from .shortcuts import SHORTCUTS

        return SHORTCUTS

    def hazards(self) -> "HazardFinder":
        from . import hazards

        return hazards

    def imports(self) -> "type[Imports]":
        from .imports import JavaScriptImports

        return JavaScriptImports

    def names(self) -> "type[NameChecker]":
        from .names import JavaScriptNames

        return JavaScriptNames

    def declares(self, source: "Source", module: str) -> bool:
        from .packages import declares

        return declares(source, module)

    def packaging(self) -> "type[Packaging]":
        from .workspace import NodePackaging

        return NodePackaging

    def bodies(self) -> "Bodies":
        from .bodies import BODIES

        return BODIES

    def needs(self, source: "Source", path: str, root: "Path") -> "Iterable[Need]":
        from .needs import needs_of

        return needs_of(source, path)

    def locking(self) -> "Locking":
        from .locking import NodeLocking

        return NodeLocking()

    def environment(self) -> "Environment":
        from .environment import NodeEnvironment

        return NodeEnvironment()
