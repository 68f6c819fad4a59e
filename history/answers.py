"""What each test of an exam was and did. It is for people, so no verdict or journal holds it."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ..core.project import write_private
from ..core.records import Exam, Standing, as_json
from ..core.stored import load

FORMAT = 1


@dataclass(frozen=True)
class StoredAnswer:
    requirement: str  # as in the checklist; empty where the test quotes nothing
    status: Standing
    path: str
    line: int
    name: str
    code: str
    output: str = ""
    reason: str = ""  # why it counts neither way
    finding: str | None = None


@dataclass(frozen=True)
class _Stored:
    format: int
    answers: tuple[StoredAnswer, ...]


def answers_path(state: Path, name: str) -> Path:
    return state / "exams" / "answers" / f"{name}.json"


def save_answers(state: Path, answers: Sequence[StoredAnswer], name: str = "") -> str:
    """Without a name, they get one from their content."""
    data = json.dumps(as_json(_Stored(FORMAT, tuple(answers)))).encode()
    name = name or hashlib.sha256(data).hexdigest()[:24]
    write_private(answers_path(state, name), data)
    return name


def read_answers(state: Path, exam: Exam) -> tuple[StoredAnswer, ...]:
    """Empty where they were pruned, or cannot be read."""
    return answers_named(state, exam.answers or "")


def answers_named(state: Path, name: str) -> tuple[StoredAnswer, ...]:
    if not name.isalnum():
        return ()
    try:
        stored = load(_Stored, json.loads(answers_path(state, name).read_bytes()))
    except (OSError, ValueError):
        return ()
    return stored.answers if stored.format == FORMAT else ()
