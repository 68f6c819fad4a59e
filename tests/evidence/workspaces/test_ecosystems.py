"""Real npm, Deno, cargo and go projects, checked in a copy after the live tree has moved on."""

import json
import shutil
import subprocess
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from holdsup.evidence.workspaces import Confinement
from support.copies import (
    BOUND,
    PORTABLE,
    fingerprint,
    needs_bubblewrap,
    run_in_copy,
    snapshots_of,
)
from support.repos import Repo, needs

pytestmark = needs_bubblewrap
WAYS = (BOUND, PORTABLE, Confinement(isolated=True))


def live(repo, *argv):
    return subprocess.check_output(argv, cwd=repo.root, text=True).strip()


@needs("node", "npm")
def test_npm_workspaces_load_the_copys_packages(tmp_path):
    library = {"name": "@our/library", "version": "1.0.0", "bin": {"show": "show.js"}}
    test = "show && node -p \"require('plugin')\" && node main.mjs"
    files = {
        "package.json": json.dumps({"workspaces": ["packages/*"], "scripts": {"test": test}}),
        "packages/library/package.json": json.dumps(library),
        "packages/library/index.js": "module.exports = 'copy'",
        "packages/library/show.js": "#!/usr/bin/env node\nconsole.log(require('.'))",
        "main.mjs": "import word from '@our/library'; console.log(word)",
    }
    repo = Repo(tmp_path / "project", files)
    live(repo, "npm", "install", "--offline", "--no-audit", "--silent", f"--cache={tmp_path}/npm")
    repo.write({"node_modules/plugin/index.js": "module.exports = require('@our/library')"})
    digest = snapshots_of(repo.root).take()
    repo.replace("packages/library/index.js", "copy", "live")
    before = fingerprint(repo.root)
    for way in WAYS:
        ran = run_in_copy(repo.root, way, "npm", "test", "--silent", digest=digest)
        assert ran.said.split() == ["copy"] * 3, way
    assert fingerprint(repo.root) == before


@needs("deno")
def test_isolated_deno_has_the_modules_that_it_downloaded(tmp_path, monkeypatch):
    monkeypatch.setenv("DENO_DIR", str(tmp_path / "deno"))
    monkeypatch.setenv("DENO_NO_UPDATE_CHECK", "1")
    served = Repo(tmp_path / "served", {"word.js": "export default 'fetched';"}).root
    server = HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=served))
    main = f"import word from 'http://127.0.0.1:{server.server_port}/word.js'; console.log(word)"
    repo = Repo(tmp_path / "project", {"main.ts": main})
    (tmp_path / "bin").mkdir()
    run = (shutil.copy(shutil.which("deno"), tmp_path / "bin"), "run", "-qI", "main.ts")
    with server:
        threading.Thread(target=server.handle_request, daemon=True).start()
        assert live(repo, *run) == "fetched"
    assert run_in_copy(repo.root, Confinement(isolated=True), *run).said == "fetched"


def test_an_isolated_check_can_read_the_downloaded_browsers(repo, tmp_path, monkeypatch):
    cache = Repo(tmp_path / "cache", {"ms-playwright/browser": "here", "other/file": "private"})
    monkeypatch.setenv("XDG_CACHE_HOME", str(cache.root))
    monkeypatch.delenv("PLAYWRIGHT_BROWSERS_PATH", raising=False)
    script = f'cat "$PLAYWRIGHT_BROWSERS_PATH/browser" && test ! -e {cache.root}/other'
    assert run_in_copy(repo.root, Confinement(isolated=True), "sh", "-c", script).said == "here"


@needs("cargo")
@pytest.mark.parametrize("shared_target", [False, True])
def test_cargo_never_runs_the_other_trees_binary(tmp_path, monkeypatch, shared_target):
    if shared_target:
        monkeypatch.setenv("CARGO_TARGET_DIR", str(tmp_path / "target"))
    files = {
        "Cargo.toml": '[package]\nname = "thing"\nversion = "0.1.0"\nedition = "2021"\n',
        "src/main.rs": 'fn main() { println!("old"); }\n',
    }
    repo, cargo = Repo(tmp_path / "project", files), ("cargo", "run", "--quiet", "--offline")
    old = snapshots_of(repo.root).take()
    repo.replace("src/main.rs", "old", "new")
    assert live(repo, *cargo) == "new"
    before = fingerprint(tmp_path)
    for way in WAYS:
        assert run_in_copy(repo.root, way, *cargo, digest=old).said == "old", way
    assert run_in_copy(repo.root, PORTABLE, *cargo).said == "new"
    assert fingerprint(tmp_path) == before
    assert live(repo, *cargo) == "new"


@needs("go")
def test_go_builds_the_copys_modules(tmp_path):
    manifest = "module app\ngo 1.18\nrequire library v0.0.0\nreplace library => ./library\n"
    files = {
        "go.mod": manifest,
        "main.go": 'package main\nimport "library"\nfunc main() { println(library.Word) }\n',
        "library/go.mod": "module library\ngo 1.18\n",
        "library/word.go": 'package library\nconst Word = "copy"\n',
    }
    repo = Repo(tmp_path / "project", files)
    digest = snapshots_of(repo.root).take()
    repo.replace("library/word.go", "copy", "live")
    for way in (BOUND, PORTABLE):
        assert run_in_copy(repo.root, way, "go", "run", ".", digest=digest).said == "copy"
        assert run_in_copy(repo.root, way, "go", "run", ".").said == "live"
