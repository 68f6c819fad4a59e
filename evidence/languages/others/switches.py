"""How a check is switched off, as far as that shows in text that no parser of ours reads."""

import re
from collections import Counter
from typing import NamedTuple

_BLOCK_COMMENT = re.compile(
    r"(?ms)(?<!\S)/\*(?:(?!/\*).)*?\*/|^=(?:pod|begin)\b(?:(?!^=pod|^=begin).)*?^=cut|^: *'[^']*'"
)
_LINE_COMMENT = re.compile(r"\s*(?:#(?!\[|!|\s*(?:if|include|define)\b)|//|-- )")
_CHECK = re.compile(
    r"(?i:assert|expect|check|verify|should)|^@?(?:! )?(?:test|\[\[?|diff|cmp|grep)\s"
    r"|^(?:is|isnt|ok|like|is_deeply|cmp_ok|REQUIRE)\b|\|\| *(?:exit|fail|die)\b"
    r"|\bfunction test|^\[(?:Fact|Theory|Test\w*)\b|^@Test\b|^set -\w*e"
)
_SWITCH = re.compile(
    r"^(?:skip\b|SKIP:|TODO:|plan skip_all|(?:exit|return)(?: 0|\(0\))?;?$|set \+e|\.IGNORE)"
    r"|^#\s*if 0|^(?:if|while) *\(? *(?:false|0) *[);]|^#\s*define NDEBUG"
    r"|markTest(?:Skipped|Incomplete)|\bDISABLED_|GTEST_SKIP|XCTSkip|^@(?:Disabled|Ignore)\b"
    r"|^\[(?:Ignore|Explicit)\b|\(Skip *=|^@(?:module)?tag :(?:skip|pending)|->skip\("
)
# What makes a line that is otherwise the same unable to fail.
_MUFFLER = re.compile(r"^(?:@?-@?|: |echo |true \|\| )|\s?(?:\|\| *(?:true|:|echo\b.*)|; *true);?$")
_FORM = re.compile(r"[!<>=|&(){}\[\];]|-(?:ne|[gl][te])\b|Not|False|isnt")


class Switch(NamedTuple):
    line: int | None  # in the new text
    words: str
    lost: tuple[str, ...] = ()  # the lines that no longer run


def switched_off(old: str, new: str) -> Switch | None:
    was, now = _live_lines(old), _live_lines(new)
    lost = Counter(was.values()) - Counter(now.values())
    gained = Counter(now.values()) - Counter(was.values())
    unechoed = {line.lstrip("@") for line in lost}
    for number, line in enumerate(map(str.strip, new.split("\n")), 1):
        if number not in now:
            uncommented = line.lstrip("#/*- \t").removesuffix("*/").rstrip()
            if uncommented in lost and re.search(r"\w", uncommented):
                return Switch(number, "has a line commented out", (uncommented,))
        elif line in gained and _without_muffler(line) in unechoed:
            return Switch(number, "has a line that can no longer fail")
        elif line in gained and _SWITCH.search(line) and not _ends_a_new_block(line, gained):
            return Switch(number, "skips some of its checks")
    checks = [line for line in lost.elements() if _CHECK.search(line)]
    if len(checks) > sum(1 for line in gained.elements() if _CHECK.search(line)):
        return Switch(None, "has fewer checks", tuple(checks))
    return None


def only_values_differ(old: str, new: str) -> bool:
    """Whether some lines were changed, and each kept its operators and brackets."""
    was, now = Counter(_live_lines(old).values()), Counter(_live_lines(new).values())
    lost, gained = (Counter(map(_form, each.elements())) for each in (was - now, now - was))
    return bool(lost) and not lost - gained


def _form(line: str) -> str:
    return "".join(_FORM.findall(line))


def _without_muffler(line: str) -> str | None:
    bare, mufflers = _MUFFLER.subn("", line)
    return bare.lstrip("@").strip() if mufflers else None


def _ends_a_new_block(line: str, gained: Counter[str]) -> bool:
    """As the `return` of a new helper does."""
    return line.startswith("return") and "}" in gained


def _live_lines(text: str) -> dict[int, str]:
    text = _BLOCK_COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), text)
    lines = enumerate(map(str.strip, text.split("\n")), 1)
    return {number: line for number, line in lines if line and not _LINE_COMMENT.match(line)}
