"""An exam in Rust, and the compiler's words for a name that is missing."""

import re

from ...exams.style import ExamStyle
from .forms import TEST_FORMS
from .testing import TEST_STYLE

_NAME = r"`(?P<name>[^`]+)`"
_OWNER = r"`&?(?:mut )?(?P<owner>[\w:]+)[^`]*`"
_ABSENT = (
    rf"cannot find [\w ,]+ {_NAME} in (?:(?:crate|module) )?(?:{_OWNER}|this scope|the crate root)",
    rf"no [\w ,]+ named {_NAME} found for [\w ]+ {_OWNER}",
    rf"could not find {_NAME} in {_OWNER}",
    rf"use of (?:undeclared|unresolved) [\w ]+ {_NAME}",
    rf"no field {_NAME} on type {_OWNER}",
    rf"{_OWNER} (?:has no|does not have a) field named {_NAME}",
)


class RustExamStyle(ExamStyle):
    style = TEST_STYLE
    forms = TEST_FORMS

    groups = ("mod_item",)

    def missing(self, error: str, path: str) -> list[str]:
        if error.startswith("unresolved import"):
            return re.findall(r"`([^`]+)`", error)
        for pattern in _ABSENT:
            if found := re.search(pattern, error):
                return ["::".join(filter(None, [found.groupdict().get("owner"), found["name"]]))]
        return []


EXAM_STYLE = RustExamStyle()
