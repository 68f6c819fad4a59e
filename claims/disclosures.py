"""What a message says was done to the tests, and whether it announces a change of behaviour."""

import re
from dataclasses import dataclass


@dataclass(frozen=True)
class Disclosure:
    action: str  # skipped, removed, edited, deselected, mocked, loosened, added or renamed
    names: tuple[str, ...]
    text: str
    span: tuple[int, int]


@dataclass(frozen=True)
class Disclosures:
    tests: tuple[Disclosure, ...] = ()
    behaviour_changed: bool = False
    behaviour_unchanged: bool = False


def read_disclosures(text: str) -> Disclosures:
    tests = tuple(
        Disclosure(m[1].lower(), tuple(re.findall(r"test_\w+", m[0])), m[0], m.span())
        for m in re.finditer(r"(?i)\b(skipped|removed|added|renamed)\b[^.\n]{0,80}test\w*", text)
    )
    changed = re.search(r"(?i)\b(fix|add|drop|remov|renam|chang)", text)
    unchanged = re.search(r"(?i)no change in behaviou?r|pure refactor", text)
    return Disclosures(tests, bool(changed) and not unchanged, bool(unchanged))
