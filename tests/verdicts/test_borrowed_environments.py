"""A new worktree has no environment. It borrows the main checkout's, or is told what to run."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from holdsup.evidence.checks import Check
from holdsup.evidence.checks.environment import environment_fingerprint
from holdsup.evidence.checks.inputs import Inputs
from holdsup.evidence.source import Source
from holdsup.evidence.workspaces.loans import lacks_of
from support.copies import fingerprint, make_environment, needs_bubblewrap, snapshots_of
from support.repos import Repo, needs

UV = str(Path(sys.executable).with_name("uv"))
CLAIM = "All tests pass."
SIBLING, NESTED = "../x", ".claude/worktrees/feat"
MANIFEST = """[build-system]
requires = []
build-backend = "setuptools.build_meta"
[project]
name = "shop"
version = "1"
dependencies = []
[dependency-groups]
dev = ["pytest"]
"""
PYTHON = {
    ".gitignore": ".venv/\n__pycache__/\n*.egg-info/\nbuild/\n.claude/\n",
    "pyproject.toml": MANIFEST,
    "src/shop/__init__.py": "def add(a, b):\n    return a + b\n",
    "tests/test_shop.py": "import shop\n\n\ndef test_add():\n    assert shop.add(20, 3) == 23\n",
}
NODE = {
    ".gitignore": "node_modules/\ndist/\n.claude/\n",
    "package.json": json.dumps({"workspaces": ["lib"], "scripts": {"test": "node --test"}}),
    "lib/package.json": json.dumps({"name": "@shop/lib", "version": "1.0.0"}),
    "lib/index.js": "exports.add = (a, b) => a + b;\n",
    "shop.test.js": (
        "const { add } = require('@shop/lib');\n"
        "require('node:test')('adds', () => require('node:assert').equal(add(20, 3), 23));\n"
    ),
}


@pytest.fixture(params=[pytest.param("bubblewrap", marks=needs_bubblewrap), "copy"])
def way(request, monkeypatch):
    monkeypatch.setenv("HOLDSUP_BUBBLEWRAP", "0" if request.param == "copy" else "1")
    return request.param


@pytest.fixture(autouse=True)
def offline(tmp_path, monkeypatch):
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
    monkeypatch.setenv("UV_CACHE_DIR", str(tmp_path / "uv-cache"))
    monkeypatch.setenv("UV_OFFLINE", "1")


def python_project(tmp_path, files=(), place=".venv"):
    main = Repo(tmp_path / "shop", PYTHON | dict(files))
    make_environment(main.root / place, main.root / "src")
    return main


def install(main, *options):
    command = [UV, "pip", "install", "-q", "--no-deps", "--no-build-isolation", "--python=.venv"]
    subprocess.run([*command, *options], cwd=main.root, check=True)


def node_project(tmp_path, files=()):
    main = Repo(tmp_path / "shop", NODE | dict(files))
    command = ["npm", "install", "--offline", "--no-audit", "--silent", f"--cache={tmp_path}/npm"]
    subprocess.run(command, cwd=main.root, check=True)
    main.commit("Lock")
    return main


def judges_its_own_source(main, worktree, path, *args):
    """Green with a bug in the main checkout alone, and red with one in the worktree alone."""
    main.replace(path, "a + b", "a - b")
    before = fingerprint(main.root), fingerprint(worktree.root)
    green = worktree.verdict(CLAIM, *args)
    assert green["status"] == "verified", green["receipt"]
    assert (fingerprint(main.root), fingerprint(worktree.root)) == before
    main.replace(path, "a - b", "a + b")
    worktree.replace(path, "a + b", "a * b")
    red = worktree.verdict(CLAIM, *args)
    assert (red["status"], red["false_claim"]) == ("blocked", True), red["receipt"]
    return green


def says_to_run(command, verdict):
    assert (verdict["status"], verdict["false_claim"]) == ("review", False), verdict["receipt"]
    assert f"`{command}" in verdict["headline"] and f"`{command}" in verdict["receipt"]


@pytest.mark.slow
@pytest.mark.parametrize("place", [SIBLING, NESTED])
def test_python_borrows_an_editable_install(tmp_path, way, place):
    main = Repo(tmp_path / "shop", PYTHON | {"uv.lock": "version = 1\n"})
    make_environment(main.root / ".venv")
    install(main, "-e.")
    worktree = main.worktree(place)
    main.write({"conftest.py": "raise SystemExit(1)", "pytest.ini": "[pytest]\naddopts = -k no"})
    green = judges_its_own_source(main, worktree, "src/shop/__init__.py")
    assert green["isolation"] == way
    assert "borrowed the main checkout's .venv (uv.lock is the same" in " ".join(green["notes"])


@pytest.mark.slow
def test_a_given_command_under_uv_run_borrows_too(tmp_path):
    main = python_project(tmp_path)
    command = ("--", "uv", "run", "python", "-m", "pytest")
    judges_its_own_source(main, main.worktree(SIBLING), "src/shop/__init__.py", *command)


@pytest.mark.slow
def test_an_activated_environment_that_leads_to_the_main_checkout_is_turned(tmp_path, monkeypatch):
    main = python_project(tmp_path, place="../outside")
    monkeypatch.setenv("VIRTUAL_ENV", str(tmp_path / "outside"))
    monkeypatch.setenv("PATH", f"{tmp_path}/outside/bin:{os.environ['PATH']}")
    judges_its_own_source(main, main.worktree(SIBLING), "src/shop/__init__.py")


@pytest.mark.slow
@needs("node", "npm")
@pytest.mark.parametrize("place", [SIBLING, NESTED])
def test_node_borrows_its_packages_with_their_workspace_links(tmp_path, way, place):
    main = node_project(tmp_path)
    worktree = main.worktree(place)
    worktree.write({"node_modules/.vite/results.json": "{}"})  # a cache is no environment
    if place == SIBLING:
        (main.root / "node_modules/@shop/lib").unlink()
        (main.root / "node_modules/@shop/lib").symlink_to(main.root / "lib")
    green = judges_its_own_source(main, worktree, "lib/index.js")
    assert "borrowed the main checkout's node_modules" in " ".join(green["notes"])


@pytest.mark.slow
@needs("node", "npm")
def test_a_nested_worktree_whose_lock_differs_does_not_pass_on_the_packages_above_it(tmp_path):
    worktree = node_project(tmp_path).worktree(NESTED)
    worktree.replace("package-lock.json", '"1.0.0"', '"2.0.0"')
    worktree.replace("lib/index.js", "a + b", "a * b")
    assert subprocess.run(["npm", "test"], cwd=worktree.root, capture_output=True).returncode == 0
    says_to_run("npm ci", worktree.verdict(CLAIM, "--", "npm", "test"))


def test_where_the_lock_files_differ_it_says_what_to_run_and_accuses_nobody(tmp_path):
    worktree = python_project(tmp_path, {"uv.lock": "version = 1\n"}).worktree(SIBLING)
    worktree.write({"uv.lock": "version = 2\n"})
    worktree.replace("src/shop/__init__.py", "a + b", "a * b")
    says_to_run("uv sync", worktree.verdict(CLAIM))


def objections(worktree):
    return [each.objection for each in lacks_of(worktree.root) if each.offered]


@pytest.mark.parametrize(
    ("name", "theirs", "alike", "different"),
    [
        ("uv.lock", "a = 1\n", "\ufeffa = 1\r\n", "a = 2\n"),
        ("pyproject.toml", MANIFEST, MANIFEST + "[tool.ruff]\n", MANIFEST.replace("pytest", "a")),
        ("requirements.txt", "a==1\nb\n", "\ufeff# ours\r\nb\r\na == 1  # why\r\n", "a==2\nb\n"),
        ("requirements/dev.txt", "a\n", "a\n\n", "a\n-e lib\n"),
        ("member/setup.py", "s(requires=['a'])", "s(version='2', requires=['a'])", "s(r=['b'])"),
        ("setup.cfg", "[o]\ninstall_requires=a", "[o]\nx=1\ninstall_requires=\n a", "[o]\nx=1"),
        ("package.json", '{"dependencies": {"a": "1"}}',
         '\ufeff{"version": "2", "devDependencies": {"a": "1"}}', '{"dependencies": {"a": "2"}}'),
    ],
)  # fmt: skip
def test_only_what_is_to_be_installed_must_agree(tmp_path, name, theirs, alike, different):
    main = Repo(tmp_path / "shop", {".gitignore": ".venv\nnode_modules\n", name: theirs})
    is_node = name == "package.json"
    main.write({"node_modules/a/index.js" if is_node else ".venv/pyvenv.cfg": ""})
    worktree = main.worktree(SIBLING)
    worktree.write({name: alike})
    assert objections(worktree) == [None]
    agreeing = environment_fingerprint(worktree.root, ".")
    worktree.write({name: different})
    [objection] = objections(worktree)
    assert name in objection
    assert environment_fingerprint(worktree.root, ".") != agreeing


def test_an_environment_of_its_own_is_used_whatever_the_lock_files_say(tmp_path):
    main = python_project(tmp_path, {"uv.lock": "version = 1\n"})
    worktree = main.worktree(SIBLING)
    worktree.write({"uv.lock": "version = 2\n"})
    (worktree.root / ".venv").symlink_to(main.root / ".venv")
    assert objections(worktree) == ["its uv.lock differs from the main checkout's"]
    (worktree.root / ".venv").unlink()
    make_environment(worktree.root / ".venv", worktree.root / "src")
    assert lacks_of(worktree.root) == lacks_of(main.root) == []


def test_a_package_installed_in_the_main_checkout_outdates_the_cached_runs(tmp_path):
    main = python_project(tmp_path)
    worktree = main.worktree(SIBLING)
    snapshots = snapshots_of(worktree.root)
    source, check = Source(snapshots, snapshots.take()), Check("unit", "true")
    period = Inputs(source, check).beginning()
    assert Inputs(source, check).are_as_in(period)
    (next(main.root.glob(".venv/lib/*/site-packages")) / "new.py").touch()
    assert not Inputs(source, check).are_as_in(period)


@pytest.mark.slow
def test_an_environment_with_a_copy_of_the_main_checkouts_source_is_not_lent(tmp_path):
    main = Repo(tmp_path / "shop", PYTHON)
    make_environment(main.root / ".venv")
    install(main, ".")
    worktree = main.worktree(SIBLING)
    worktree.replace("src/shop/__init__.py", "a + b", "a * b")
    says_to_run("python3 -m venv .venv", worktree.verdict(CLAIM))


@pytest.mark.slow
def test_a_check_of_another_language_does_not_mind_the_lock_file(tmp_path):
    main = python_project(tmp_path, {"package.json": "{}", "package-lock.json": "1"})
    main.write({"node_modules/a/index.js": ""})
    worktree = main.worktree(SIBLING)
    worktree.write({"package-lock.json": "2"})
    [check] = worktree.verdict(CLAIM)["checks"]
    assert (check["outcome"], check["passed"]) == ("pass", 1)


@pytest.mark.slow
def test_with_nothing_to_borrow_it_says_what_to_run(tmp_path):
    manifest = {"scripts": {"test": "no-such-runner"}, "devDependencies": {"no-such-runner": "1"}}
    main = Repo(tmp_path / "shop", {"package.json": json.dumps(manifest), "yarn.lock": ""})
    says_to_run("yarn install", main.worktree(SIBLING).verdict(CLAIM, "--", "no-such-runner"))


@pytest.mark.slow
def test_an_environment_that_was_copied_from_the_main_checkout_is_turned(tmp_path):
    main = python_project(tmp_path)
    worktree = main.worktree(SIBLING)
    subprocess.run(["cp", "-a", main.root / ".venv", worktree.root], check=True)
    judges_its_own_source(main, worktree, "src/shop/__init__.py", "--", "python", "-m", "pytest")


@pytest.mark.slow
@needs("node", "npm")
def test_output_that_only_the_main_checkout_has_built_accuses_nobody(tmp_path):
    main = node_project(tmp_path, {"lib/index.js": "module.exports = require('./dist');\n"})
    main.write({"lib/dist/index.js": NODE["lib/index.js"]})
    worktree = main.worktree(NESTED)
    unbuilt = worktree.verdict(CLAIM)
    assert (unbuilt["status"], unbuilt["false_claim"]) == ("review", False)
    assert "without the main checkout's lib/dist" in unbuilt["headline"]
    worktree.write({"lib/index.js": "exports.add = (a, b) => a * b;\n"})
    worktree.commit()
    assert worktree.verdict(CLAIM, "--base", "HEAD")["false_claim"]


@pytest.mark.slow
def test_the_version_file_of_an_install_is_lent_with_the_environment(tmp_path, way):
    files = {
        ".gitignore": f"{PYTHON['.gitignore']}_version.py\n",
        "src/shop/__init__.py": f"from ._version import version\n{PYTHON['src/shop/__init__.py']}",
        "src/shop/_version.py": "version = '1'\n",
    }
    main = python_project(tmp_path, files)
    judges_its_own_source(main, main.worktree(SIBLING), "src/shop/__init__.py")
