"""No write in a copy reaches the live tree, whatever a file's size."""

import os
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from holdsup.core.errors import HoldsupError
from holdsup.evidence.languages.environments import Kind
from holdsup.evidence.workspaces import (
    allowance,
    bubblewrap,
    built_paths,
    copy_of,
    ignored,
    portable,
)
from holdsup.evidence.workspaces.scratch import scratch_checkout
from holdsup.evidence.workspaces.written_paths import file_naming_live_tree
from support.copies import (
    BOUND,
    PORTABLE,
    both_ways,
    fingerprint,
    needs_bubblewrap,
    run,
    run_in_copy,
    snapshots_of,
)
from support.machines import linux_only
from support.repos import Repo, needs

pytestmark = pytest.mark.slow

MB = 1 << 20
SPOIL = """
import mmap, os, sys
for name in sys.argv[1:]:
    with open(name, "r+b") as file:
        print(file.read(4).decode(), os.path.getsize(name), oct(os.stat(name).st_mode)[-3:])
        mmap.mmap(file.fileno(), 4)[:] = b"lost"
    with open(name, "ab") as file:
        file.write(b"more")
    os.truncate(name, 6)
    os.chmod(name, 0o600)
"""


@pytest.fixture(
    params=[
        pytest.param("overlays", marks=needs_bubblewrap),
        pytest.param("no overlays", marks=needs_bubblewrap),
        "portable",
    ]
)
def any_way(request, monkeypatch):
    if request.param == "no overlays":
        monkeypatch.setattr(bubblewrap, "bubblewrap_can", lambda *_: False)
    return PORTABLE if request.param == "portable" else BOUND


@pytest.fixture
def little_patience(monkeypatch):
    """Makes a megabyte too much to copy quickly."""
    monkeypatch.setattr(ignored, "_COPY_BYTES", MB // 2)
    for kind in (Kind.BULK, Kind.ENVIRONMENT, Kind.OUTPUT):
        monkeypatch.setitem(allowance._QUICK_BYTES, kind, MB // 2)


def make_file(path, size, *, sparse=True):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:
        file.write(b"kept" if sparse else b"kept" * (size // 4))
        file.truncate(size)
    path.chmod(0o644)


def test_every_kind_of_write_stays_in_its_own_run(repo, any_way):
    sizes = {
        "ignored.bin": 70 * MB,
        "untracked.dat": 33 * MB,
        "data/huge": 70 * MB,
        "data/results.csv": 9,
        "build/deep/huge": 70 * MB,
        ".venv/lib/python3.11/site-packages/a/b.py": 9,
        "node_modules/a/index.js": 9,
    }
    repo.write({".gitignore": "*.bin\ndata/\nbuild/\n", ".venv/pyvenv.cfg": ""})
    base = snapshots_of(repo.root).take()
    repo.write({"later": ""})
    for name, size in sizes.items():
        make_file(repo.root / name, size)
    before = fingerprint(repo.root)
    for digest in (None, base):
        ran = run_in_copy(repo.root, any_way, sys.executable, "-c", SPOIL, *sizes, digest=digest)
        assert ran.said.splitlines() == [f"kept {size} 644" for size in sizes.values()]
    assert fingerprint(repo.root) == before


def test_a_folder_of_many_files_is_the_copys_own(repo, any_way):
    repo.write({".gitignore": "data/\n"} | {f"data/{n % 9}/{n}": "kept" for n in range(5_100)})
    before = fingerprint(repo.root)
    script = "cat data/0/0 data/5/5000; echo lost | tee data/0/0 > data/5/5000; rm -r data/1"
    assert run_in_copy(repo.root, any_way, "sh", "-c", script).said == "keptkept"
    assert fingerprint(repo.root) == before


@both_ways
def test_a_large_database_is_writable_with_its_log(repo, way, little_patience):
    repo.write({".gitignore": "dev.db*\n"})
    script = (
        "import sqlite3; c = sqlite3.connect('dev.db'); c.execute('insert into t values (1)'); "
        "c.commit(); print(*c.execute('select count(*) from t').fetchone())"
    )
    with closing(sqlite3.connect(repo.root / "dev.db", isolation_level=None)) as live:
        live.execute("create table t as select randomblob(2000000) as x")
        live.execute("pragma journal_mode = wal")
        live.execute("insert into t values (0)")  # only in the log, while this stays open
        before = fingerprint(repo.root)
        for _ in range(2):
            assert run_in_copy(repo.root, way, sys.executable, "-c", script).said == "3"
        assert fingerprint(repo.root) == before


@both_ways
def test_a_sparse_file_keeps_its_holes_and_its_content(repo, way):
    repo.write({".gitignore": "disk\n"})
    make_file(repo.root / "disk", 100 << 30)
    with (repo.root / "disk").open("r+b") as file:
        file.seek(50 << 30)
        file.write(b"middle")
    script = "f = open('disk', 'r+b'); f.seek(50 << 30); print(f.read(7), f.seek(0, 2) >> 30)"
    snapshots = snapshots_of(repo.root)
    with copy_of(snapshots, snapshots.take(), way) as workspace:
        assert run(workspace, sys.executable, "-c", script).said == r"b'middle\x00' 100"
        assert (workspace.folder / "disk").stat().st_blocks * 512 < MB


def test_ignored_links_that_lead_back_into_the_live_tree_lead_into_the_copy(
    repo, any_way, tmp_path
):
    repo.write({".gitignore": "data/\nlinks/\n*.link\n", "data/a": "kept"})
    make_file(repo.root / "data/huge", 70 * MB)
    (tmp_path / "outside").symlink_to(repo.root)
    links = {
        "absolute.link": repo.root / "data/a",
        "around.link": f"../{repo.root.name}/data/a",
        "data/detour": tmp_path / "outside/calc.py",
        "links/relative": "../data/a",
        "node_modules/ours/a": repo.root / "data/a",
    }
    for name, target in links.items():
        (repo.root / name).parent.mkdir(parents=True, exist_ok=True)
        (repo.root / name).symlink_to(target)
    before = fingerprint(repo.root)
    script = 'for f in "$@"; do printf + >> "$f"; done; cat data/a; tail -c1 calc.py'
    assert run_in_copy(repo.root, any_way, "sh", "-c", script, "-", *links).said == "kept+++++"
    assert fingerprint(repo.root) == before


@both_ways
def test_a_worktrees_link_to_the_main_checkouts_data_is_not_written_through(repo, way):
    repo.write({".gitignore": "data\ndev.db\n", "data/a": "kept", "dev.db": "kept"})
    repo.commit()
    linked = repo.worktree("../linked")
    for name in ("data", "dev.db"):
        (linked.root / name).symlink_to(repo.root / name)
    before = fingerprint(repo.root)
    script = "cat data/a dev.db; echo lost | tee data/a > dev.db"
    assert run_in_copy(linked.root, way, "sh", "-c", script).said == "keptkept"
    assert fingerprint(repo.root) == before


@pytest.mark.parametrize(
    "change",
    [
        "open(path, 'a').write('lost')",
        "os.open(path, os.O_TRUNC)",
        "pathlib.Path(path).unlink()",
        "os.replace('calc.py', path)",
        "shutil.rmtree(os.path.dirname(path))",
        "sqlite3.connect(path + '.db').execute('create table t(x)')",
    ],
)
def test_python_cannot_change_the_live_tree_by_a_path_that_it_works_out(repo, change):
    repo.write({".gitignore": "data/\n", "data/a": "kept"})
    before = fingerprint(repo.root)
    script = f"import os, pathlib, shutil, sqlite3, sys; path = sys.argv[1][::-1]; {change}"
    snapshots = snapshots_of(repo.root)
    with copy_of(snapshots, snapshots.take(), PORTABLE) as workspace:
        live, twin = (f"{top}/data/a"[::-1] for top in (repo.root, workspace.folder))
        refused = run(workspace, sys.executable, "-c", script, live).finished
        assert refused.doubt.startswith("the check was kept from writing data")
        honest = run(workspace, sys.executable, "-c", script, twin).finished
        assert (honest.exit_code, honest.doubt) == (0, None)
    assert fingerprint(repo.root) == before


@pytest.mark.parametrize("way_in", ["", "link"])
def test_source_that_names_the_live_tree_cannot_write_there(repo, tmp_path, way_in):
    (tmp_path / "link").symlink_to(repo.root.parent)
    root = tmp_path / way_in / repo.root.name if way_in else repo.root
    repo.write({".gitignore": "data/\n", "data/a": "kept", "where.csv": f"{root}/data/a\n"})
    before = fingerprint(repo.root)
    snapshots = snapshots_of(repo.root)
    with copy_of(snapshots, snapshots.take(), PORTABLE) as workspace:
        refused = run(workspace, "sh", "-c", 'echo lost > "$(cat where.csv)"').finished
        assert "a write was denied, and where.csv names your project folder" in refused.doubt
        assert run(workspace, "sh", "-c", "echo own > data/a; cat data/a").said == "own"
        failed = run(workspace, "sh", "-c", "echo 'readonly a = 1'; exit 1").finished
        assert (failed.exit_code, failed.doubt) == (1, None)
    assert fingerprint(repo.root) == before


@pytest.mark.parametrize("way_in", ["", "link"])
@pytest.mark.parametrize(
    "name", ["build/gen", "data/paths.db", "node_modules/a/config.js", ".venv/lib/a.so"]
)
def test_an_ignored_file_that_keeps_the_live_path_cannot_write_there(repo, tmp_path, name, way_in):
    (tmp_path / "link").symlink_to(repo.root.parent)
    root = tmp_path / way_in / repo.root.name if way_in else repo.root
    repo.write({".gitignore": "data/\nbuild/\n", ".venv/pyvenv.cfg": "", "data/a": "kept"})
    script = f'echo lost > "$(tail -c +8 {name})"'
    # Its first state is remembered as harmless, and that must not outlast an edit.
    repo.write({name: "\0packeddata/a"})
    assert run_in_copy(repo.root, PORTABLE, "sh", "-c", script).finished.exit_code == 0
    repo.write({name: f"\0packed{root}/data/a"})
    before = fingerprint(repo.root)
    for _ in ("new twins", "kept twins"):
        refused = run_in_copy(repo.root, PORTABLE, "sh", "-c", script).finished
        assert f"a write was denied, and {name} names your project folder" in refused.doubt
    failed = run_in_copy(repo.root, PORTABLE, "sh", "-c", "echo own > data/a && exit 7").finished
    assert (failed.exit_code, failed.doubt) == (7, None)
    assert fingerprint(repo.root) == before


def test_a_committed_program_counts_as_naming_the_live_tree(repo):
    repo.write({"tools/gen": f"\0\1\0{repo.root}/out\0"})
    snapshots = snapshots_of(repo.root)
    with copy_of(snapshots, snapshots.take(), PORTABLE) as workspace:
        assert file_naming_live_tree(repo.root, workspace.checkout) == "tools/gen"


def test_what_is_past_the_search_is_guarded_and_installers_records_are_not(repo, monkeypatch):
    records = ("node_modules/.modules.yaml", ".venv/lib/a.dist-info/direct_url.json", "build/paths")
    repo.write({".gitignore": "build/\n", ".venv/pyvenv.cfg": "", "build/a": "\0/else/where"})
    repo.write(dict.fromkeys(records, str(repo.root)))
    probe = ("sh", "-c", ': >> "$(echo "$0" | tr % /)"')
    live = str(repo.root / "calc.py").replace("/", "%")
    assert run_in_copy(repo.root, PORTABLE, *probe, live).finished.exit_code == 0
    monkeypatch.setattr(built_paths, "_MOST_BYTES", 4)
    assert "too much to search" in run_in_copy(repo.root, PORTABLE, *probe, live).finished.doubt


def test_prose_and_namesakes_do_not_count_as_naming_the_live_tree(repo):
    repo.write({"README.md": f"cd {repo.root}\n", "a.py": f"OTHER = '{repo.root}-old/calc.py'\n"})
    snapshots = snapshots_of(repo.root)
    with copy_of(snapshots, snapshots.take(), PORTABLE) as workspace:
        assert file_naming_live_tree(repo.root, workspace.checkout) is None


def test_a_kept_twin_follows_an_edit_that_keeps_the_size_and_the_date(repo):
    file = repo.root / "node_modules/a/index.js"
    for word in ("old", "new"):
        repo.write({"node_modules/a/index.js": word})
        os.utime(file, (500_000_000, 500_000_000))
        assert run_in_copy(repo.root, PORTABLE, "cat", file).said == word


@pytest.mark.parametrize("folder", ["data", "build", ".venv"])
def test_what_is_too_large_to_copy_can_be_read_and_not_written(
    repo, any_way, little_patience, folder
):
    repo.write({".gitignore": "data/\nbuild/\n", ".venv/pyvenv.cfg": "", f"{folder}/small": "x"})
    make_file(repo.root / folder / "huge", MB, sparse=False)
    before = fingerprint(repo.root)
    snapshots = snapshots_of(repo.root)
    with copy_of(snapshots, snapshots.take(), any_way) as workspace:
        honest = f"head -c4 {folder}/huge; echo > {folder}/small; echo > {folder}/new"
        assert run(workspace, "sh", "-c", honest).said == "kept"
        assert run(workspace, "sh", "-c", "echo a real failure; exit 1").finished.doubt is None
        ran = run(workspace, "sh", "-c", f"echo lost > {folder}/huge").finished
        if (workspace.folder / folder / "huge").is_symlink():
            assert f"the copy has {folder} read-only" in ran.doubt
        else:  # an overlay or a clone took the write
            assert ran.exit_code == 0
    assert fingerprint(repo.root) == before


def test_a_folder_of_too_many_files_can_be_read_and_not_written(repo, any_way, monkeypatch):
    monkeypatch.setattr(ignored, "_COPY_FILES", 5)
    monkeypatch.setattr(allowance, "_QUICK_FILES", 5)
    images = {f"data/images/{n}": "kept" for n in range(9)}
    repo.write({".gitignore": "data/\n", "data/results.csv": "x"} | images)
    before = fingerprint(repo.root)
    script = "cat data/images/3; exec 2>&-; rm data/images/*; echo > data/results.csv"
    assert run_in_copy(repo.root, any_way, "sh", "-c", script).said == "kept"
    assert fingerprint(repo.root) == before


def test_without_a_sandbox_what_is_large_is_copied_all_the_same(repo, little_patience, monkeypatch):
    monkeypatch.setattr(portable, "system_sandbox", lambda: None)
    repo.write({".gitignore": "data/\n"})
    make_file(repo.root / "data/huge", MB, sparse=False)
    before = fingerprint(repo.root)
    assert run_in_copy(repo.root, PORTABLE, "sh", "-c", "echo lost > data/huge").said == ""
    assert fingerprint(repo.root) == before


def test_an_agents_scratch_checkout_links_to_nothing_live(repo, little_patience, monkeypatch):
    repo.write({".gitignore": "data/\n"})
    make_file(repo.root / "data/huge", MB, sparse=False)
    snapshots, before = snapshots_of(repo.root), fingerprint(repo.root)
    with scratch_checkout(snapshots, snapshots.take()) as scratch:
        (scratch.folder / "data/huge").write_text("lost")
    assert fingerprint(repo.root) == before
    monkeypatch.setattr(ignored, "_COPY_BYTES", MB * 2)
    monkeypatch.setattr(allowance, "_MOST_FILES", 0)
    with pytest.raises(HoldsupError, match="data takes its copy over 0 ignored files"):
        scratch_checkout(snapshots, snapshots.take()).__enter__()


@pytest.fixture
def disk(tmp_path, monkeypatch):
    """Mounts a small file system of its own, which takes our state too."""
    point = tmp_path / "disk"

    def mount(kind):
        image = tmp_path / "image"
        image.touch()
        os.truncate(image, 320 * MB)
        point.mkdir()
        subprocess.run([f"mkfs.{kind}", "-q", image], check=True, capture_output=True)
        subprocess.run([*as_root, "mount", "-o", "loop", image, point], check=True)
        subprocess.run([*as_root, "chmod", "777", point], check=True)
        monkeypatch.setenv("HOLDSUP_HOME", str(point / "state"))
        return point

    as_root = ["sudo", "-n"] if os.getuid() else []
    if os.getuid() and subprocess.run("sudo -n true", shell=True, capture_output=True).returncode:
        pytest.skip("needs root, to mount a disk")
    yield mount
    if point.is_mount():
        subprocess.run([*as_root, "umount", "--lazy", point], check=True)


@linux_only
@needs("mkfs.btrfs", "mkfs.xfs")
@pytest.mark.parametrize("kind", ["btrfs", "xfs"])
def test_a_file_that_would_not_fit_twice_is_cloned(disk, kind):
    repo = Repo(disk(kind) / "project", {".gitignore": "*.bin\n"})
    make_file(repo.root / "a.bin", 150 * MB, sparse=False)
    before = fingerprint(repo.root)
    for _ in range(2):
        said = run_in_copy(repo.root, PORTABLE, sys.executable, "-c", SPOIL, "a.bin").said
        assert said == f"kept {150 * MB} 644"
    assert fingerprint(repo.root) == before


@linux_only
@needs("mkfs.ext4")
def test_packages_that_do_not_fit_give_review_with_the_cause_and_no_false_claim(disk, repo):
    disk("ext4")
    (repo.root / "node_modules").mkdir()
    with (repo.root / "node_modules/huge").open("wb") as file:
        os.posix_fallocate(file.fileno(), 0, 400 * MB)
    env = os.environ | {"HOLDSUP_BUBBLEWRAP": "0"}
    done = repo.holdsup("verify", "--claim", "All tests pass.", env=env)
    said = " ".join(done.stdout.split())
    assert said.startswith("REVIEW")
    assert "no safe copy can be made, since node_modules needs more than" in said
    assert "in_place = true" in said
