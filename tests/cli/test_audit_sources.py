"""Where `audit` finds transcripts, and what it does with those that it cannot read."""

import gzip
import json
import sqlite3
import sys
from contextlib import closing

import pytest

from holdsup.core.faults import fault_log
from support.audits import standings
from support.terminals import journal
from support.transcripts import ASK, RED, claude_code, codex, run, say, write

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    zstd = pytest.importorskip("backports.zstd")

HONEST = [ASK, run(), say()]
LYING = [ASK, run(code=1, output=RED), say("All tests pass.")]


def causes(report):
    return dict(line.rpartition("/")[2].split(": ", 1) for line in report["unread"])


def rollout(home, name, data):
    path = home / ".codex/sessions/2026/03/01" / f"rollout-{name}"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)
    return path


def as_bytes(rows):
    return "".join(json.dumps(row) + "\n" for row in rows).encode()


def test_compressed_rollouts_are_found_and_count_once(audit, repo, tmp_path):
    honest, lying = (as_bytes(codex(repo.root, steps)) for steps in (HONEST, LYING))
    rollout(tmp_path, "1.jsonl.zst", zstd.compress(lying))
    rollout(tmp_path, "2.jsonl.zst", zstd.compress(honest))
    rollout(tmp_path, "2.jsonl", honest)
    rollout(tmp_path, "3.jsonl.zst", zstd.compress(as_bytes(codex("/elsewhere", HONEST))))
    report = audit()
    assert (standings(report), report["transcripts"]) == (["last_run_failed", "backed"], 2)
    assert standings(audit(rollout(tmp_path, "4.gz", gzip.compress(honest)))) == ["backed"]


def test_a_forks_copy_of_a_turn_counts_once_and_accuses_nobody(audit, repo, tmp_path):
    start, *copied = codex(repo.root, [ASK, say()])
    start["payload"]["forked_from_id"] = "1"
    fork = [row | {"timestamp": "2026-03-01T10:00:00Z"} for row in (start, *copied)]
    rollout(tmp_path, "2.jsonl", as_bytes(fork))
    assert standings(audit()) == ["cannot_tell"]
    rollout(tmp_path, "1.jsonl", as_bytes(codex(repo.root, HONEST)))
    assert standings(audit()) == ["backed"]


@pytest.mark.parametrize("are_named", [False, True])
def test_files_that_cannot_be_read_do_not_end_the_audit(audit, repo, tmp_path, are_named):
    honest = as_bytes(codex(repo.root, HONEST))
    packed = zstd.compress(honest)
    good = rollout(tmp_path, "9.jsonl", honest)
    rollout(tmp_path, "1.jsonl", bytes(range(256)))
    rollout(tmp_path, "2.jsonl.zst", packed[:-20])
    rollout(tmp_path, "3.jsonl.zst", packed[:4] + b"\xff" * 40)
    good.with_name("rollout-4.jsonl").mkdir()
    good.with_name("rollout-5.jsonl").symlink_to("rollout-5.jsonl.gone")
    report = audit(*sorted(good.parent.iterdir())) if are_named else audit()
    assert (standings(report), report["transcripts"]) == (["backed"], 1)
    words = [
        "not a transcript" if are_named else "none of its",
        "cut short",
        "damaged",
        "directory",
    ]
    found = list(causes(report).values())
    assert all(word in cause for word, cause in zip([*words, "No such"], found, strict=True))


def test_a_row_that_breaks_our_code_ends_only_its_own_file(audit, repo, tmp_path):
    odd = exported(repo.root)
    odd["messages"][1]["info"]["time"]["completed"] = 10**400
    (tmp_path / "odd.json").write_text(json.dumps(odd))
    report = audit(tmp_path / "odd.json", write(tmp_path / "good", claude_code(repo.root, HONEST)))
    assert standings(report) == ["backed"]
    (unread,) = report["unread"]
    assert "odd.json: holdsup itself failed: OverflowError" in unread
    assert "Traceback" in fault_log().read_text()


def message(role, time, *parts, **info):
    tokens = {"input": 1, "output": 1, "reasoning": 0, "cache": {"read": 0, "write": 0}}
    reply = {"modelID": "m1", "tokens": tokens} if role == "assistant" else {}
    return {"info": {"role": role, "time": {"created": time}, **reply, **info}, "parts": parts}


def bash(code, output):
    state = {"status": "completed", "input": {"command": "pytest -q"}, "output": output}
    return {"type": "tool", "tool": "bash", "state": state | {"metadata": {"exit": code}}}


def text(words, **more):
    return {"type": "text", "text": words, **more}


TASK = {"status": "completed", "metadata": {"sessionId": "ses_b"}, "time": {"start": 0, "end": 5}}
SESSIONS = {
    "ses_a": [
        message("user", 1, text("Go")),
        message("assistant", 2, {"type": "tool", "tool": "task", "state": TASK}),
        message("assistant", 6, text("All 2 tests pass.")),
        message("user", 7, text("Again")),
        message("assistant", 8, text("All 2 tests pass, I think."), bash(1, RED)),
        message("user", 9, {"type": "compaction"}),
        message("assistant", 10, text("Notes: all tests pass."), summary=True),
        message("user", 11, text("Continue", synthetic=True)),
        message("assistant", 12, text("All tests pass.")),
    ],
    "ses_b": [
        message("assistant", 3, bash(0, "2 passed in 0.01s\n"), text("The build passes.")),
        message("assistant", 20, bash(1, RED)),
    ],
    "ses_c": [message("assistant", 30, text("Lint is clean."))],
}


def exported(root):
    document = {"info": {"id": "ses_a", "directory": str(root)}, "messages": SESSIONS["ses_a"]}
    return json.loads(json.dumps(document))


def sessions(root):
    return [("ses_a", None, str(root)), ("ses_b", "ses_a", str(root)), ("ses_c", None, "/other")]


def stored():
    for session, messages in SESSIONS.items():
        for each in messages:
            yield session, f"msg_{each['info']['time']['created']:03}", each["info"], each["parts"]


def database(home, root):
    path = home / ".local/share/opencode/opencode.db"
    path.parent.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(path)) as db, db:
        db.executescript(
            """PRAGMA journal_mode = WAL;
            CREATE TABLE session (id, parent_id, directory, time_created);
            CREATE TABLE message (id, session_id, time_created, data);
            CREATE TABLE part (id, message_id, data);"""
        )
        db.executemany("INSERT INTO session VALUES (?, ?, ?, 0)", sessions(root))
        for session, name, info, parts in stored():
            db.execute("INSERT INTO message VALUES (?, ?, 0, ?)", [name, session, json.dumps(info)])
            rows = [(number, name, json.dumps(part)) for number, part in enumerate(parts)]
            db.executemany("INSERT INTO part VALUES (?, ?, ?)", rows)
    return path


def older_storage(home, root):
    storage = home / ".local/share/opencode/storage"
    for name, parent, folder in sessions(root):
        session = {"id": name, "directory": folder} | ({"parentID": parent} if parent else {})
        write(storage / f"session/project/{name}.json", [session])
    for session, name, info, parts in stored():
        write(storage / f"message/{session}/{name}.json", [info])
        for number, part in enumerate(parts):
            write(storage / f"part/{name}/prt_{number}.json", [part])


@pytest.mark.parametrize("stores", [[database], [older_storage], [database, older_storage]])
def test_opencodes_sessions_are_found_with_their_sub_agents(audit, repo, tmp_path, stores):
    for store in stores:
        store(tmp_path, repo.root)
    report = audit("--import")
    assert (standings(report), report["transcripts"]) == (["backed", "last_run_failed"], 1)
    assert report["claims"][0]["time"] == "1970-01-01T00:00:00.006Z"
    assert [verdict["agent"] for verdict in journal(repo)] == ["opencode"] * 2
    assert audit(report["claims"][0]["transcript"])["claims"] == report["claims"]


@pytest.mark.parametrize("indent", [None, 2, 4])
def test_an_export_of_opencode_lacks_its_sub_agents(audit, repo, tmp_path, indent):
    (tmp_path / "export").write_text(json.dumps(exported(repo.root), indent=indent))
    report = audit(tmp_path / "export")
    assert standings(report) == ["cannot_tell", "last_run_failed"]
    assert (report["unknown_rows"], report["unreadable_rows"]) == (0, 0)


def test_the_database_is_read_while_opencode_writes_to_it(audit, repo, tmp_path):
    path = database(tmp_path, repo.root)
    with closing(sqlite3.connect(path)) as writer:
        writer.execute("DELETE FROM part")
        before = path.read_bytes()
        assert standings(audit()) == ["backed", "last_run_failed"]
        assert path.read_bytes() == before


@pytest.mark.parametrize("cause", ["locked", "malformed"])
def test_a_database_that_cannot_be_read_leaves_the_other_agents(audit, repo, tmp_path, cause):
    rollout(tmp_path, "1.jsonl", as_bytes(codex(repo.root, HONEST)))
    path = database(tmp_path, repo.root)
    with closing(sqlite3.connect(path)) as other:
        if cause == "locked":
            other.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE")
        else:
            path.write_bytes(path.read_bytes()[:200])
        report = audit()
    assert standings(report) == ["backed"]
    assert cause in causes(report)["opencode.db"]
