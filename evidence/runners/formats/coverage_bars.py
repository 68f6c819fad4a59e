"""How coverage tools are told the least coverage that passes."""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

# A file with a bar has this in its name or its text, and a line of a bar has the second.
FILE_CUE = r"coverage|codecov|simplecov|\bcov[_-]|_cov\b|fail.under|\bnyc|\bc8(?:rc)?\b|jacoco"
LINE_CUE = (
    r"under|line|branch|functions|statements|regions|minimum|cov|target:|threshold|informational"
    r"|100|haltonfailure|violation|project:|patch:"
)
# Where a project keeps the bar that holds unless a flag sets another.
SETTINGS = (
    "pyproject.toml", ".coveragerc", "setup.cfg", "tox.ini", "pytest.ini", "package.json", ".nycrc",
    ".nycrc.json", ".c8rc.json", "tarpaulin.toml", ".tarpaulin.toml", "Makefile", ".simplecov",
)  # fmt: skip
# The files of code that may be settings.
CODE = r"(?:[.-]conf(?:ig)?\.\w+|rc\.c?js|_helper\.rb|noxfile\.py|tasks\.py|\.(?:ba)?sh)$"

_NUMBER = r"""["']?(?P<value>-?\d+(?:\.\d+)?|[$A-Za-z{][\w${]*)"""
_IS = r"""["']?(?:\s{0,9}[:?]?[=:,]\s{0,9}|[ (]{1,9})"""
_MEASURE = r"(?P<measure>lines|branches|functions|statements|regions)"
_ANYWHERE = (
    rf"(?:--(?:cov-)?)?fail[-_]under(?:-{_MEASURE})?{_IS}{_NUMBER}",
    rf"--(?:coverage\.thresholds\.|test-coverage-){_MEASURE}{_IS}{_NUMBER}",
    rf"\b(?:minimum_coverage(?:_by_file)?|coverageThreshold){_IS}(?=\d){_NUMBER}",
    rf"(?i:\b(?:min(?:imum)?[_-]cov(?:erage)?|cov(?:erage)?[_-](?:min(?:imum)?|threshold)))"
    rf"\b{_IS}{_NUMBER}",
)
_AS_A_KEY = rf"(?<![\w-]){_MEASURE}[\"']?\s{{0,9}}[:=]\s{{0,9}}{_NUMBER}"
# Each pattern holds only in a file whose name or text has the first.
_IN_CONTEXT = (
    (r"coverageThreshold|\bthresholds\b|nyc|\bc8|check-?[cC]overage|coverage\W{1,4}\{", _AS_A_KEY),
    (r"\b(?:nyc|c8)\b", rf"--{_MEASURE}{_IS}{_NUMBER}"),
    (r"\bc8\b|vitest", r"(?:--(?:coverage\.thresholds\.)?|\b(?=100\W{1,3}true))(?P<value>100)\b"),
    (r"minimum_coverage", rf"\b(?P<measure>line|branch): {_NUMBER}"),
    (r"(?i)jacoco", rf"\bminimum(?:>|\s?=\s?(?:BigDecimal\()?){_NUMBER}"),
    (r"^\S*codecov\.ya?ml", rf"\btarget: {_NUMBER}"),
    (r"^\S*codecov\.ya?ml", rf"\b(?P<measure>threshold): {_NUMBER}"),
)
_SWITCHED_OFF = (
    r"""check-?[cC]overage["']?\s?[:=]\s?false|--no-check-coverage|informational: (?:true|yes)"""
    r"|<haltOnFailure>false|[fF]ailOnViolation\s?=\s?false|\b(?:project|patch): (?:off|false)"
)
_COMMENT = r"(?m)(?:^|(?<=\s))(?:#|//).*|^;.*|<!--[^<]*(?:<(?!!--)[^<]*)*?-->|^[ \t]*/\*[^/]*\*/"
_OTHER_SCORES = r"(?i)pylint|interrogate|docstr"  # these have a `fail-under` too


class Bar(NamedTuple):
    path: str
    line: int
    text: str
    measure: str  # empty for the total
    value: float | None  # higher is stricter; None where a variable gives it


def bars_in(path: str, text: str) -> Iterator[Bar]:
    if re.search(_OTHER_SCORES, posixpath.basename(path)):
        return
    whole = f"{path}\n{text}"
    patterns = [*_ANYWHERE, *(each for context, each in _IN_CONTEXT if re.search(context, whole))]
    section = ""
    for number, line in _lines(text):
        section = line if line.startswith("[") else section
        if not re.search(LINE_CUE, line.lower()) or re.search(_OTHER_SCORES, section + line):
            continue
        for found in (found for pattern in patterns for found in re.finditer(pattern, line)):
            measure = found.groupdict().get("measure") or ""
            yield Bar(path, number, found[0], measure, _strictness(found, measure))


def switches_in(text: str) -> list[tuple[int, str]]:
    """The settings by which a missed bar fails nothing, each with its line."""
    found = ((number, re.search(_SWITCHED_OFF, line)) for number, line in _lines(text))
    return [(number, each[0]) for number, each in found if each]


def _lines(text: str) -> Iterator[tuple[int, str]]:
    bare = re.sub(_COMMENT, lambda comment: "\n" * comment[0].count("\n"), text)
    return enumerate(bare.split("\n"), 1)


def _strictness(found: re.Match[str], measure: str) -> float | None:
    if not re.match(r"-?\d", found["value"]):
        return None
    value = float(found["value"])
    if measure == "threshold":  # how far coverage may drop
        return -value
    is_a_ratio = 0 < value <= 1 and re.match(r"minimum\b|coverageThreshold", found[0])
    return value * 100 if is_a_ratio else value
