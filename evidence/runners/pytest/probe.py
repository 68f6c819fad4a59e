"""Loads `plugin.py` into the project's pytest, and tells it what is asked of the run."""

from __future__ import annotations

import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from ..protocol import Selection
from ..shared import python

if TYPE_CHECKING:
    from ...checks.context import RunContext

_MODULE = "holdsup_probe"


class PytestProbe(python.PythonProbe):
    maps_calls = True

    def install(self, context: RunContext) -> None:
        context.copy(Path(__file__).with_name("plugin.py"), f"{_MODULE}.py")
        context.prepend("PYTHONPATH", str(context.folder), os.pathsep)
        _write_entry_point(context.folder)
        if context.additions:
            python.install_watch(context)
            context.copy(Path(__file__).with_name("watching.py"), "holdsup_watching.py")
        options = {
            "only": list(context.only),
            "thorough": context.thorough,
            "stop_at_failure": context.stop_at_failure,
            "plan": vars(context.plan) if context.plan else None,
            "map_calls": context.map_calls,
            "watch": bool(context.additions),
        }
        (context.folder / "pytest_options.json").write_text(json.dumps(options))
        if "PYTEST_CURRENT_TEST" in os.environ:
            # Or else the run would pass for one inside a test.
            context.variables["PYTEST_CURRENT_TEST"] = ""
        has_no_entry_points = os.environ.get("PYTEST_DISABLE_PLUGIN_AUTOLOAD")
        if has_no_entry_points and not _may_lose_the_path(context.expansion.commands):
            context.prepend("PYTEST_PLUGINS", _MODULE, ",")


def _write_entry_point(folder: Path) -> None:
    """An entry point, unlike PYTEST_PLUGINS, does no harm once PYTHONPATH is overridden."""
    info = folder / f"{_MODULE}-1.dist-info"
    info.mkdir()
    (info / "METADATA").write_text(f"Name: {_MODULE}\nVersion: 1\n")
    (info / "entry_points.txt").write_text(f"[pytest11]\n{_MODULE} = {_MODULE}\n")


def _may_lose_the_path(commands: Sequence[str]) -> bool:
    own, *scripts = commands
    if any("PYTHONPATH" in script for script in scripts):
        return True
    return "PYTHONPATH" in own and python.keep_import_path(own) == own


class PytestSelection(Selection):
    test_endings = (".py",)
    by_test = True

    def to_repeat(self, failures: Sequence[str], planned: Sequence[str]) -> list[str]:
        return list(failures)
