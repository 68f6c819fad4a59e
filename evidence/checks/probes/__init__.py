"""Get each test's result from a runner without changing what the user's command does.

The probes are copied beside a run and found through the environment. Where a command resets that
environment they are not loaded, and the printed output is all that we have.
"""

import json
import os
import re
import shutil
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from ....core.records import CaseOutcome, Failure, Json
from ....core.tables import as_table
from ....core.text import strip_ansi
from ..scripts import Reach

_HERE = Path(__file__).parent
_PYTEST_MODULE = "holdsup_probe"
_SETS_PATH = re.compile(r"^(?:env |export )?(?:\w+=[\w./:-]* )*PYTHONPATH=[\w./:$-]+(?=[\s;])")
_OUTPUT_LIMIT = 4000
_JEST_OUTCOMES = {"passed": CaseOutcome.PASSED, "failed": CaseOutcome.FAILED}


@dataclass
class Probed:
    cases: dict[str, CaseOutcome] = field(default_factory=dict[str, CaseOutcome])
    failures: dict[str, Failure] = field(default_factory=dict[str, Failure])
    runners: set[str] = field(default_factory=set[str])
    unfinished: int = 0  # runs that started and never ended
    unreached: int = 0  # tests that were collected and never run

    @property
    def is_green(self) -> bool:
        is_whole = not (self.failures or self.unfinished or self.unreached)
        return is_whole and CaseOutcome.PASSED in self.cases.values()

    def add(self, name: str, outcome: CaseOutcome | None, output: str = "") -> None:
        """Record a test, or with no outcome, a file that did not load. A failure sticks."""
        if outcome in (None, CaseOutcome.FAILED):
            self.failures.setdefault(name, Failure(name, strip_ansi(output)[-_OUTPUT_LIMIT:]))
        if outcome and self.cases.get(name) is not CaseOutcome.FAILED:
            self.cases[name] = outcome


def plant(folder: Path, reach: Reach, only: Collection[str], thorough: bool) -> dict[str, str]:
    """Put the probes in a new folder, and return the variables that load them.

    Where the runner allows, `only` narrows the run to those tests, and `thorough` keeps it going
    past the first failure.
    """
    runners = {runner.name for runner in reach.runners}
    folder.mkdir()
    (folder / "wishes.json").write_text(json.dumps({"only": list(only), "thorough": thorough}))
    variables: dict[str, str] = {}

    if "pytest" in runners:
        shutil.copy(_HERE / "pytest_plugin.py", folder / f"{_PYTEST_MODULE}.py")
        # An entry point, unlike PYTEST_PLUGINS, does no harm once PYTHONPATH is overridden.
        info = folder / f"{_PYTEST_MODULE}-1.dist-info"
        info.mkdir()
        (info / "METADATA").write_text(f"Name: {_PYTEST_MODULE}\nVersion: 1\n")
        (info / "entry_points.txt").write_text(f"[pytest11]\n{_PYTEST_MODULE} = {_PYTEST_MODULE}\n")
        if "PYTEST_CURRENT_TEST" in os.environ:
            variables["PYTEST_CURRENT_TEST"] = ""  # else the run would pass for one inside a test
        own, *scripts = reach.commands
        may_lose_us = "PYTHONPATH" in "".join([*scripts, own if keeping_path(own) == own else ""])
        if os.environ.get("PYTEST_DISABLE_PLUGIN_AUTOLOAD") and not may_lose_us:
            extend(variables, "PYTEST_PLUGINS", _PYTEST_MODULE, ",")
    if "unittest" in runners:
        shutil.copy(_HERE / "unittest_startup.py", folder / "sitecustomize.py")
    if "pytest" in runners or "unittest" in runners:
        extend(variables, "PYTHONPATH", str(folder), os.pathsep)
    if "jest" in runners or "vitest" in runners:
        hook = shutil.copy(_HERE / "node_hook.cjs", folder / "node_hook.cjs")
        extend(variables, "NODE_OPTIONS", f"--require {json.dumps(str(hook), ensure_ascii=False)}")
    if "go" in runners:
        extend(variables, "GOFLAGS", "-v")
    return variables


def keeping_path(command: str) -> str:
    """`PYTHONPATH=src pytest` would drop the probes, so they go behind what it sets."""
    if os.environ.get("PYTHONPATH"):  # the user's own, which the command means to replace
        return command
    return _SETS_PATH.sub(r'\g<0>"${PYTHONPATH:+:$PYTHONPATH}"', command)


def extend(variables: dict[str, str], name: str, value: str, separator: str = " ") -> None:
    """Put a value before what a variable holds already."""
    present = variables.get(name, os.environ.get(name))
    variables[name] = separator.join(filter(None, (value, present)))


def wish(folder: Path, **wishes: object) -> None:
    """Tell the planted probes more."""
    file = folder / "wishes.json"
    file.write_text(json.dumps(json.loads(file.read_text()) | wishes))


def measures(folder: Path, name: str) -> Iterator[Json]:
    """What each process of a run wrote down under this name."""
    for path in folder.glob(f"*.{name}"):
        with suppress(OSError, ValueError):
            yield as_table(json.loads(path.read_bytes()))


def harvest(folder: Path, roots: Collection[Path]) -> Probed:
    """Read what the probes wrote. Paths in test ids become relative to the first root they fit."""
    probed = Probed()
    for path in sorted(folder.glob("*.report")):
        try:
            report = json.loads(path.read_text(encoding="utf-8") or "null")
        except ValueError:
            report = None
        if report is None:
            probed.unfinished += 1
            continue
        probed.runners.add(path.name.partition("-")[0])
        if "testResults" in report:
            _add_jest_report(probed, report, roots)
            continue
        probed.unreached += report["unreached"]
        for name, outcome, output in report["cases"]:
            probed.add(name, outcome and CaseOutcome(outcome), output)
    return probed


def _add_jest_report(probed: Probed, report: Json, roots: Collection[Path]) -> None:
    for suite in report["testResults"]:
        path = Path(suite["name"])
        file = str(next((path.relative_to(r) for r in roots if path.is_relative_to(r)), path))
        tests = suite["assertionResults"]
        for test in tests:
            name = " > ".join(filter(None, (file, *test["ancestorTitles"], test["title"])))
            outcome = _JEST_OUTCOMES.get(test["status"], CaseOutcome.SKIPPED)
            probed.add(name, outcome, "\n".join(test.get("failureMessages") or ())[:_OUTPUT_LIMIT])
        if suite["status"] == "failed" and all(test["status"] != "failed" for test in tests):
            probed.add(file, None, suite.get("message", "")[:_OUTPUT_LIMIT])
