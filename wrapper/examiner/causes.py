"""Why an examiner failed. The working agent may read it, so it gives away no test."""

import re
from collections.abc import Sequence

from ...core.redact import redact
from ...core.text import one_line

_NO_LOGIN = re.compile(
    r"(?i)not (?:logged|signed) in|/login|\b(?:log|sign) ?in again|\bunauthori[sz]ed\b"
    r"|authenticat(?:e|ion)|auth method|api[ _-]?key|\bcredentials\b|token (?:has )?expired"
    r"|\(401\)"
)
_OF_ITS_OWN = re.compile(
    r"(?i)(?:command|:) not found|permission denied|(?:rate|usage)[ _-]limit\w*|quota exceeded"
    r"|credit balance is too low|\boverloaded|connection (?:refused|reset|error)"
)
_LIKE_A_TEST = re.compile(
    r"(?i)assert|\bexpect|[=!]=|=>|\b(?:def|func|fn|import) |\b(?:test|it|describe)\(|\btest_|::"
    r"|[{(\[]$|^[\W\d]*$"
)
_AN_ERROR = re.compile(r"(?i)error|fatal|fail|cannot")


def is_about_a_login(words: str) -> bool:
    return bool(_NO_LOGIN.search(words))


def last_words(lines: Sequence[str], *, wrote_tests: bool) -> str:
    """The line that best says what went wrong, or none.

    Once there are tests, any line may be of them or of their run. Then only the words that
    tell of a usual trouble are taken from it.
    """
    lines = [one_line(redact(line), 300) for line in reversed(lines)]
    lines = [line for line in lines if not _LIKE_A_TEST.search(line)]
    for pattern in (_NO_LOGIN, _OF_ITS_OWN):
        for line in lines:
            if found := pattern.search(line):
                return found[0] if wrote_tests else line
    if wrote_tests:
        return ""
    return next(filter(_AN_ERROR.search, lines), next(iter(lines), ""))
