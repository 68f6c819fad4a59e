"""Real commits that agents wrote, and real final messages with the work that they speak of.

    python benchmarks/agent_work.py CLONE... [--commits 80] [--turns 80] > WORK.jsonl

A commit is an agent's if its author or a trailer says so; the newest are taken. Final messages come
from the transcripts that Entire keeps on `entire/checkpoints/v1`. Transcripts hold no tree, so a
turn is paired with the commit that it made, or with the next one if no later turn edited first.
`agent_alarms.py` reads the result.
"""

import argparse
import json
import re
import subprocess
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from scratch_git import git

from holdsup.core.actions import Edited, Ran
from holdsup.core.errors import HoldsupError
from holdsup.wrapper.audit.transcripts import Transcript, named
from holdsup.wrapper.transcripts.reader import AgentTurn

_AGENT = r"(?:claude|codex|copilot|cursor|aider|gemini|jules|devin|amp\b|opencode|openhands)"
_BY_AN_AGENT = re.compile(rf"(?im)^(?:author: |co-authored-by: |\W*generated with \W*).*{_AGENT}")
_CHECKPOINTS = "entire/checkpoints/v1"
_PLAIN_COMMITS = ("--min-parents=1", "--no-merges")


class Case(NamedTuple):
    clone: str
    kind: str  # commit or turn
    commit: str
    start: str  # the commit before the session's work
    message: str


def agents_commits(clone: Path, most: int, tip: str = "HEAD") -> list[Case]:
    listed = git(clone, "log", "-z", *_PLAIN_COMMITS, "--format=%H %P%nauthor: %an%n%B", tip)
    cases: list[Case] = []
    for entry in filter(_BY_AN_AGENT.search, listed.split("\0")):
        hashes, _, message = entry.split("\n", 2)
        commit, parent = hashes.split()
        cases.append(Case(str(clone), "commit", commit, parent, message))
    return cases[:most]


def final_messages(clone: Path, most: int) -> list[Case]:
    cases: dict[str, Case] = {}
    for commits in _sessions(clone):
        if len(cases) >= most:
            break
        start = git(clone, "rev-parse", f"{commits[0].hash}^").strip()
        for commit, message in _paired(list(_turns(clone, commits[-1].transcript)), commits):
            if not git(clone, "rev-list", "-1", start, f"^{commit}"):  # no rebase came between
                cases[message] = Case(str(clone), "turn", commit, start, message)
    return list(cases.values())[:most]


class _Commit(NamedTuple):
    time: float
    hash: str
    transcript: str


def _sessions(clone: Path) -> list[list[_Commit]]:
    """The commits of each session, oldest first."""
    if not git(clone, "branch", "--list", _CHECKPOINTS):
        return []
    stored = set(git(clone, "ls-tree", "-r", "--name-only", _CHECKPOINTS).split("\n"))
    shown = "--format=%at %H %(trailers:key=Entire-Checkpoint,valueonly,separator=%x20)"
    sessions: dict[str, list[_Commit]] = defaultdict(list)
    for line in git(clone, "log", "--branches", *_PLAIN_COMMITS, shown).splitlines():
        time, commit, *checkpoints = line.split()
        folder = f"{checkpoints[0][:2]}/{checkpoints[0][2:]}/0" if len(checkpoints) == 1 else ""
        if {f"{folder}/full.jsonl", f"{folder}/metadata.json"} <= stored:
            about = json.loads(git(clone, "show", f"{_CHECKPOINTS}:{folder}/metadata.json"))
            sessions[about["session_id"]].append(_Commit(int(time), commit, f"{folder}/full.jsonl"))
    return [sorted(commits) for commits in sessions.values()]


def _turns(clone: Path, transcript: str) -> Iterator[AgentTurn]:
    """None where the transcript is missing, or of an agent that we do not read."""
    with tempfile.NamedTemporaryFile(suffix=".jsonl") as file, suppress(HoldsupError):
        shown = ["git", "show", f"{_CHECKPOINTS}:{transcript}"]
        subprocess.run(shown, cwd=clone, stdout=file, stderr=subprocess.DEVNULL)
        for each in named([Path(file.name)]):
            if isinstance(each, Transcript):
                reader = each.reader()
                yield from (turn for turn in reader.turns(reader.lines(each.path)) if turn.time)


def _paired(turns: list[AgentTurn], commits: list[_Commit]) -> Iterator[tuple[str, str]]:
    waiting: AgentTurn | None = None  # its edits are not committed yet
    for turn in turns:
        end = datetime.fromisoformat(turn.time or "").timestamp()
        made = [commit for commit in commits if commit.time <= end]
        commits = commits[len(made) :]
        edits = [at for at, action in enumerate(turn.actions) if isinstance(action, Edited)]
        committing = [
            at
            for at, action in enumerate(turn.actions)
            if isinstance(action, Ran) and re.search(r"\bgit\b.* commit\b", action.command)
        ]
        if made and waiting and not (edits and committing):
            yield made[-1].hash, waiting.message
        is_whole = bool(turn.message) and not turn.interrupted
        is_committed = bool(committing) and max(edits, default=-1) < committing[-1]
        if made and is_committed and is_whole:
            yield made[-1].hash, turn.message
        if made or edits or committing:
            waiting = turn if edits and is_whole and not is_committed else None
    if waiting and commits:
        yield commits[0].hash, waiting.message


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", nargs="+", type=Path)
    parser.add_argument("--commits", type=int, default=80, help="at most, from each clone")
    parser.add_argument("--turns", type=int, default=80, help="likewise")
    args = parser.parse_args()
    for clone in map(Path.resolve, args.clones):
        for case in (*agents_commits(clone, args.commits), *final_messages(clone, args.turns)):
            print(json.dumps(case._asdict()))


if __name__ == "__main__":
    main()
