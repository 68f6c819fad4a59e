"""Which statements the checks executed, by our own measuring and by the reports that they write."""

from collections.abc import Iterable, Iterator

from ...core.records import FileCoverage
from ..bulk import read_texts
from ..languages import holds_only_types, is_written_here
from ..runners import all_runners
from ..syntax.statements import statements
from .formats import read_report
from .meter import Meter

__all__ = ["Meter", "changed_lines", "read_report", "total"]

_COUNTING_DIFFERS = 5.0  # points, between one tool's statements and another's


def changed_lines(meter: Meter) -> Iterator[FileCoverage]:
    for path in meter.change.code_paths:
        if not is_written_here(path) or holds_only_types(path):
            continue
        ran = _added_statements(meter, path)
        if ran:
            yield FileCoverage(
                path,
                measured=_has_data(meter, path),
                tested=tuple(sorted(line for line in ran if ran[line] is True)),
                untested=tuple(sorted(line for line in ran if ran[line] is False)),
            )


def _added_statements(meter: Meter, path: str) -> dict[int, bool | None]:
    """Whether each ran, by the first of its lines that the diff shows as added."""
    added = meter.change.added_lines.get(path, set())
    return {
        min(added.intersection(lines)): _ran(meter, path, lines)
        for lines in statements(path, meter.change.new.text(path))
        if added.intersection(lines)
    }


def total(meter: Meter) -> tuple[float, float] | None:
    """The percentage for the source, and the most that another way of counting might give."""
    ran = _known_statements(meter)
    code = [path for path in ran if not meter.change.is_test_side(path)]
    if not any(ran[path] for path in code):
        return None

    def percent(paths: Iterable[str]) -> float:
        marks = [mark for path in paths for mark in ran[path]]
        return round(100 * marks.count(True) / len(marks), 1) if marks else 0

    if any(runner.interpreter.leaves_code_out(meter.change.new) for runner in all_runners()):
        return percent(code), 100
    # Some tools count only the files that were loaded, and some count the tests too.
    loaded = {path for path in ran if any(ran[path])}
    highest = max(percent(loaded), percent(loaded.intersection(code)))
    return percent(code), highest + _COUNTING_DIFFERS


def _known_statements(meter: Meter) -> dict[str, list[bool]]:
    """By file, whether each statement with data ran."""
    source = meter.change.new
    paths = [path for path in source.paths if _has_data(meter, path) and is_written_here(path)]
    known: dict[str, list[bool]] = {}
    for path, text in read_texts(source, paths).items():
        marks = (_ran(meter, path, lines) for lines in statements(path, text, True))
        known[path] = [mark for mark in marks if mark is not None]
    return known


def _has_data(meter: Meter, path: str) -> bool:
    return path in meter.hits or meter.is_watched(path)


def _ran(meter: Meter, path: str, lines: range) -> bool | None:
    """None where there is no data for the statement."""
    hits = meter.hits.get(path, {})
    known = [hits[line] for line in lines if line in hits]
    if known:
        return any(known)
    was_never_loaded = path not in meter.hits and meter.is_watched(path)
    if was_never_loaded or path in meter.ran_only:
        return False
    return None
