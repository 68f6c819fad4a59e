import json
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from holdsup.core.errors import HoldsupError
from holdsup.core.records import AgentCommand, Base, FileChange, Finding, Severity
from holdsup.history import database, tail
from holdsup.history.database import History
from holdsup.history.feed import recent_entries
from holdsup.history.selection import Selection
from support.histories import Past, honest, pattern, untrue


@pytest.fixture
def past(tmp_path):
    return Past(tmp_path / "shop")


def ids(history, last=None, **selection):
    return [verdict["id"] for verdict in history.verdicts(Selection(**selection), last)]


def test_a_verdict_comes_back_exactly_as_it_was_written(past):
    verdict = past.add(
        untrue(
            message="naïve '\"\\ \u2028 \x00 🙂",
            findings=(Finding("test-skipped", Severity.BLOCK, "Skipped.", "a.py", 7),),
            changes=(FileChange("b.py", "renamed", 1, 2, "a.py"),),
            commands=(AgentCommand("pytest", 1),),
            base=Base("HEAD", "abc"),
        )
    )
    history = past.load()
    assert history.verdict() == history.verdict(verdict.id[:5]) == verdict
    assert list(history.verdicts(Selection())) == [verdict.to_json()]


def test_an_id_that_is_unknown_or_ambiguous_is_refused(past):
    for id in ("ab", "ab1", "ab2"):
        past.add(honest(id=id))
    history = past.load()
    assert history.verdict("ab").id == "ab"
    for id, cause in (("a", "several verdicts"), ("zz", "no verdict zz")):
        with pytest.raises(HoldsupError, match=cause):
            history.verdict(id)


def test_selections_match_every_field_that_is_set(past):
    first = past.session(pattern(".x"), agent="aider")
    second = past.session(pattern("x."), agent="codex'; --")
    history = past.load()
    assert ids(history, agent="codex'; --", false_claim=True) == [second[0].id]
    assert ids(history, session=first[0].session[:6], status="verified") == [first[0].id]
    assert ids(history, since=first[1].time, until=second[1].time) == [first[1].id, second[0].id]
    assert ids(history, since="1d") == []
    assert ids(history, last=2) == [verdict.id for verdict in second]


def test_the_end_is_read_first_and_new_records_do_not_wait_for_the_past(past, monkeypatch):
    monkeypatch.setattr(tail, "_FIRST_BYTES", 3000)
    monkeypatch.setattr(database, "_STEP_BYTES", 4000)
    written = [past.add(honest()).id for _ in range(12)]
    history = History(past.sources)
    history.read_newer()
    assert ids(history)[-1] == written[-1]
    assert written[0] not in ids(history)
    written.append(past.add(honest()).id)
    assert history.read_newer()
    assert ids(history)[-1] == written[-1]
    assert history.progress < 1
    while history.read_older():
        pass
    assert (ids(history), history.progress, history.read_newer()) == (written, 1, False)


@given(st.lists(st.integers(0, 60), max_size=20), st.lists(st.integers(1, 90)), st.integers(1, 70))
def test_every_line_is_read_once_however_it_arrives(tmp_path_factory, lengths, writes, step):
    path = tmp_path_factory.mktemp("tail") / "lines"
    data = b"".join(b"%d %s\n" % (n, b"x" * length) for n, length in enumerate(lengths))
    with pytest.MonkeyPatch.context() as patch, path.open("wb", buffering=0) as file:
        patch.setattr(tail, "_FIRST_BYTES", 20)
        reader, read = tail.Tail(path), b""
        for size in [*writes, len(data)]:
            file.write(data[file.tell() :][:size])
            while reader.changed():
                read += reader.newer(step)
            assert not reader.replaced()
        while reader.unread:
            read = reader.older(step) + read
    assert read == data


def test_damaged_records_are_passed_over_and_counted(past):
    first = past.add(honest())
    sound = past.journal.path.read_bytes()
    with past.journal.path.open("ab") as file:
        file.write(b"\xff\xfe junk\n" + sound[:200] + b"\n" + sound.replace(b"verified", b"great"))
    last = past.add(honest())
    past.journal.append("a_later_kind", {"id": "x"})
    with past.journal.path.open("ab") as file:
        file.write(sound[:100])  # still being written, so not damage
    history = past.load()
    assert (ids(history), history.damaged) == ([first.id, last.id], 3)


def test_a_newer_format_is_refused_with_the_way_out(past):
    past.add(honest())
    with past.journal.path.open("a") as file:
        file.write(json.dumps({"v": 2, "entry": {}}) + "\n")
    with pytest.raises(HoldsupError, match=r"format 2, from a newer holdsup.*Upgrade"):
        past.load()


def test_a_journal_that_is_removed_or_replaced_is_read_anew(past):
    past.add(honest())
    history = past.load()
    past.journal.path.unlink()
    fresh = [past.add(honest()).id for _ in range(2)]
    assert history.read_newer()
    assert ids(history) == fresh
    past.journal.path.unlink()
    assert history.read_newer()
    assert ids(history) == []


def test_reading_writes_nothing(past):
    past.load()
    assert not past.project.state.exists()


def test_a_late_verdict_keeps_its_turns_place(past):
    past.start()
    first, second = past.end_turn(), past.end_turn()
    past.judge(first, honest())
    entries = recent_entries(past.load(), Selection())
    assert [(e.id, e.status) for e in entries] == [
        (second.id, "interrupted"),
        (first.id, "verified"),
    ]


def test_an_id_never_leads_out_of_the_state_folder(past):
    past.add(replace(honest(), id="../../elsewhere"))
    history = past.load()
    assert recent_entries(history, Selection())[0].state is None
