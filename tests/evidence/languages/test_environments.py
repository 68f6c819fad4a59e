"""What every language's environment must keep to, since the engines rely on it unseen."""

import os
import re
from pathlib import Path

import pytest

from holdsup.core.commands import read_command
from holdsup.evidence import provenance, workspaces
from holdsup.evidence.checks import environment as checks_environment
from holdsup.evidence.languages import LANGUAGES
from holdsup.evidence.languages.environments import CopyPaths, Environment, Kind, environments
from holdsup.evidence.workspaces.environment import for_check
from holdsup.evidence.workspaces.ignored import kind_by_content
from support.repos import Repo

each_environment = pytest.mark.parametrize(
    "environment", environments(), ids=lambda each: type(each).__name__
)


def test_every_language_has_an_environment():
    assert len(environments()) == len(LANGUAGES)


@each_environment
def test_it_has_no_member_that_no_engine_asks_for(environment):
    parts = [(environment, Environment)]
    for name in ("toolchain", "copying", "redirection"):
        parts.append((getattr(environment, name), getattr(Environment, name)))
    for part, default in parts:
        assert {name for name in dir(part) if not name.startswith("_")} <= set(dir(default))


@each_environment
def test_its_patterns_match_nothing_ordinary(environment):
    names = (*environment.lock_files, *environment.copying.build_folders)
    for pattern in names:
        assert not any(re.fullmatch(pattern, name) for name in ("", "README.md", "src"))
    for pattern in environment.switches:
        assert not re.search(pattern, "run the tests")


@each_environment
def test_its_launchers_are_known_to_the_reader_of_commands(environment):
    for launcher in environment.launchers:
        [step] = read_command(f"{launcher} tool").steps
        assert step.program == "tool"


@each_environment
def test_it_claims_and_writes_nothing_in_a_project_of_another_language(environment, tmp_path):
    root = tmp_path / "project"
    (root / "data").mkdir(parents=True)
    paths = CopyPaths(root, tmp_path / "copy", (), tmp_path / "home", tmp_path / "report")
    environment.redirection.watch(paths, {})
    assert environment.variables([root]) == {}
    assert not any(folder.exists() for folder in environment.program_folders([root]))
    assert list(environment.versions(root / "bin/tool", "", root)) == []
    assert environment.toolchain.withheld(root, {"PATH": "/bin"}) == []
    assert environment.copying.kind_of(root / "data") is None
    assert environment.copying.build_caches([b"README.md"]) == []
    assert environment.copying.variables(root, [], {}) == {}
    assert not environment.redirection.leads_to(root / "data", root)
    assert environment.redirection.rewrite("a path", str.upper) == "A PATH"
    assert environment.redirection.source_of("/a/b.txt") == "/a/b.txt"
    assert os.listdir(root) == ["data"]  # noqa: PTH208


@each_environment
def test_an_isolated_check_inherits_its_variables_and_no_others(environment, monkeypatch, tmp_path):
    names = {*environment.toolchain.locations, *environment.toolchain.settings}
    for name in (*names, "DATABASE_URL"):
        monkeypatch.setenv(name, "/opt/tool")
    inherited = for_check(tmp_path, {}, isolated=True)
    assert names <= inherited.keys()
    assert "DATABASE_URL" not in inherited


def test_no_two_languages_give_one_variable():
    named = []
    for environment in environments():
        toolchain = environment.toolchain
        named += [*toolchain.locations, *toolchain.settings]
        named += [variable for variable, _ in toolchain.caches]
        named += [download.variable for download in toolchain.downloads()]
    assert len(named) == len(set(named))


@pytest.mark.parametrize(
    ("files", "kind"),
    [
        (["pyvenv.cfg"], Kind.ENVIRONMENT),
        (["conda-meta/history"], Kind.BULK),
        ([".rustc_info.json"], Kind.BUILD_CACHE),
        (["conda-meta/history", ".rustc_info.json"], Kind.BUILD_CACHE),
        (["notes.txt"], None),
    ],
)
def test_a_folder_is_known_by_what_it_holds(tmp_path, files, kind):
    assert kind_by_content(Repo(tmp_path / "folder", dict.fromkeys(files, "")).root) is kind


def test_the_engines_name_no_language_or_tool():
    files = [*Path(workspaces.__file__).parent.glob("*.py")]
    files += [Path(module.__file__) for module in (provenance, checks_environment)]
    names = r"(?i)python|pyvenv|virtual_env|\buv_|node_modules|npm|cargo|rustup|\bgo(?:path|\.)"
    lines = [line for file in files for line in file.read_text().splitlines()]
    assert [line for line in lines if re.search(names, line)] == []
