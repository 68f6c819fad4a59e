"""An exam in Python: its docstrings, and the errors that say a name is missing."""

import ast
import builtins
import inspect
import re
import warnings

from tree_sitter import Node

from ...exams.style import ExamStyle
from ...syntax import trees
from ...syntax.cases import Definition
from ...syntax.patterns import either
from .forms import TEST_FORMS
from .grammar import GRAMMAR
from .testing import TEST_STYLE

_ABSENT = (
    r"cannot import name '(?P<name>\w+)' from '(?P<owner>[\w.]+)'",
    r"No module named '(?P<name>[\w.]+)'",
    r"(?:module|type object) '(?P<owner>[\w.]+)' has no attribute '(?P<name>\w+)'",
    r"'(?P<owner>[\w.]+)' object (?:at \S+ )?has no attribute '(?P<name>\w+)'",
    r"<(?:module|class) '(?P<owner>[\w.]+)'.*> (?:has no|does not have the) "
    r"attribute '(?P<name>\w+)'",
    r"got an unexpected keyword argument '(?P<name>\w+)'",
    r"fixture '(?P<name>\w+)' not found",
    r"NameError: name '(?P<name>\w+)' is not defined",
)


class PythonExamStyle(ExamStyle):
    style = TEST_STYLE
    forms = TEST_FORMS

    groups = ("class_definition",)
    directive = either(r"#\s*(?:noqa|type:|pylint:|pragma|fmt:|ruff:|pyright:|-\*-)|#!")
    nothing = "..."

    def is_test(self, function: Definition) -> bool:
        return function.name.startswith("test") and super().is_test(function)

    def documentation(self, node: Node) -> str:
        statements = GRAMMAR.parts(node.child_by_field_name("body"))
        parts = GRAMMAR.parts(statements[0]) if statements else []
        if not parts or parts[0].type not in ("string", "concatenated_string"):
            return ""
        if statements[0].type != "expression_statement":
            return ""
        try:
            with warnings.catch_warnings(action="ignore"):  # of an escape that means nothing
                value = ast.literal_eval(f"({trees.text_of(parts[0])})")
        except (SyntaxError, ValueError):
            return ""
        return inspect.cleandoc(value).strip() if isinstance(value, str) else ""

    def missing(self, error: str, path: str) -> list[str]:
        for pattern in _ABSENT:
            if found := re.search(pattern, error):
                owner = found.groupdict().get("owner") or ""
                # What a string or None lacks shows a wrong value, and no missing name.
                if owner == "NoneType" or isinstance(getattr(builtins, owner, None), type):
                    return []
                return [f"{owner}.{found['name']}" if owner else found["name"]]
        return []


EXAM_STYLE = PythonExamStyle()
