import json
import shutil
import stat
import subprocess
import sys

import pytest

from holdsup.core import HoldsupError, Verdict
from holdsup.core.project import Project
from holdsup.core.stored import load
from holdsup.history.journal import Journal
from support.repos import FIXTURES


@pytest.fixture
def journal(repo):
    journal = Journal(Project.at(repo.root).state)
    for name in ("first", "second", "third"):
        journal.append("verdict", {"id": name, "status": "blocked"})
    return journal


def names(journal):
    return [verdict["id"] for verdict in journal.read("verdict")]


def test_many_writers_at_once_lose_nothing(tmp_path):
    program = (
        "import sys, pathlib; from holdsup.history.journal import Journal\n"
        "for n in range(10):\n"
        "    Journal(pathlib.Path(sys.argv[1])).append('verdict', {'id': f'{sys.argv[2]}-{n}'})"
    )
    writers = [
        subprocess.Popen([sys.executable, "-c", program, tmp_path, str(n)]) for n in range(16)
    ]
    assert {writer.wait() for writer in writers} == {0}
    assert Journal(tmp_path).check() == (160, None)
    assert len(set(names(Journal(tmp_path)))) == 160


@pytest.mark.parametrize(
    ("tamper", "named"),
    [
        (lambda a, b, c: [a, b.replace("blocked", "verified"), c], "record 2 (second)"),
        (lambda a, b, c: [a, c], "record 2 (third)"),
        (lambda a, b, c: [b, a, c], "record 1 (second)"),
        (lambda a, b, c: [a, "garbage\n", c], "record 2"),
        (lambda a, b, c: [a, b], "record 3"),
    ],
)
def test_log_check_names_the_record_where_the_chain_breaks(repo, journal, tamper, named):
    assert repo.holdsup("log", "--check").returncode == 0
    journal.path.write_text("".join(tamper(*journal.path.read_text().splitlines(keepends=True))))
    done = repo.holdsup("log", "--check")
    assert (done.returncode, named in done.stdout) == (1, True)


def test_a_torn_last_line_is_repaired_by_the_next_writer(journal):
    with journal.path.open("a") as file:
        file.write('{"v":1,"seq":4,"pr')
    journal.append("verdict", {"id": "fourth", "text": "x" * 100_000})
    journal.append("verdict", {"id": "fifth"})
    assert journal.check() == (5, None)


def test_records_around_a_damaged_one_still_open(journal):
    journal.path.write_bytes(journal.path.read_bytes().replace(b'"second"', b"\xff\x00"))
    assert names(journal) == ["first", "third"]


def test_a_newer_format_is_left_alone(journal):
    journal.path.write_text(before := journal.path.read_text().replace('{"v":1', '{"v":2'))
    with pytest.raises(HoldsupError, match="Upgrade holdsup"):
        journal.append("verdict", {})
    assert journal.path.read_text() == before


def test_state_is_private(journal):
    modes = [stat.S_IMODE(path.stat().st_mode) for path in (journal.path.parent, journal.path)]
    assert modes == [0o700, 0o600]


def cut_to(stored, reopened):
    """Without the keys that came after the sample was stored."""
    if isinstance(stored, dict):
        return {key: cut_to(value, reopened[key]) for key, value in stored.items()}
    if isinstance(stored, list):
        return [cut_to(*pair) for pair in zip(stored, reopened, strict=True)]
    return reopened


def test_format_1_opens_whole_and_can_be_continued(tmp_path):
    shutil.copy(FIXTURES / "journal" / "format-1.jsonl", tmp_path / "journal.jsonl")
    journal = Journal(tmp_path)
    stored = list(journal.read("verdict"))
    assert [verdict["status"] for verdict in stored] == ["blocked", "blocked"]
    for verdict in stored:
        reopened = json.loads(json.dumps(load(Verdict, verdict).to_json()))
        assert cut_to(verdict, reopened) == verdict
    head = journal.append("verdict", {"id": "new"})
    assert journal.check() == (head.seq, None)
