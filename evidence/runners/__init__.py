"""All that we know of each test runner, linter and type checker. See docs/logs.md.

`protocol.py` says what a runner's module gives, and `registry.py` lists the modules. `launchers/`
has the programs that run other tools, and `formats/` the output that many tools share. `shared/`
has what several runners have in common.
"""

import re
from functools import cache
from importlib import import_module

from .protocol import Runner
from .registry import REGISTRY


class _Unlisted(Runner):
    name = ""


@cache
def runner_named(name: str | None) -> Runner:
    """Import one runner. For a tool with no module, every part has its default."""
    if name is None or name not in REGISTRY:
        return _Unlisted()
    return import_module(f"{__name__}.{REGISTRY[name].module}").RUNNER


@cache
def all_runners() -> tuple[Runner, ...]:
    """Import them all, in the registry's order. Reading a green log must not call this."""
    return tuple(runner_named(name) for name in REGISTRY)


@cache
def manifest_names() -> re.Pattern[str]:
    """Matches the whole name of each file that makes its folder a package."""
    return re.compile("|".join(each.manifests for each in all_runners() if each.manifests))


def has_reader(name: str) -> bool:
    """Whether it is a runner whose results we read. Any other tool is judged by its exit code."""
    entry = REGISTRY.get(name)
    if entry is None or not entry.is_runner:
        return False
    return entry.console is not None or entry.read_by is not None
