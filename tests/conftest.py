import gc
import os
import shutil
import sys
import tempfile
from pathlib import Path

import pytest
from hypothesis import settings

from support.repos import CALC, Repo

PATH = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
TOOLCHAINS = {
    "cargo", "chromium", "deno", "fish", "go", "jest", "mocha", "npm", "playwright", "podman",
    "mise", "vitest", "yarn", "zsh",
}  # fmt: skip
OTHER_CI = (
    "APPVEYOR", "BITBUCKET_", "BUILDKITE", "CHANGE_TARGET", "CODEBUILD_", "DRONE", "JENKINS_",
    "SEMAPHORE", "SYSTEM_PULLREQUEST_", "TEAMCITY_", "TF_BUILD", "TRAVIS",
)  # fmt: skip
# They inject faults, install packages, or run a suite many times for each verdict.
SLOW_PLACES = (
    "faults", "evidence/workspaces/test_python.py", "gate/test_action.py",
    "verdicts/test_fail_first.py", "verdicts/test_harden.py", "verdicts/test_replay.py",
    "verdicts/test_untested.py", "wrapper/test_attempt.py", "wrapper/test_mcp.py",
    "verdicts/test_open_updates.py", "evidence/test_workspaces.py", "verdicts/test_baseline.py",
    "verdicts/test_branch_moves.py", "verdicts/test_check_paths.py", "verdicts/test_own_runs.py",
    "verdicts/test_replay_languages.py", "wrapper/test_background_work.py",
    "wrapper/test_following.py", "wrapper/test_not_waiting.py", "wrapper/test_sandboxes.py",
    "tui/test_acting.py", "tui/test_standing_lines.py", "evidence/snapshots/test_commits.py",
    "verdicts/policy/test_limits.py", "tui/test_checklist.py", "verdicts/exams/test_orders.py",
    "verdicts/test_session.py", "tui/test_watch.py", "wrapper/test_turns.py",
    "wrapper/test_installed_hooks.py", "evidence/logs/test_properties.py",
)  # fmt: skip
# No project under test uses these parts of pytest, and they are a tenth of a small run's time.
UNUSED_PLUGINS = (
    "faulthandler",
    "legacypath",
    "pastebin",
    "threadexception",
    "unraisableexception",
)

# At the default threshold, the garbage collector takes a fifth of this process's time.
gc.set_threshold(50_000)

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def private_environment(tmp_path_factory, monkeypatch):
    """Keep the user's state, git settings and CI variables out of every test."""
    for name in list(os.environ):
        if (
            name.startswith(
                ("GIT_", "GITHUB_", "CI_", "HOLDSUP_", "PYTEST_XDIST_", "CLAUDE", "CODEX_")
            )
            or name.startswith(OTHER_CI)
            or name in ("CI", "GEMINI_CLI", "OPENCODE", "COPILOT_CLI", "CURSOR_AGENT")
        ):
            monkeypatch.delenv(name)
    # Not `mktemp`, which lists all the folders that it has made so far.
    state = tempfile.mkdtemp(prefix="state", dir=tmp_path_factory.getbasetemp())
    monkeypatch.setenv("HOLDSUP_HOME", state)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    for role in ("AUTHOR", "COMMITTER"):
        monkeypatch.setenv(f"GIT_{role}_NAME", "Test")
        monkeypatch.setenv(f"GIT_{role}_EMAIL", "test@example.com")
    monkeypatch.setenv("PATH", PATH)
    # Python takes an edit of the same size, in the same second, for the code that it has cached.
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    # The projects under test need none of our pytest plug-ins, and start faster without them.
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    monkeypatch.setenv("PYTEST_ADDOPTS", " ".join(f"-p no:{name}" for name in UNUSED_PLUGINS))


@pytest.fixture
def repo(tmp_path):
    """A committed Python project with two passing tests."""
    return Repo(tmp_path / "project", CALC)


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="fail a test that would be skipped")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    slow_places = [Path(__file__).parent / place for place in SLOW_PLACES]
    for item in items:
        programs = {program for mark in item.iter_markers("needs") for program in mark.args}
        if missing := sorted(name for name in programs if not shutil.which(name, path=PATH)):
            item.add_marker(pytest.mark.skip(f"needs {', '.join(missing)} on PATH"))
        in_slow_place = any(map(item.path.is_relative_to, slow_places))
        if programs & TOOLCHAINS or (in_slow_place and not item.get_closest_marker("core")):
            item.add_marker("slow")


def pytest_collection_finish():
    gc.freeze()  # the modules and the tests stay to the end, so no collection need look at them


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and item.config.getoption("--no-skips"):
        report.outcome = "failed"
        report.longrepr = f"skipped, which --no-skips forbids: {report.longrepr}"
    return report
