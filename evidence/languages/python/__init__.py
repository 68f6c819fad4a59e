"""Python."""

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


class Python(Language):
    name = "python"
    suffixes = (".py",)
    locked_manifests = r"pyproject\.toml|Pipfile|.+\.in"
    test_files = r"test[_-].*\.py|tests?\.py"
    unread_suffixes = (".pyi",)
    declaration_suffixes = (".pyi",)
    installed_code = r"(?:^|/)site-packages/"
    file_suppression = (
        r"# *(?:(?:ruff|flake8): *noqa|mypy: *ignore-errors|pylint: *skip-file|type: *ignore)"
    )
    doctest_mark = ">>> "
    missing_module = r"No module named '([\w-]+)'"
    suppressions = (
        Suppression(CheckKind.TYPES, r"# *(?:type|pyright|ty|pyrefly): *ignore(?:\[[^\]]*\])?"),
        Suppression(CheckKind.TYPES, r"# *(?:mypy: *disable-error-code|pyright: *report\w+=f).*"),
        Suppression(CheckKind.LINT, r"# *(?:(?:\w+: *)?(?i:noqa)|nosec|pylint: *disable).*"),
        Suppression(CheckKind.TYPES, r"\b(?:\w+\.)?cast\((?:[^,\[\n]|\[.*\])+, ", is_code=True),
        Suppression(
            CheckKind.TYPES,
            r"(?::|->) (?:\w+\.)?Any\b",
            is_code=True,
            may_be_added=False,  # that is what no annotation meant
            replaces_a_type=True,
        ),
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
        from .imports import PythonImports

        return PythonImports

    def names(self) -> "type[NameChecker]":
        from .names import PythonNames

        return PythonNames

    def declares(self, source: "Source", module: str) -> bool:
        from .requirements import declares

        return declares(source, module)

    def with_old_doctests(self, path: str, old: str, new: str) -> bytes | None:
        if ">>>" not in old:
            return None
        from .doctests import with_old_doctests

        return with_old_doctests(path, old, new)

    def packaging(self) -> "type[Packaging]":
        from .workspace import PythonPackaging

        return PythonPackaging

    def bodies(self) -> "Bodies":
        from .bodies import BODIES

        return BODIES

    def needs(self, source: "Source", path: str, root: "Path") -> "Iterable[Need]":
        from .needs import needs_of

        return needs_of(path, source.text(path))

    def locking(self) -> "Locking":
        from .locking import PythonLocking

        return PythonLocking()

    def environment(self) -> "Environment":
        from .environment import PythonEnvironment

        return PythonEnvironment()
