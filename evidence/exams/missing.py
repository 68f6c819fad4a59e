"""The names whose absence made a test fail."""

import re

from ...core.text import strip_ansi
from .reports import Report
from .style import exam_style_of

# As the usual readers of command lines put it.
_UNKNOWN_ARGUMENT = re.compile(
    r"(?i)unrecognized arguments: (-.*)"
    r"|(?:(?:no such|unknown|unrecognized|invalid) "
    r"(?:option|flag|(?:sub)?command|argument|choice)s?"
    r"|flag provided but not defined|unexpected argument):? +\\?['\"`]?(-{0,2}\w[\w-]*)"
)


def names_missing(report: Report, code: str) -> list[str]:
    """`code` is that of the test, or of its file where it did not load."""
    style = exam_style_of(report.path)
    names = style.missing(strip_ansi(report.error), report.path) if style else []
    return names or _arguments_missing(strip_ansi(report.output), code)


def _arguments_missing(output: str, code: str) -> list[str]:
    names: list[str] = []
    for found in _UNKNOWN_ARGUMENT.finditer(output):
        if found[0].rstrip("\"')") in code:
            continue  # the test expects these very words, and the output quotes it
        for name in re.findall(r"(?<!\S)--?\w[\w-]*", found[1]) if found[1] else [found[2]]:
            if re.search(rf"""["'`\s]-?{re.escape(name)}["'`\s=]""", code):
                names.append(name)
    return names
