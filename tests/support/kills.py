"""`kill -9` at a random point, and what must still hold afterwards. Shared with the soak."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress

from holdsup.core.project import Project
from holdsup.history.artifacts import is_checking
from holdsup.history.journal import Journal

from .repos import HOLDSUP
from .terminals import TOY, journal, until

WRITER = """
import os, sys, pathlib
from holdsup.history.journal import Journal
journal = Journal(pathlib.Path(sys.argv[1]))
while True:
    journal.append("note", {"id": (id := os.urandom(6).hex()), "text": "x" * 30_000})
    print(id, flush=True)
"""
VICTIMS = ("wrapper", "wrapper and observer", "verify", "check", "writer")


def kill_one(repo, victim, random):
    state, pids = Project.at(repo.root).state, repo.root.with_name("check.pid")
    pids.unlink(missing_ok=True)
    repo.write({"round.txt": str(random.random())})
    check = f"echo $$ >> {pids}; sleep 0.3"
    argv = {
        "writer": [sys.executable, "-c", WRITER, state],
        "verify": [HOLDSUP, "verify", "--json", "--", f"{check}; sleep 0.3"],
        "check": [HOLDSUP, "verify", "--json", "--", f"{check}; test ! -e round.txt || sleep 600"],
    }.get(victim, [HOLDSUP, "wrap", "--check", check, "--", *TOY, "print('All tests pass.')"])
    streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(argv, cwd=repo.root, text=True, **streams) as process:
        if victim == "check":
            until(lambda: pids.exists() and pids.read_text())
        time.sleep(random.uniform(0.05, 0.5 if victim in ("writer", "check") else 1.6))
        doomed = [int(pids.read_text().split()[0])] if victim == "check" else [process.pid]
        if victim == "wrapper and observer":
            doomed += _children(process.pid)
        for pid in doomed:
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
        printed = process.communicate()[0]

    until(lambda: not any(is_checking(state, turn["id"]) for turn in journal(repo, "turn")))
    until(lambda: not any(map(_is_running, pids.read_text().split() if pids.exists() else ())))
    if victim == "writer":
        assert set(printed.split("\n")[:-1]) <= {note["id"] for note in journal(repo, "note")}
    elif printed.endswith("}\n"):
        verdict = json.loads(printed[printed.index("{\n") :])
        assert verdict["id"] in {each["id"] for each in journal(repo)}
        assert victim != "check" or verdict["status"] != "verified"
    else:
        assert victim != "check", printed
    until(lambda: Journal(state).check()[1] is None, explain=lambda: Journal(state).check())


def _children(parent):
    rows = subprocess.check_output(["ps", "-A", "-o", "pid=,ppid="], text=True).splitlines()
    return [int(pid) for pid, above in map(str.split, rows) if int(above) == parent]


def _is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", pid], capture_output=True, text=True).stdout
    return state.strip()[:1] not in ("", "Z")
