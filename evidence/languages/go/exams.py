"""An exam in Go, and the compiler's words for a name that is missing."""

import re

from ...exams.style import ExamStyle
from ...syntax import trees
from ...syntax.cases import Definition
from ...syntax.patterns import either
from .forms import TEST_FORMS
from .testing import TEST_STYLE

_ABSENT = re.compile(
    r"undefined: ([\w.]+)"
    r"|\(type \*?([\w.]+)\S* has no field or method (\w+)"
    r"|unknown field (\w+) in struct literal"
    r"|no required module provides package ([^\s;]+)"
    r"|package (\S+) is not in (?:std|GOROOT)"
)


class GoExamStyle(ExamStyle):
    style = TEST_STYLE
    forms = TEST_FORMS

    directive = either(r"//(?:go:|nolint|lint:| ?\+build)")

    def is_test(self, function: Definition) -> bool:
        """A suite's methods are subtests of the function that runs it."""
        if function.is_method or not function.path.endswith("_test.go"):
            return False
        if function.name.startswith("Example"):
            return bool(re.search(r"(?i)// *(?:unordered )?output:", trees.text_of(function.body)))
        return super().is_test(function) or bool(re.match(r"Fuzz(?![a-z])", function.name))

    def missing(self, error: str, path: str) -> list[str]:
        return [".".join(filter(None, groups)) for groups in _ABSENT.findall(error)]


EXAM_STYLE = GoExamStyle()
