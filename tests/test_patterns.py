import re
from pathlib import Path

ROOT = Path(__file__).parents[1]
PARTS = "claims cli core evidence gate history tui verdicts wrapper".split()
POSSESSIVE_GROUP = re.compile(r"\)(?:[*+?]|\{[\d,]+\})\+")


def opening_of(line, closing):
    """The start of the group that closes here, escapes and classes aside."""
    bare = re.sub(r"\\.|\[(?:\\.|[^\]])+\]", lambda match: "_" * len(match[0]), line[: closing + 1])
    depth = 0
    for at in reversed(range(len(bare))):
        depth += {")": 1, "(": -1}.get(bare[at], 0)
        if not depth:
            return line[at : at + 3]
    return ""


def test_a_group_that_repeats_possessively_is_atomic():
    """Before Python 3.11.5, as in Debian 12, `(?:...)*+` keeps what a failed round consumed."""
    openings = {
        f"{path.relative_to(ROOT)}:{number}:{match.start()}": opening_of(line, match.start())
        for part in PARTS
        for path in (ROOT / part).rglob("*.py")
        for number, line in enumerate(path.read_text().split("\n"), 1)
        for match in POSSESSIVE_GROUP.finditer(line)
    }
    assert openings
    assert [place for place, opening in openings.items() if opening != "(?>"] == []
