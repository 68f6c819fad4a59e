"""A repository's worktrees have one history, which outlives each of them."""

import base64
import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from holdsup.core.project import write_private
from holdsup.core.records import as_json
from holdsup.core.worktrees import Note, branch_of, note_on
from holdsup.history import feed
from holdsup.history.artifacts import diff_path, recording_path
from holdsup.history.events import SessionStarted, Turn
from holdsup.history.pins import Pins
from holdsup.history.selection import Selection
from holdsup.history.signals import read_signals
from holdsup.history.worktrees import project_of, worktrees
from holdsup.verdicts.recording import record
from support.histories import Past, honest, untrue
from support.repos import CALC, FIXTURES, Repo


class Tree(Past):
    """A worktree's journal, written as the pipeline does. All share one clock."""

    def __init__(self, repo, clock=None):
        super().__init__(repo.root)
        (repo.root / "holdsup.toml").unlink()
        self.repo = repo
        self._tick = clock or self._tick

    def linked(self, path):
        return Tree(self.repo.worktree(path), self._tick)

    def add(self, verdict):
        branch = branch_of(self.repo.root)
        return record(self.project, replace(verdict, time=self._tick(), branch=branch))

    def add_as_the_release_did(self, verdict):
        about = {"project": self.project.name, "commit": self.repo.git("rev-parse", "HEAD")}
        stored = replace(verdict, time=self._tick(), **about).to_json()
        del stored["branch"], stored["worktree"]
        self.journal.append("verdict", stored)
        return verdict

    def remove(self, other):
        self.repo.git("worktree", "remove", "--force", other.repo.root)

    def logged(self, *args):
        return [
            json.loads(row)["id"] for row in self.holdsup("log", "-j", *args).stdout.splitlines()
        ]


@pytest.fixture
def main(tmp_path):
    return Tree(Repo(tmp_path / "shop", CALC))


@pytest.fixture
def feat(main):
    return main.linked(".claude/worktrees/feat")


def test_log_is_the_same_from_every_worktree_and_names_the_branch(main, feat, tmp_path):
    a, b, c = (tree.add(honest()).id for tree in (main, feat, main))
    main.repo.git("clone", "-q", ".", tmp_path / "clone")
    Tree(Repo(tmp_path / "clone")).add(honest())
    for tree in (main, feat):
        assert tree.logged() == tree.logged("--project", "shop") == [a, b, c]
        assert tree.logged("-n", "2") == [b, c]
        assert tree.logged("--branch", "feat") == tree.logged("--project", "feat") == [b]
        assert [row.split()[4] for row in tree.holdsup("log").stdout.splitlines()] == [
            "main",
            "feat",
            "main",
        ]


def test_a_removed_worktree_stays_and_can_be_shown_and_signed(main, feat):
    verdict = feat.add(untrue())
    write_private(diff_path(feat.project.state, verdict.id), b"@@ -1 +1 @@\n-old\n+brand new\n")
    main.remove(feat)
    assert [(each.name, each.branch, each.exists) for each in worktrees(main.project)] == [
        ("shop", "main", True),
        ("feat", "feat", False),
    ]
    assert (main.logged(), project_of(feat.project.state)) == ([verdict.id], None)
    assert "brand new" in main.holdsup("show", verdict.id[:5], "--diff").stdout
    envelope = json.loads(main.holdsup("attest", verdict.id).stdout)
    signed = json.loads(base64.b64decode(envelope["payload"]))["predicate"]
    assert signed["journal_head"]["hash"] == feat.journal.head().hash


def test_a_path_that_another_repository_takes_over_leaves_this_ones_history(main, tmp_path):
    first = main.linked("../x")
    first.add(honest())
    main.remove(first)
    Tree(Repo(tmp_path / "blog", CALC)).linked("../x").add(untrue())
    assert main.logged() == []


def test_what_the_release_stored_is_joined_under_the_main_checkouts_name(main, feat, tmp_path):
    living, sibling = main.linked("../living"), main.linked("../x")
    stranger = Tree(Repo(tmp_path / "blog", {"post.md": "Hello"}))
    ids = [tree.add_as_the_release_did(honest()).id for tree in (main, feat, living, sibling)]
    stranger.add_as_the_release_did(honest())
    main.remove(feat)
    main.remove(sibling)
    shutil.rmtree(stranger.repo.root)
    query = (
        "SELECT project, list(worktree ORDER BY time) AS trees FROM verdicts GROUP BY 1 ORDER BY 1"
    )
    assert main.sql(query, "--all") == [
        {"project": "blog", "trees": [None]},
        {"project": "shop", "trees": [None, "feat", "living", "x"]},
    ]
    assert living.logged() == living.logged("--project", "shop") == ids
    assert "(x)" in main.holdsup("log", "-n", "1").stdout
    assert main.holdsup("log", "--check").returncode == 0


def test_the_latest_is_never_silently_another_worktrees(main, feat):
    theirs = feat.add(untrue())
    shown, signed = main.holdsup("show", "-j"), main.holdsup("attest")
    assert json.loads(shown.stdout)["id"] == theirs.id and "branch feat" in shown.stderr
    assert (signed.returncode, signed.stdout, theirs.id in signed.stderr) == (2, "", True)
    ours = main.add(honest())
    feat.add(untrue())
    shown = main.holdsup("show", "-j")
    assert (json.loads(shown.stdout)["id"], shown.stderr) == (ours.id, "")
    assert json.loads(main.holdsup("attest", "--unsigned").stdout)["predicate"]["id"] == ours.id


def test_check_covers_every_worktrees_chain(main, feat):
    main.add(honest())
    feat.add(untrue())
    assert json.loads(main.holdsup("log", "--check", "-j").stdout) == {"records": 2, "broken": None}
    feat.journal.path.write_text(feat.journal.path.read_text().replace("blocked", "verified"))
    done = main.holdsup("log", "--check")
    assert (done.returncode, str(feat.journal.path) in done.stdout) == (1, True)


def test_a_session_that_moves_into_a_worktree_is_one_session(main, feat):
    session = main.start()
    main.judge(main.end_turn(recording_offset=2.0, prompt="Mend the sum"), honest())
    joined = SessionStarted(session, "feat", "aider", "wrap", time=main._tick())
    second = Turn(session, 2, "Done.", True, recording_offset=9.0, time=main._tick(), branch="feat")
    feat.journal.append("session", as_json(joined))
    feat.journal.append("turn", as_json(second))
    feat.add(untrue(id=second.id, session=session, turn=2))
    lines = [{"version": 2, "width": 40, "height": 3}, [1, "o", "one\r\n"], [5, "o", "two\r\n"]]
    cast = recording_path(main.project.state, session)
    write_private(cast, "".join(json.dumps(line) + "\n" for line in lines).encode())

    assert feat.sql("SELECT id, project FROM sessions") == [{"id": session, "project": "shop"}]
    assert feat.sql("SELECT number FROM turns ORDER BY time") == [{"number": 1}, {"number": 2}]
    assert feat.holdsup("replay").stdout.split() == ["one", "two"]
    assert "two" in feat.holdsup("replay", second.id).stdout
    history = feat.load()
    assert feed.recording_of(history, session) == cast
    assert feed.recorded_span(history, second.id) == (2.0, 9.0)
    assert [each.turn for each in feed.recent_entries(history, Selection(), ("sum",))] == [1]
    # The two worktrees' suites are not set against each other.
    assert [each["fewer_passing"] for each in read_signals(history, Selection())] == [None, None]


def test_an_open_history_notices_a_new_worktree(main):
    history = main.load()
    brief = main.linked("../brief")
    verdict = brief.add(honest())
    main.remove(brief)
    assert history.read_newer()
    [entry] = feed.recent_entries(history, Selection())
    assert (entry.id, entry.branch, entry.state) == (verdict.id, "brief", brief.project.state)


def test_exports_from_two_worktrees_replace_each_other_and_mix_with_old_ones(main, feat, tmp_path):
    main.add(honest())
    feat.add(untrue())
    for tree in (main, feat):
        tree.holdsup("export", tmp_path / "out")
    assert len({path.name for path in tmp_path.glob("out/*/*.parquet")}) == 1
    old = FIXTURES / "exports"
    rows = main.sql(
        "SELECT DISTINCT branch FROM verdicts ORDER BY 1", "--from", tmp_path / "out", old
    )
    assert [row["branch"] for row in rows] == ["feat", "main", None]


def test_pins_belong_to_the_repository(main, feat):
    main.add(honest())
    feat.add(honest())
    Pins(feat.project.state).keep("old", "everything", read_signals(feat.load(), Selection()))
    assert "Pinned 2 verdicts" in feat.holdsup("pin", "new").stdout
    main.remove(feat)
    assert [row.split()[0] for row in main.holdsup("pin").stdout.splitlines()] == ["old", "new"]
    assert main.holdsup("pin", "old", "--delete").returncode == 0
    assert [pin.name for pin in Pins.of(main.project).all()] == ["new"]


def test_prune_frees_a_removed_worktrees_files_and_keeps_its_verdicts(main, feat):
    verdict = feat.add(honest())
    write_private(diff := diff_path(feat.project.state, verdict.id), b"a diff")
    main.remove(feat)
    assert "feat: Freed" in main.holdsup("prune", "--max-size", "0").stdout
    assert (diff.exists(), main.logged()) == (False, [verdict.id])


def test_the_sample_note_opens_and_a_damaged_one_is_written_anew(main, feat):
    sample = note_on(FIXTURES / "worktrees/format-1")
    assert sample == Note(Path("/home/maria/x"), "shop-3f9a0c1d2e4b", "shop", False)
    verdict = feat.add(honest())
    (feat.project.state / "worktree.json").write_text('{"root": 1')
    assert main.logged() == [verdict.id]
    assert project_of(feat.project.state) == feat.project


def test_a_report_counts_every_worktree_and_is_headed_by_this_ones_verdict(main, feat):
    ours, theirs = main.add(honest()), feat.add(untrue())
    for tree, verdict in ((main, ours), (feat, theirs)):
        heading, totals = tree.holdsup("report").stdout.split("### 2 verdicts of shop")
        assert verdict.id in heading and f"branch {verdict.branch}" in heading
        assert theirs.id in totals
