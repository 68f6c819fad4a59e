"""Real editable installs. Each would import the live tree from a plain copy."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from holdsup.evidence.workspaces import Confinement, copy_of
from support.copies import (
    BOUND,
    PORTABLE,
    both_ways,
    fingerprint,
    make_environment,
    needs_bubblewrap,
    run,
    run_in_copy,
    snapshots_of,
)
from support.repos import Repo

UV = str(Path(sys.executable).with_name("uv"))
SHOW = "import thing; thing.main()"
BACKENDS = {
    "setuptools-path": ("setuptools.build_meta", ""),
    "setuptools-finder": (
        "setuptools.build_meta",
        '[tool.setuptools]\npackages = ["thing"]\npackage-dir = {thing = "src/thing"}\n',
    ),
    "setuptools-links": ("setuptools.build_meta", ""),
    "hatchling": ("hatchling.build", ""),
    "hatchling-finder": ("hatchling.build", "[tool.hatch.build]\ndev-mode-exact = true\n"),
    "uv": ("uv_build", ""),
}


def write_word(repo, word):
    repo.write({"src/thing/__init__.py": f"def main():\n    print('{word}')\n"})


def moved_on(repo):
    """Take a snapshot, then change the live tree."""
    digest = snapshots_of(repo.root).take()
    write_word(repo, "live")
    return digest


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
    monkeypatch.setenv("UV_CACHE_DIR", str(tmp_path / "uv-cache"))
    monkeypatch.setenv("UV_OFFLINE", "1")
    repo = Repo(tmp_path / "project", {".gitignore": "build/\n"})
    write_word(repo, "copy")
    return repo


def install(repo, backend, environment):
    module, settings = BACKENDS[backend]
    requires = '["uv_build"]' if backend == "uv" else "[]"
    manifest = (
        f'[build-system]\nrequires = {requires}\nbuild-backend = "{module}"\n'
        '[project]\nname = "thing"\nversion = "1"\nscripts = {thing = "thing:main"}\n'
    )
    repo.write({"pyproject.toml": manifest + settings})
    options = ["-Ceditable_mode=strict"] if backend == "setuptools-links" else []
    options += [] if backend == "uv" else ["--no-build-isolation"]
    command = [UV, "pip", "install", "-q", "--no-deps", f"--python={environment}", *options, "-e."]
    subprocess.run(command, cwd=repo.root, check=True)


@needs_bubblewrap
@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize("place", ["project/.venv", "outside"])
def test_an_editable_install_leads_into_the_copy(project, tmp_path, backend, place):
    environment = make_environment(tmp_path / place)
    install(project, backend, environment)
    digest = moved_on(project)
    env = {"PATH": f"{environment}/bin:{os.environ['PATH']}"}
    script = f"python -c '{SHOW}'; python -I -c '{SHOW}'; thing"
    live = subprocess.check_output(["sh", "-c", script], env=env, cwd=project.root)
    assert live.split() == [b"live"] * 3
    before = fingerprint(project.root)
    for way in (BOUND, PORTABLE, Confinement(isolated=True)):
        ran = run_in_copy(project.root, way, "sh", "-c", script, env=env, digest=digest)
        assert ran.said.split() == ["copy"] * 3, way
    assert fingerprint(project.root) == before


@both_ways
def test_a_plain_path_file_leads_into_the_copy_wherever_our_state_is(project, way, monkeypatch):
    monkeypatch.setenv("HOLDSUP_HOME", str(project.root.parent / "Application Support"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(project.root.parent / "cache"))
    environment = make_environment(project.root / ".venv", project.root / "src")
    project.write({".venv/bin/show": f"#!{environment}/bin/python\n{SHOW}\n"})
    (environment / "bin/show").chmod(0o755)
    digest = moved_on(project)
    for argv in ([".venv/bin/python", "-c", SHOW], [environment / "bin/show"]):
        assert run_in_copy(project.root, way, *argv, digest=digest).said == "copy"


@both_ways
def test_an_environment_that_is_a_link_leads_into_the_copy(project, way, tmp_path):
    environment = make_environment(tmp_path / "outside", project.root / "src")
    project.write({".gitignore": ".venv\n"})
    (project.root / ".venv").symlink_to(environment)
    argv = (".venv/bin/python", "-I", "-c", SHOW)
    assert run_in_copy(project.root, way, *argv, digest=moved_on(project)).said == "copy"


@both_ways
def test_uv_in_a_copy_leaves_the_users_environment_alone(project, way):
    install(project, "uv", make_environment(project.root / ".venv"))
    site = next(project.root.glob(".venv/lib/python*/site-packages"))
    project.write({f"{site}/library/a.py": ""})
    digest, before = moved_on(project), fingerprint(project.root)
    assert run_in_copy(project.root, way, UV, "run", "thing", digest=digest).said == "copy"
    script = f"{UV} pip uninstall -q thing; rm -r .venv/lib/*/site-packages/library/*"
    run_in_copy(project.root, way, "sh", "-c", script)
    assert fingerprint(project.root) == before


@pytest.mark.parametrize("backend", ["setuptools-path", "setuptools-finder", "hatchling-finder"])
def test_an_interpreter_that_we_could_not_shadow_is_turned_as_it_starts(project, tmp_path, backend):
    environment = make_environment(tmp_path / "unnamed")
    install(project, backend, environment)
    argv = ("sh", "-c", f"env={environment}; $env/bin/python -c '{SHOW}'")
    assert run_in_copy(project.root, PORTABLE, *argv, digest=moved_on(project)).said == "copy"


@needs_bubblewrap
def test_an_environment_that_only_a_shell_command_names_leads_into_the_copy(project, tmp_path):
    environment = make_environment(tmp_path / "outside", project.root / "src")
    argv, digest = ("sh", "-c", f"{environment}/bin/python -I -c '{SHOW}'"), moved_on(project)
    for way in (PORTABLE, Confinement(isolated=True)):
        assert run_in_copy(project.root, way, *argv, digest=digest).said == "copy"


def test_a_load_from_the_live_tree_leaves_a_doubt_on_that_run_only(project):
    project.write({"load.py": f"import sys; sys.path.insert(0, '{project.root}/src'); {SHOW}"})
    snapshots = snapshots_of(project.root)
    with copy_of(snapshots, moved_on(project), PORTABLE) as workspace:
        ran = run(workspace, sys.executable, "load.py")
        assert (
            ran.finished.doubt
            == "the check used src/thing/__init__.py from your project folder, not from its copy"
        )
        assert run(workspace, sys.executable, "-c", "print(1)").said == "1"


@both_ways
def test_bytecode_of_other_source_is_never_run(project, way):
    argv = (sys.executable, "-c", f"import compileall as c; {SHOW}; c.main()", "-qf", ".")
    argv += ("--invalidation-mode=unchecked-hash",)
    digest = moved_on(project)
    subprocess.run(argv, cwd=project.root / "src", check=True, capture_output=True)
    assert run_in_copy(project.root, way, *argv, cwd="src", digest=digest).said == "copy"
    assert run_in_copy(project.root, way, *argv, cwd="src").said == "live"


@both_ways
def test_the_callers_probes_are_kept(project, way):
    snapshots = snapshots_of(project.root)
    with copy_of(snapshots, moved_on(project), way) as workspace:
        (workspace.scratch / "sitecustomize.py").write_text("print('probe')")
        env = {"PYTHONPATH": f"{workspace.scratch}:{project.root}/src", "PYTEST_PLUGINS": "mine"}
        code = f"{SHOW}; import os; print(os.environ['PYTEST_PLUGINS'])"
        assert run(workspace, sys.executable, "-c", code, env=env).said == "probe\ncopy\nmine"


@both_ways
def test_a_linter_that_fixes_edits_only_the_copy(project, way):
    project.write({"ruff.toml": "fix = true\n", "a.py": "import os\n"})
    snapshots, before = snapshots_of(project.root), fingerprint(project.root)
    with copy_of(snapshots, snapshots.take(), way) as workspace:
        assert "1 fixed" in run(workspace, shutil.which("ruff"), "check", project.root).said
        assert workspace.rewritten() == ["a.py"]
    assert fingerprint(project.root) == before
