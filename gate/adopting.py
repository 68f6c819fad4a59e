"""Copy an examiner's good tests into the project. Only new files are written."""

import os
import posixpath
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from ..core.errors import HoldsupError
from ..core.project import Project
from ..core.records import Exam, ExamKind, Verdict
from ..core.text import counted, one_line
from ..history.answers import read_answers
from ..history.decoding import read_verdict
from ..history.joined import find_anywhere
from ..history.tail import newest_first
from ..verdicts.exams.papers import frozen
from .adoption import Adoption, plan_adoption


def verdict_with_tests(project: Project, id: str | None) -> tuple[Project, Verdict]:
    """With the worktree that holds it. By default, this one's latest with an examiner's exam."""
    if id:
        found = find_anywhere(project, id, "verdict")
        return found.project, read_verdict(found.record.data)
    for record in newest_first(project.state, "verdict", holding=f'"kind":"{ExamKind.EXAMINER}"'):
        verdict = read_verdict(record.data)
        if _examiners(verdict):
            return project, verdict
    raise HoldsupError(
        f"{project.name} has no verdict with an examiner's tests. "
        "`holdsup verify --examiner CMD --request FILE` makes one."
    )


def adopt_tests(
    project: Project, verdict: Verdict, source: Project, enclosing_agent: str | None
) -> list[str]:
    """`source` is the verdict's own worktree. Returns what was done, a sentence to a line."""
    if enclosing_agent:
        raise HoldsupError(
            f"only a person can copy an examiner's tests, and this runs inside {enclosing_agent}. "
            "Run it in another terminal."
        )
    exam = _examiners(verdict)
    if exam is None:
        raise HoldsupError(
            f"verdict {verdict.id} has no examiner's tests, and hidden ones are never copied. "
            "`holdsup accept --tests` takes the latest verdict that has some."
        )
    if not exam.passed:
        raise HoldsupError(
            f"none of the examiner's tests passed and counted in verdict {verdict.id}. "
            f"`holdsup show {verdict.id}` says why."
        )
    files, answers = frozen(source, exam.digest or ""), read_answers(source.state, exam)
    if files is None or not answers:
        raise HoldsupError(
            f"the examiner's tests of verdict {verdict.id} are no longer kept. "
            "Verify again with the examiner."
        )
    try:
        adoption = plan_adoption(project.root, files, answers)
        _write(project.root, adoption.files)
    except OSError as error:
        cause = f"{error.filename}: {error.strerror}"
        raise HoldsupError(f"no test was copied: {cause}. Check its path and rights.") from None
    return [one_line(line, 500) for line in _told(adoption, exam, verdict)]


def _examiners(verdict: Verdict) -> Exam | None:
    written = (each for each in verdict.exams if each.digest)
    return next((each for each in written if each.kind is ExamKind.EXAMINER), None)


def _write(root: Path, files: Mapping[str, bytes]) -> None:
    """All or none."""
    written: list[Path] = []
    try:
        for path, content in files.items():
            descriptor = _create(root, path)
            written.append(root / path)
            with os.fdopen(descriptor, "wb") as file:
                file.write(content)
    except BaseException:
        for each in written:
            with suppress(OSError):
                each.unlink()
        raise


def _create(root: Path, path: str) -> int:
    """Folder by folder, since an agent at work may put a link or a file there at any moment."""
    *folders, name = path.split("/")
    folder = os.open(root, os.O_RDONLY | os.O_DIRECTORY)
    try:
        for step in folders:
            with suppress(FileExistsError):
                os.mkdir(step, dir_fd=folder)
            inner = os.open(step, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW, dir_fd=folder)
            os.close(folder)
            folder = inner
        return os.open(name, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o666, dir_fd=folder)
    except OSError as error:
        error.filename = path
        raise
    finally:
        os.close(folder)


def _told(adoption: Adoption, exam: Exam, verdict: Verdict) -> Iterator[str]:
    for path in adoption.files:
        count = adoption.tests.get(path)
        line = f"Wrote {path}, " + (
            f"with {counted(count, 'test')}" if count else "which they need"
        )
        if taken := adoption.renamed.get(path):
            line += f" ({posixpath.basename(taken)} was taken)"
        yield f"{line}."
    for path in adoption.kept:
        yield f"Kept your own {path}, though the examiner's differs."
    if adoption.present:
        yield f"The project has {counted(adoption.present, 'test')} of these already."
    counts = {"failed": exam.failed, "dropped": exam.dropped}
    if left := ", ".join(f"{number:,} {word}" for word, number in counts.items() if number):
        yield f"Left out: {left}. `holdsup show {verdict.id}` lists them."
