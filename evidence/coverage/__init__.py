"""Which statements the checks executed, in Python, JavaScript, Go, and by LCOV or Cobertura."""

import re
from collections.abc import Iterator

from ...core.records import FileCoverage
from ..bulk import read_texts
from ..languages import is_written_here
from ..syntax.statements import statements
from .formats import read_report
from .meter import Meter

__all__ = ["Meter", "changed_lines", "read_report", "total"]

_SETTINGS = (".coveragerc", "pyproject.toml", "setup.cfg", "tox.ini", "package.json")
_COUNTING_DIFFERS = 5.0  # points, between one tool's statements and another's


def changed_lines(meter: Meter) -> Iterator[FileCoverage]:
    change = meter.change
    for path in filter(is_written_here, change.code_paths):
        added = change.added_lines.get(path, set())
        own = [lines for lines in statements(path, change.new.text(path)) if added & set(lines)]
        if not own or path.endswith((".pyi", ".d.ts")):
            continue
        # The mark goes on a line that the diff shows as added.
        ran = {min(added & set(lines)): _ran(meter, path, lines) for lines in own}
        tested, untested = (
            tuple(sorted(line for line in ran if ran[line] is wanted)) for wanted in (True, False)
        )
        yield FileCoverage(path, path in meter.hits or meter.is_watched(path), tested, untested)


def total(meter: Meter) -> tuple[float, float] | None:
    """The percentage for the source, and the most that another way of counting might give."""
    source = meter.change.new
    paths = [p for p in source.paths if p in meter.hits or meter.is_watched(p)]
    counted = {
        path: [
            r
            for lines in statements(path, text, True)
            if (r := _ran(meter, path, lines)) is not None
        ]
        for path, text in read_texts(source, list(filter(is_written_here, paths))).items()
    }

    def percent(paths: list[str]) -> float:
        ran = [each for path in paths for each in counted[path]]
        return round(100 * sum(ran) / len(ran), 1) if ran else 0

    code = [path for path in counted if not meter.change.is_test_side(path)]
    if not any(counted[path] for path in code):
        return None
    if any(
        re.search(r"omit|exclude_(?:lines|also)|[cC]overage(?:From|PathIgnore)", source.text(name))
        for name in _SETTINGS
    ):
        return percent(code), 100
    loaded = [path for path in counted if any(counted[path])]
    kindest = max(percent(loaded), percent([path for path in loaded if path in code]))
    return percent(code), kindest + _COUNTING_DIFFERS


def _ran(meter: Meter, path: str, lines: range) -> bool | None:
    hits = meter.hits.get(path)
    if known := [hits[line] for line in lines if line in hits] if hits else []:
        return any(known)
    is_whole = path in meter.ran_only or (hits is None and meter.is_watched(path))
    return False if is_whole else None
