"""What must hold for each entry in the registry of runners, and for the engines that use it."""

import ast
import re
import subprocess
import sys
from collections import defaultdict
from functools import cache
from pathlib import Path

import pytest

from holdsup.core import launchers
from holdsup.core.commands import read_command
from holdsup.core.tools import TOOLS, tool_named
from holdsup.evidence import runners
from holdsup.evidence.logs import cues, runners_named, stream
from holdsup.evidence.runners import has_reader, runner_named
from holdsup.evidence.runners.protocol import Runner
from holdsup.evidence.runners.registry import REGISTRY
from support.logs import FOLDER, MANIFEST, log, parse

ROOT = Path(__file__).parents[2]
RUNNERS = [name for name, entry in REGISTRY.items() if entry.is_runner]
READ = [name for name in RUNNERS if has_reader(name)]
ENGINES = (
    "evidence/logs/*.py",
    "evidence/agent_runs/*.py",
    "evidence/checks/*.py",
    "evidence/detection/*.py",
    "evidence/coverage/*.py",
    "evidence/replay_source.py",
    "verdicts/exams/sitting.py",
    "verdicts/gathering/fail_first.py",
    "verdicts/gathering/suite_notes.py",
    "verdicts/gathering/untested.py",
)


@cache
def outcomes_by_runner():
    """For each runner, its results in the real logs whose outcome is theirs."""
    found = defaultdict(list)
    for row in MANIFEST:
        for result in parse(log(row["file"])):
            if result.outcome == row["outcome"]:
                found[result.runner].append(result)
    return found


@pytest.mark.parametrize("name", REGISTRY)
def test_a_module_gives_what_its_entry_promises(name):
    entry, runner = REGISTRY[name], runner_named(name)
    assert runner.name == name
    assert Runner in type(runner).__mro__
    assert bool(entry.console) == bool(runner.output.console)
    assert bool(entry.events) == bool(runner.output.events)
    assert bool(entry.report_keys) == bool(runner.output.report)
    assert entry.read_by is None or has_reader(entry.read_by)


@pytest.mark.parametrize("name", REGISTRY)
def test_it_offers_nothing_that_no_engine_would_ask_for(name):
    offered = {part for part in vars(type(runner_named(name))) if not part.startswith("_")}
    assert offered <= {"name", *vars(Runner)}


@pytest.mark.parametrize("name", REGISTRY)
def test_no_pattern_of_its_fits_everything(name):
    """The patterns of all runners are joined, so one that fits an empty text would spoil them."""
    entry, runner = REGISTRY[name], runner_named(name)
    output = runner.output
    patterns = [runner.manifests, output.wrong_value, output.not_started, entry.failures.noise]
    for setup in (runner.test_setup, runner.lint_setup):
        patterns += [setup.files, setup.paths]
    patterns = [*filter(None, patterns), *output.versions.values()]
    for each in filter(None, (entry.console, entry.events)):
        patterns += each.starts.split(";")
    assert [pattern for pattern in patterns if re.search(pattern, "")] == []


def test_every_module_with_a_runner_is_listed():
    folder = Path(runners.__file__).parent
    files = [path for path in folder.rglob("*.py") if "\nRUNNER = " in path.read_text()]
    modules = [".".join(path.relative_to(folder).with_suffix("").parts) for path in files]
    listed = [entry.module for entry in REGISTRY.values()]
    assert sorted(module.removesuffix(".__init__") for module in modules) == sorted(listed)


@pytest.mark.parametrize("name", RUNNERS)
def test_a_runner_is_known_on_a_command_line(name):
    tool = tool_named(name)
    assert tool is not None, "add its row to core/tools.py"
    assert read_command(tool.commands[0]).tools == [tool]
    named = [runner.name for runner in runners_named(tool.commands[0])]
    assert named == ([name] if name in READ else [])


@pytest.mark.parametrize("name", READ)
def test_a_reader_has_read_real_logs_of_both_colours(name):
    kind = tool_named(name).kind
    results = outcomes_by_runner()[name]
    assert any(result.outcome == "fail" for result in results)
    if not tool_named(name).silent_when_clean:
        assert any(result.outcome == "pass" and result.kind is kind for result in results)


@pytest.mark.parametrize("name", READ)
def test_a_reader_is_in_the_manual(name):
    assert re.search(rf"(?im)^\|[^|]*\b{name}\b", (ROOT / "docs" / "logs.md").read_text())


def test_the_cues_wake_every_reader_that_has_something_to_say(monkeypatch):
    woken = {row["file"]: parse(log(row["file"])) for row in MANIFEST}
    monkeypatch.setattr(stream, "wakes_any", lambda shapes, readers: True)
    assert [name for name in woken if parse(log(name)) != woken[name]] == []


def test_a_log_of_other_text_wakes_no_reader():
    assert not cues.wakes_any("\nDownloading the base image\nAll is well", cues.READERS)


def modules_after(program):
    program += "; import sys; print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, check=True)
    return set(done.stdout.decode().split())


def test_a_log_loads_only_the_runner_that_it_wakes():
    loaded = modules_after(
        "import pathlib; from holdsup.evidence.logs import read_logs; "
        f"read_logs([{str(FOLDER / 'pytest/pass.log')!r}], pathlib.Path())"
    )
    names = [
        name for name, entry in REGISTRY.items() if f"{runners.__name__}.{entry.module}" in loaded
    ]
    assert names == ["pytest"]


def test_no_reader_loads_an_engine_for_running_checks():
    names = [name for name, entry in REGISTRY.items() if entry.console or entry.events]
    loaded = modules_after(
        f"from holdsup.evidence.runners import runner_named; list(map(runner_named, {names}))"
    )
    parts = {name.split(".")[2] for name in loaded if name.startswith("holdsup.evidence.")}
    assert parts == {"logs", "runners"}
    assert not loaded & {"pydantic", "rich", "duckdb", "tree_sitter"}


def words_of_code(path):
    """Those in its names and strings. A comment or a docstring may give an example."""
    tree = ast.parse(path.read_text())
    docstrings = {node.value for node in ast.walk(tree) if isinstance(node, ast.Expr)}
    for node in ast.walk(tree):
        if node not in docstrings:
            for _, value in ast.iter_fields(node):
                if isinstance(value, str):
                    yield from re.findall(r"[a-z]+\d?", value.lower())


def test_the_engines_name_no_tool():
    names = {*REGISTRY, *(tool.name for tool in TOOLS), *launchers.PACKAGE_MANAGERS}
    names |= {"make", "turbo", "pyproject", "v8"}
    names -= {"coverage", "step", "shell", "next", "tap", "sarif"}  # plain words, and formats
    files = [path for pattern in ENGINES for path in ROOT.glob(pattern)]
    assert len(files) > len(ENGINES)
    named = {(path.name, word) for path in files for word in words_of_code(path) if word in names}
    # Our own helper programs are in Python, and an error suggests JUnit XML, which is a format.
    # A CI workflow is passed over by words in its name, such as "codeql".
    allowed = {("programs.py", "python"), ("sources.py", "junit"), ("workflows.py", "codeql")}
    assert named == allowed
