"""Which stored orders, papers and answers are still of use. Each is known by its file's stem."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

from ...core.project import Project
from ...core.records import Json
from ...core.tables import as_list, as_table
from .order_book import entries


def in_use(project: Project, sessions: Iterable[str]) -> set[str]:
    """Those of these sessions' tasks, and those of the examiners at work."""
    digests = {digest for session in sessions for digest in _digests_of(project, session)}
    names = set(digests)
    for entry in entries(project):
        with entry.held() as own:
            if (own and own.base in digests) or entry.has_a_worker or entry.is_wanted:
                for each in entry.lineage():
                    names.add(each.path.stem)
                    if (record := each.read()) and record.digest:
                        names.add(record.digest)
    return names


def named_by_verdict(verdict: Json) -> Iterator[str]:
    for exam in map(as_table, as_list(verdict.get("exams"))):
        yield from (str(exam.get("digest")), str(exam.get("answers")))


def _digests_of(project: Project, session: str) -> Iterator[str]:
    """Of bases and of exams. By their shape, which also holds for a newer holdsup's files."""
    for path in (project.state / "sessions").glob(f"{session}.*"):
        with suppress(OSError):
            text = path.read_text(errors="replace")
            yield from re.findall(r'"([0-9a-f]{40}|[0-9a-f]{64})"', text)
