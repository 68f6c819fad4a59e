import json
import os
import platform
import subprocess
from importlib.metadata import version

import pytest

from holdsup.evidence.provenance import tools_used
from support.repos import FIXTURES, needs
from support.verdicts import judged


@pytest.fixture
def installed(tmp_path):
    """A Python environment and some Node packages, as their installers lay them out."""
    files = {
        ".venv/pyvenv.cfg": "home = /usr/bin\nversion_info = 3.12.4.final.0\n",
        ".venv/lib/python3.12/site-packages/pytest-8.1.0.dist-info/METADATA": "",
        ".venv/lib/python3.12/site-packages/pytest_cov-5.0.0.dist-info/METADATA": "",
        "node_modules/typescript/package.json": json.dumps({"version": "5.4.2"}),
        "node_modules/jest/package.json": "{",
        **{f".venv/bin/{name}": "" for name in ("python", "pytest")},
        **{f"node_modules/.bin/{name}": "" for name in ("tsc", "jest")},
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
        (tmp_path / name).chmod(0o755)
    return tmp_path


def versions(folder, command, output=b"", isolation="copy", path=None):
    env = {"PATH": path or f"{folder}/.venv/bin:{folder}/node_modules/.bin"}
    return {t.name: t.version for t in tools_used([command], folder, env, output, isolation)}


def test_a_real_run_records_its_tools(repo):
    [check] = judged(repo, "All tests pass").checks
    found = {tool.name: tool.version for tool in check.tools}
    assert found["pytest"] == version("pytest")
    assert platform.python_version().startswith(found["python"])


@pytest.mark.parametrize(
    "command", ["pytest -q", "CI=1 python -m pytest", "uv run pytest", "true && .venv/bin/pytest"]
)
def test_versions_are_those_of_the_projects_environment(installed, command):
    assert versions(installed, command) == {"pytest": "8.1.0", "python": "3.12.4"}


def test_a_node_tool_goes_by_its_package_and_a_damaged_one_is_left_out(installed):
    assert versions(installed, "jest; npx tsc --noEmit") == {"typescript": "5.4.2"}


@pytest.mark.parametrize(
    "command",
    [
        "uvx pytest",
        "uv run --with pytest==7 pytest",
        "npx tsc@4",
        "docker run app pytest",
        ". other/bin/activate && pytest",
        "cd web && npx tsc",
        "echo pytest",
    ],
)
def test_a_tool_that_may_come_from_elsewhere_is_left_out(installed, command):
    assert versions(installed, command) == {}


def test_the_hosts_packages_say_nothing_about_a_container(installed):
    assert versions(installed, "pytest", isolation="isolated-container") == {}


def test_the_runners_own_word_outranks_what_is_installed(installed):
    banner = b"platform linux -- Python 3.13.1, pytest-9.0.2, pluggy-1.6.0\n"
    assert versions(installed, "pytest", banner) == {"pytest": "9.0.2", "python": "3.13.1"}


@pytest.mark.parametrize(
    ("runner", "tool"),
    [("vitest", "vitest"), ("bun", "bun"), ("phpunit", "phpunit"), ("maven", "surefire")],
)
def test_real_runners_banners_are_read(tmp_path, runner, tool):
    logs = sorted((FIXTURES / "logs" / runner).glob("*.log"))
    assert any(tool in versions(tmp_path, "", log.read_bytes()) for log in logs)


@needs("go")
def test_go_is_named_unless_the_module_asks_for_a_newer_one(tmp_path, monkeypatch):
    monkeypatch.setenv("GOTOOLCHAIN", "local")
    real = subprocess.check_output(["go", "env", "GOVERSION"], text=True).strip()
    (tmp_path / "go.mod").write_text("module shop\n\ngo 1.9\n")
    assert versions(tmp_path, "go test ./...", path=os.environ["PATH"]) == {"go": real[2:]}
    (tmp_path / "go.mod").write_text("module shop\n\ngo 1.999\n")
    assert versions(tmp_path, "go test ./...", path=os.environ["PATH"]) == {}
