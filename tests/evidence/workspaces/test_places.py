"""A project has other names, and its copies lie at a path that needs no quotes."""

import os
import shutil
import stat
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from holdsup.core.project import Project
from holdsup.evidence.snapshots import copies_folder
from holdsup.evidence.workspaces import copy_of
from holdsup.evidence.workspaces.environment import with_real_paths
from holdsup.evidence.workspaces.relocation import Relocation
from holdsup.evidence.workspaces.scratch import scratch_checkout
from holdsup.verdicts.pruning import Retention, prune
from support.copies import PORTABLE, both_ways, run, run_in_copy, snapshots_of
from support.repos import Repo


@pytest.fixture
def aliased(tmp_path):
    """A project, with links to it, to its parent and to a folder in it."""
    repo = Repo(tmp_path / "real/project", {"src/word": "copy", ".gitignore": "ignored/\n"})
    (tmp_path / "link").symlink_to("real/project")
    (tmp_path / "a (link)").symlink_to("link")
    (tmp_path / "parent").symlink_to("real")
    (tmp_path / "inner").symlink_to(repo.root / "src")
    (tmp_path / "real/beside").symlink_to("project")
    return repo


def moved_on(repo):
    digest = snapshots_of(repo.root).take()
    repo.write({"src/word": "live"})
    return digest


@pytest.mark.parametrize(
    ("text", "turned"),
    [
        ("{}/link", "/copy"),
        ("a:{0}/link/src:{0}/inner:/usr", "a:/copy/src:/copy/src:/usr"),
        ("cd {}/parent/project && make", "cd /copy && make"),
        ("'{}/a (link)/not/yet'", "'/copy/not/yet'"),
        (r"cat {}/a\ \(link\)/x", "cat /copy/x"),
        ("file://{}/a%20(link)/x", "file:///copy/x"),
        ("-I{}//inner/../src", "-I/copy/src/../src"),
        ("$HOME/link/x ${{HOME}}/real/project", "/copy/x /copy"),
        ("{0}/parent {0}/parent/other {0}/link-old {0}/link.bak /mnt{0}/link", None),
        ("https://example.com{}/link", None),
    ],
)
def test_any_name_of_the_project_is_turned(aliased, tmp_path, monkeypatch, text, turned):
    monkeypatch.setenv("HOME", str(tmp_path))
    text = text.format(tmp_path)
    assert Relocation({str(aliased.root): "/copy"}).text(text) == (turned or text)


@both_ways
def test_a_variable_agrees_with_the_folder_that_the_check_runs_in(aliased, tmp_path, way):
    env = {"A": f"{tmp_path}/link/src", "B": f"-f={tmp_path}/inner:/usr", "C": f"{tmp_path}/parent"}
    ran = run_in_copy(aliased.root, way, "sh", "-c", 'pwd -P; echo "$A $B $C"', env=env)
    here, values = ran.said.splitlines()
    assert values == f"{here}/src -f={here}/src:/usr {tmp_path}/parent"


def test_a_real_path_with_a_space_is_not_put_among_other_words(tmp_path):
    root = tmp_path / "my project"
    root.mkdir()
    (tmp_path / "link").symlink_to(root)
    variables = {"ONE": f"{tmp_path}/link/go.work", "WORDS": f"--require {tmp_path}/link/a.js"}
    assert with_real_paths(root, variables) == variables | {"ONE": f"{root}/go.work"}


def test_links_and_files_that_use_another_name_lead_into_the_copy(aliased, tmp_path):
    aliased.write({"ignored/path": f"{tmp_path}/link/src/word"})
    links = {
        "absolute": tmp_path / "link/src",
        "relative": "../../link/src",
        "ignored/absolute": tmp_path / "inner",
        "ignored/relative": "../../../parent/project/src",
        "node_modules/relative": "../../../link/src",
    }
    for name, target in links.items():
        (aliased.root / name).parent.mkdir(exist_ok=True)
        (aliased.root / name).symlink_to(target)
    words = " ".join(f"{name}/word" for name in (*links, "../beside/src", "$FOLDER"))
    script = f"cat {words} $(cat ignored/path) {tmp_path}/inner/word"
    env = {"FOLDER": f"{tmp_path}/parent/project/src"}
    ran = run_in_copy(aliased.root, PORTABLE, "sh", "-c", script, env=env, digest=moved_on(aliased))
    assert ran.said == "copy" * 9


def test_an_environment_elsewhere_that_uses_another_name_leads_into_the_copy(aliased, tmp_path):
    version = f"python{sys.version_info.major}.{sys.version_info.minor}"
    files = {"pyvenv.cfg": "", f"lib/{version}/site-packages/a.pth": f"{tmp_path}/inner\n"}
    environment = Repo(tmp_path / "environment", files).root
    script = 'cat "$(cat "$VIRTUAL_ENV"/lib/*/site-packages/a.pth)/word"'
    env = {"VIRTUAL_ENV": str(environment)}
    ran = run_in_copy(aliased.root, PORTABLE, "sh", "-c", script, env=env, digest=moved_on(aliased))
    assert ran.said == "copy"


@pytest.mark.parametrize(
    ("name", "text", "doubted"),
    [
        ("Makefile", "test:\n\tcd {}/link && true\n", True),
        ("Makefile", "test:\n\tcd {}/parent && true\n", False),
        (".env", "NODE_PATH={}/inner\n", True),
        ("vite.config.js", "export default {{ base: '{}/link/' }}", False),
    ],
)
def test_source_that_uses_another_name_leaves_a_doubt(aliased, tmp_path, name, text, doubted):
    aliased.write({name: text.format(tmp_path)})
    doubt = run_in_copy(aliased.root, PORTABLE, "true").finished.doubt
    assert doubt == (f"{name} names your project folder by its absolute path" if doubted else None)


def test_python_is_seen_to_open_a_live_file_by_another_name(aliased, tmp_path):
    aliased.write({"read.py": f"open('{tmp_path}/inner/word')"})
    ran = run_in_copy(aliased.root, PORTABLE, sys.executable, "read.py")
    assert (
        ran.finished.doubt == "the check used src/word from your project folder, not from its copy"
    )


@pytest.fixture
def spaced(tmp_path, monkeypatch):
    """As on macOS, and with a project and a temp folder whose names need quotes too."""
    monkeypatch.setenv("HOLDSUP_HOME", str(tmp_path / "Application Support"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    (tmp_path / "my: temp").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "my: temp"))
    return Repo(tmp_path / "Tom's app (2)", {"word": "copy"})


def where(repo):
    return Path(run_in_copy(repo.root, PORTABLE, "sh", "-c", "cd $PWD && pwd -P").said)


def test_a_copy_and_its_scratch_folder_need_no_quotes(spaced):
    snapshots = snapshots_of(spaced.root)
    with copy_of(snapshots, snapshots.take(), PORTABLE) as workspace:
        spaced.write({"word": "live"})
        script = f'cd {workspace.scratch} && cd $OLDPWD && cat word "../{spaced.root.name}/word"'
        assert run(workspace, "sh", "-c", script).said == "copycopy"


def test_copies_elsewhere_are_private_counted_and_pruned(spaced, tmp_path):
    project = Project.at(spaced.root)
    left_by_a_release = project.folder("copies", "copy", "tree")
    spaced.write({"large": "x" * 100_000})
    snapshots = snapshots_of(spaced.root)
    snapshots.take()
    without_a_copy = snapshots.size()
    copy = where(spaced)
    assert copy.is_relative_to(tmp_path / "cache")
    assert left_by_a_release.resolve() == copy.parent
    assert stat.S_IMODE((tmp_path / "cache/holdsup/copies").stat().st_mode) == 0o700
    assert snapshots.size() > without_a_copy + 100_000
    prune(project, Retention.of())
    assert not any((tmp_path / "cache/holdsup/copies").iterdir())


def test_a_cleaner_may_remove_the_copies_or_some_of_their_files(spaced, tmp_path):
    copy = where(spaced)
    (copy / "word").unlink()
    assert run_in_copy(spaced.root, PORTABLE, "cat", "word").said == "copy"
    shutil.rmtree(tmp_path / "cache")
    assert where(spaced) == copy


def test_the_copies_of_a_deleted_state_folder_go(spaced, tmp_path):
    kept = where(Repo(tmp_path / "kept", {"a": ""}))
    orphan = where(spaced)
    shutil.rmtree(Project.at(spaced.root).state)
    where(Repo(tmp_path / "other", {"a": ""}))
    assert kept.exists() and not orphan.exists()


def test_a_shared_folder_serves_only_if_nobody_else_can_reach_it(spaced, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "Ann Lee/cache"))
    monkeypatch.setattr(copies_folder, "_SHARED_FOLDERS", (tmp_path / "a", tmp_path / "b"))
    taken = tmp_path / f"a/holdsup-copies-{os.getuid()}"
    taken.mkdir(parents=True)
    taken.chmod(0o777)
    assert where(spaced).is_relative_to(tmp_path / "b")


def test_an_agents_scratch_checkout_needs_no_quotes(spaced):
    snapshots = snapshots_of(spaced.root)
    with scratch_checkout(snapshots, snapshots.take()) as scratch:
        assert subprocess.check_output(f"cat {scratch.folder}/word", shell=True) == b"copy"
