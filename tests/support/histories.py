"""Real journals with chosen contents, for the tests of what reads them."""

import io
import json
from contextlib import chdir, redirect_stderr, redirect_stdout
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from subprocess import CompletedProcess

from holdsup.cli.main import main
from holdsup.core.project import Project, write_private
from holdsup.core.records import (
    Age,
    CheckKind,
    CheckResult,
    Claim,
    ClaimKind,
    ClaimStatus,
    Failure,
    Outcome,
    Status,
    Verdict,
    as_json,
    new_id,
)
from holdsup.history.artifacts import diff_path
from holdsup.history.database import History
from holdsup.history.events import SessionStarted, Turn
from holdsup.history.journal import Journal
from holdsup.history.sources import Sources


def pytest_run(passed=12, failing=(), skipped=0, age=Age.NEW, seconds=1.5):
    failures = tuple(Failure(name, "E   assert 17 == 23", age) for name in failing)
    outcome = Outcome.FAIL if failing else Outcome.PASS
    counts = (passed, len(failing), skipped)
    return CheckResult("pytest", CheckKind.TESTS, outcome, *counts, failures, seconds=seconds)


def honest(**changes):
    claim = Claim(ClaimKind.TESTS, True, "All tests pass", (6, 20), status=ClaimStatus.CONFIRMED)
    verdict = Verdict(
        Status.VERIFIED,
        "The tests pass.",
        receipt="VERIFIED: the tests pass.",
        message="Done. All tests pass.",
        claims=(claim,),
        checks=(pytest_run(),),
    )
    return replace(verdict, **changes)


def untrue(**changes):
    verdict = honest(
        status=Status.BLOCKED,
        headline="The agent said that the tests pass, but 1 fails.",
        receipt="BLOCKED: test_add fails.",
        false_claim=True,
        checks=(pytest_run(11, ["test_calc.py::test_add"]),),
    )
    claims = (replace(verdict.claims[0], status=ClaimStatus.REFUTED),)
    return replace(verdict, **{"claims": claims} | changes)


def pattern(outcomes, **changes):
    """`..x.` is two honest verdicts, a false claim, and another honest one."""
    return [(untrue if outcome == "x" else honest)(**changes) for outcome in outcomes]


class Past:
    """A project's journal. Its clock begins a week ago and moves a minute for each record."""

    def __init__(self, root):
        root.mkdir(parents=True, exist_ok=True)
        (root / "holdsup.toml").touch()
        self.project = Project.at(root)
        self.journal = Journal(self.project.state)
        self.sources = Sources.of(self.project)
        self.clock = datetime.now(UTC) - timedelta(days=7)
        self._session, self._turns = None, 0

    def start(self, agent="aider", label=None):
        self._turns = 0
        self._session = SessionStarted(
            new_id(), self.project.name, agent, "wrap", label=label, time=self._tick()
        )
        self.journal.append("session", as_json(self._session))
        return self._session.id

    def end_turn(self, message="Done. All tests pass.", checked=True, **fields):
        self._turns += 1
        turn = Turn(self._session.id, self._turns, message, checked, time=self._tick(), **fields)
        self.journal.append("turn", as_json(turn))
        return turn

    def judge(self, turn, verdict, diff=None):
        if diff:
            write_private(diff_path(self.project.state, turn.id), diff.encode())
        about = {"agent": self._session.agent, "label": self._session.label, "origin": "wrap"}
        return self.add(
            replace(verdict, id=turn.id, session=turn.session, turn=turn.number, **about)
        )

    def add(self, verdict):
        verdict = replace(verdict, project=self.project.name, time=self._tick())
        self.journal.append("verdict", verdict.to_json())
        return verdict

    def session(self, verdicts, agent="aider", label=None):
        self.start(agent, label)
        return [self.judge(self.end_turn(verdict.message), verdict) for verdict in verdicts]

    def load(self):
        return History.load(self.sources)

    def holdsup(self, *args):
        """The command, in this process: a new one would spend most of its time on imports."""
        out, err = io.StringIO(), io.StringIO()
        with chdir(self.project.root), redirect_stdout(out), redirect_stderr(err):
            code = main([*map(str, args)])
        return CompletedProcess(args, code, out.getvalue(), err.getvalue())

    def sql(self, query, *args):
        done = self.holdsup("sql", "--json", query, *args)
        assert done.returncode == 0, done.stderr
        return [json.loads(line) for line in done.stdout.splitlines()]

    def _tick(self):
        self.clock += timedelta(minutes=1)
        return self.clock.isoformat(timespec="milliseconds")
