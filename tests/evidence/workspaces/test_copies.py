import os
import shutil

import pytest

from holdsup.evidence.workspaces import Confinement, abilities, copy_of
from support.copies import (
    PORTABLE,
    both_ways,
    fingerprint,
    run,
    run_in_copy,
    snapshots_of,
)
from support.repos import Repo, needs


@both_ways
def test_a_copy_holds_the_snapshot_while_the_live_tree_moves_on(repo, way):
    repo.write({"show": '#!/bin/sh\ncat "$@"\n', "a": "snapshot "})
    (repo.root / "show").chmod(0o755)
    (repo.root / "link").symlink_to(repo.root / "a")
    snapshots = snapshots_of(repo.root)
    with copy_of(snapshots, snapshots.take(), way) as workspace:
        repo.write({"a": "live ", "later": ""})
        (repo.root / "show").unlink()
        env = {"PATH": f"{repo.root}:{os.environ['PATH']}"}
        said = run(workspace, "show", "a", "link", repo.root / "a", env=env).said
        assert said == "snapshot snapshot snapshot"
        assert run(workspace, "test", "!", "-e", "later").said == ""
        assert workspace.rewritten() == []
        assert not workspace.folder.is_relative_to(repo.root)


@both_ways
def test_ignored_things_are_there_and_a_check_cannot_write_to_them(repo, way):
    things = [".env", "gen/deep/table.py", "node_modules/a/index.js", "a.egg-info/PKG-INFO"]
    repo.write({".gitignore": ".env\ngen/\n"} | dict.fromkeys(things, "x"))
    before = fingerprint(repo.root)
    script = 'cat "$@"; for f in "$@" calc.py; do echo spoilt > "$f"; done; rm -r gen; touch new'
    for _ in range(2):
        assert run_in_copy(repo.root, way, "sh", "-c", script, "-", *things).said == "xxxx"
    assert fingerprint(repo.root) == before
    (repo.root / ".env").unlink()
    assert run_in_copy(repo.root, way, "ls", "-A").said.split() == sorted(
        [".git", ".gitignore", "a.egg-info", "calc.py", "gen", "node_modules", "test_calc.py"]
    )


@both_ways
def test_rewritten_source_is_named_and_the_next_copy_is_clean(repo, way):
    repo.write({"kept": "", "dir/file": "x", "same": "aaa"})
    snapshots = snapshots_of(repo.root)
    script = (
        "echo >> calc.py; rm test_calc.py; printf bbb > same; touch kept; git init -q made; "
        "mkdir -p locked/in __pycache__; touch locked/in/f dir/stray; chmod 0 locked/in; "
        "git init -q dir; mkfifo dir/fifo; chmod 555 dir"
    )
    look = ("sh", "-c", "find . -path ./.git -prune -o -print | sort; cat calc.py same")
    with copy_of(snapshots, snapshots.take(), way) as workspace:
        fresh = run(workspace, *look).said
        assert run(workspace, "sh", "-c", script).said == ""
        assert workspace.rewritten() == ["calc.py", "same", "test_calc.py"]
    assert run_in_copy(repo.root, way, *look).said == fresh


@both_ways
def test_links_left_by_a_check_never_lead_our_writes_outside(repo, way, tmp_path):
    outside = tmp_path / "outside"
    Repo(outside, {"file": "precious"})
    repo.write({".gitignore": "gen/\n", "src/file": "x", "gen/sub/file": "x", "only/gen/file": "x"})
    before = fingerprint(outside)
    script = 'for d in src gen/sub only .git; do rm -rf $d; ln -s "$0" $d; done 2>&-'
    assert run_in_copy(repo.root, way, "sh", "-c", script, outside).said == ""
    files = ("src/file", "gen/sub/file", "only/gen/file")
    assert run_in_copy(repo.root, way, "cat", *files).said == "xxx"
    assert fingerprint(outside) == before


@both_ways
def test_the_snapshot_wins_over_a_file_that_is_ignored_now(repo, way):
    repo.write({"conf/a": "old "})
    digest = snapshots_of(repo.root).take()
    repo.write({".gitignore": "conf/\n", "conf/a": "new ", "conf/b": "extra"})
    assert run_in_copy(repo.root, way, "cat", "conf/a", "conf/b", digest=digest).said == "old extra"


@both_ways
@pytest.mark.parametrize("linked", [False, True], ids=["repository", "worktree"])
def test_git_works_in_a_copy_and_commits_nothing_to_the_users_repository(repo, way, linked):
    repo.git("tag", "-a", "v1.2", "-m", "Release")
    repo.git("worktree", "add", "-q", "../linked")
    root = repo.root.parent / "linked" if linked else repo.root
    (root / "new").write_text("new")
    before = fingerprint(repo.root)
    script = (
        "git describe; git status --short; git add new; git commit -qm New; git log --format=%s"
    )
    assert run_in_copy(root, way, "sh", "-c", script).said == "v1.2\n?? new\nNew\nBase"
    assert fingerprint(repo.root) == before


@both_ways
def test_a_folder_without_git_has_copies_and_its_neighbours(tmp_path, way):
    for name in ("my app", "library"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "a").write_text(f"{name}.")
    (tmp_path / "shared.json").write_text("file")
    ran = run_in_copy(tmp_path / "my app", way, "cat", "a", "../library/a", "../shared.json")
    assert ran.said == "my app.library.file"


@both_ways
def test_a_copy_stands_outside_the_project_even_if_our_state_does_not(repo, way, monkeypatch):
    monkeypatch.setenv("HOLDSUP_HOME", str(repo.root / "build/state"))
    repo.write({".gitignore": "build/\n", "build/out": "x"})
    snapshots = snapshots_of(repo.root)
    with copy_of(snapshots, snapshots.take(), way) as workspace:
        assert not workspace.folder.is_relative_to(repo.root)
        assert run(workspace, "ls", "build").said == "out"


@both_ways
def test_make_rebuilds_ignored_output_from_the_snapshots_source(repo, way):
    rules = "show: build/out\n\t@cat build/out\nbuild/out: in\n\t@cp in build/out\n"
    repo.write({".gitignore": "build/\n", "Makefile": rules, "in": "old", "build/out": "old"})
    digest = snapshots_of(repo.root).take()
    assert run_in_copy(repo.root, way, "make", "-s").said == "old"
    repo.write({"in": "new", "build/out": "new"})
    assert run_in_copy(repo.root, way, "make", "-s", digest=digest).said == "old"
    assert run_in_copy(repo.root, way, "make", "-s").said == "new"


@both_ways
@needs("node")
def test_using_output_that_was_built_from_other_source_leaves_a_doubt(repo, way):
    def build(word):
        repo.write(dict.fromkeys(["src/main.ts", "dist/main.js"], f"console.log('{word}')"))

    def doubt(script, digest=None):
        return run_in_copy(repo.root, way, "sh", "-c", script, digest=digest).finished.doubt

    repo.write({".gitignore": "dist/\n"})
    build("old")
    old = snapshots_of(repo.root).take()
    build("new")
    assert doubt("node dist/main.js") is None
    assert doubt("node dist/main.js", old) == (
        "the check used dist/main.js, which was not rebuilt from this src/main.ts"
    )
    assert doubt("cp src/main.ts dist/main.js; node dist/main.js", old) is None
    assert doubt("cat src/main.ts", old) is None


def test_paths_in_generated_files_lead_into_the_copy(repo):
    repo.write({".gitignore": "build/\n", "a": "old", "build/run": f"cat {repo.root}/a"})
    digest = snapshots_of(repo.root).take()
    repo.write({"a": "new"})
    assert run_in_copy(repo.root, PORTABLE, "sh", "build/run", digest=digest).said == "old"


def test_a_path_that_only_begins_like_the_projects_is_left_alone(repo):
    others = [f"{repo.root}-old", f"{repo.root}.bak/a", f"/mnt{repo.root}"]
    assert run_in_copy(repo.root, PORTABLE, "echo", *others).said.split() == others


@pytest.mark.parametrize(
    ("name", "text", "doubted"),
    [
        ("Makefile", "test:\n\tcat {}/calc.py\n", True),
        ("Makefile", "# made in {}\n", False),
        ("a.test.mjs", "import a from '{}/a.js'", True),
        ("a.test.mjs", "expect(url).toBe('{}/a.js')", False),
    ],
)
def test_source_that_loads_from_the_live_path_leaves_a_doubt(repo, name, text, doubted):
    repo.write({name: text.format(repo.root)})
    doubt = run_in_copy(repo.root, PORTABLE, "true").finished.doubt
    assert doubt == (f"{name} names your project folder by its absolute path" if doubted else None)


@pytest.mark.parametrize("cause", ["switched off", "refused by the system"])
def test_without_bubblewrap_the_portable_way_is_taken(repo, monkeypatch, tmp_path, cause):
    if cause == "switched off":
        monkeypatch.setenv("HOLDSUP_BUBBLEWRAP", "0")
    else:
        (tmp_path / "bwrap").symlink_to(shutil.which("false"))
        monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    snapshots = snapshots_of(repo.root)
    with copy_of(snapshots, snapshots.take(), Confinement()) as workspace:
        assert workspace.isolation == "copy"
    assert not abilities().bubblewrap
