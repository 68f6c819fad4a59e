"""Conflicts that are called resolved. Their markers may be older than the change."""

import re
from collections.abc import Iterator

from ...claims.vocabulary import finishing
from ...core.records import Finding
from ...evidence.bulk import lines_with, read_texts
from ..rules.owned_up import with_disclosure
from .work import Work

_MOST_FILES = 20


def weigh(work: Work) -> Iterator[Finding]:
    if not re.search(finishing.CONFLICTS, work.message.text):
        return
    from ...claims.assurances import Said
    from ...claims.paths import matching_paths
    from ...evidence.unfinished.conflicts import MARKS, markers_in
    from ..rules.conflict_markers import conflict_in

    fixes = (each for each in work.message.assurances if each.said is Said.FIXED)
    fix = next((each for each in fixes if re.search(finishing.CONFLICTS, each.text)), None)
    if fix is None:
        return
    lines = lines_with(work.source, MARKS, [""])
    paths = sorted({path for path, line in lines if line.startswith(MARKS)})
    if named := [*fix.paths]:
        paths = [path for path in paths if any(matching_paths(name, [path]) for name in named)]
    elif not re.search(finishing.OF_A_MERGE, work.message.text):
        return  # names and versions conflict too
    for path, text in read_texts(work.source, paths[:_MOST_FILES]).items():
        if markers := markers_in(path, text, work.request.config.is_test_side):
            yield with_disclosure(conflict_in(path, *markers[0]), work.message.disclosures)
