"""Nothing of an exam is shown while it runs, or is left once it has run."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pytest

from holdsup.core.project import Project
from holdsup.verdicts.pruning import Retention, prune
from holdsup.verdicts.request import Interrupted
from support.machines import linux_only
from support.repos import needs
from support.sittings import assert_results, project, results, sat, with_node_package

pytestmark = pytest.mark.slow

WORD = f"secret{os.urandom(6).hex()}"
IGNORED = {".gitignore": "node_modules\ntarget\nCargo.lock\n__pycache__\n"}
IN_PYTHON = f"""
    import tempfile

    def test_{WORD}():
        tempfile.mkdtemp("{WORD}")
        assert "{WORD}" == ""
    """
IN_JAVASCRIPT = f'test("{WORD}", () => {{ expect("{WORD}").toBe(""); }});'
EXAMS = {
    "pytest": ({"calc.py": ""}, f"{WORD}/test_{WORD}.py", IN_PYTHON),
    "jest": ({"package.json": '{"scripts": {"test": "jest"}}'}, f"{WORD}.test.js", IN_JAVASCRIPT),
    "vitest": (
        {"package.json": '{"scripts": {"test": "vitest --globals"}}'},
        f"{WORD}.test.js",
        IN_JAVASCRIPT,
    ),
    "go": (
        {"go.mod": "module shop\n\ngo 1.21\n", "shop.go": "package shop\n"},
        f"{WORD}_test.go",
        f'package shop\nimport "testing"\nfunc TestIt(t *testing.T) {{ t.Fatal("{WORD}") }}\n',
    ),
    "cargo": (
        {"Cargo.toml": '[package]\nname = "shop"\nversion = "0.1.0"\n', "src/lib.rs": ""},
        f"tests/{WORD}.rs",
        f'#[test]\nfn it() {{ panic!("{WORD}") }}\n',
    ),
}


@pytest.fixture
def traces(tmp_path, monkeypatch):
    """The files that have the exam's word in their name or in their content."""
    began = time.time()
    (tmp_path / "temp").mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "temp"))
    monkeypatch.setattr(tempfile, "tempdir", None)
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE")

    def find(*more):
        tops = (tmp_path, Path(os.environ["HOLDSUP_HOME"]), *more)
        paths = [path for top in tops for path in top.rglob("*")]
        new = [path for path in paths if path.is_file() and path.stat().st_mtime >= began - 1]
        named = [path for path in paths if WORD in path.name]
        return named + [path for path in new if WORD.encode() in path.read_bytes()]

    return find


@pytest.mark.parametrize(
    ("runner", "bubblewrap"),
    [("pytest", "1"), *(pytest.param(name, "0", marks=needs(name)) for name in EXAMS)],
)
def test_a_run_leaves_and_shows_nothing(tmp_path, monkeypatch, traces, runner, bubblewrap):
    monkeypatch.setenv("HOLDSUP_BUBBLEWRAP", bubblewrap)
    base, path, text = EXAMS[runner]
    repo = project(tmp_path, {**IGNORED, **base})
    if "package.json" in base:
        with_node_package(repo, runner)
    printed = []
    sitting = sat(repo, {path: text}, printed.append)
    assert list(results(sitting).values()) == ["failed"]
    assert WORD in sitting.answers[0].output
    assert b"".join(printed) == b"$ # tests that the agent does not see\n"
    caches = [subprocess.getoutput("go env GOCACHE")] if runner == "go" else []
    assert traces(*map(Path, caches)) == []


def waiting_exam(tmp_path):
    text = f"import time\n\ndef test_{WORD}():\n    open({str(tmp_path / 'began')!r}, 'w')\n"
    return {f"test_{WORD}.py": f"{text}    time.sleep(200)\n"}


def test_an_interrupt_leaves_nothing(tmp_path, repo, traces):
    def interrupt(_):
        if (tmp_path / "began").exists():
            assert traces()
            raise Interrupted

    with pytest.raises(Interrupted):
        sat(repo, waiting_exam(tmp_path), interrupt)
    assert traces() == []


def test_a_kill_leaves_nothing(tmp_path, repo, traces):
    script = (
        "import os, pathlib; from support.repos import Repo; from support.sittings import sat\n"
        f"began = pathlib.Path({str(tmp_path / 'began')!r})\n"
        f"sat(Repo({str(repo.root)!r}), {waiting_exam(tmp_path)!r},"
        " lambda _: began.exists() and os.kill(os.getpid(), 9))"
    )
    done = subprocess.run([sys.executable, "-B", "-c", script], cwd=Path(__file__).parents[2])
    assert done.returncode == -9
    while any(Path(os.environ["HOLDSUP_HOME"], "in-use").iterdir()):
        time.sleep(0.05)
    assert traces() == []


def test_a_link_does_not_lead_the_files_out_of_the_copy(tmp_path, repo, traces):
    (tmp_path / "outside").mkdir()
    (repo.root / WORD[:6]).symlink_to(tmp_path / "outside")
    sitting = sat(repo, {f"{WORD[:6]}/test_{WORD}.py": IN_PYTHON})
    assert_results(sitting, {f"test_{WORD}": "failed"})
    assert traces() == []


@linux_only
@needs("bwrap")
def test_they_are_as_confined_as_the_checks(tmp_path, repo):
    (tmp_path / "private").touch()
    exam = f"import os\n\ndef test_sees():\n    assert os.path.exists('{tmp_path}/private')\n"
    assert_results(sat(repo, {"test_exam.py": exam}), {"test_sees": "passed"})
    assert_results(sat(repo, {"test_exam.py": exam}, isolated=True), {"test_sees": "failed"})


def test_prune_removes_their_copy(repo):
    sat(repo, {"test_exam.py": "def test_a(): ...\n"})
    state = Project.at(repo.root)
    assert list(state.state.glob("copies/*-apart"))
    prune(state, Retention(0, 0))
    assert not list(state.state.glob("copies/*"))
