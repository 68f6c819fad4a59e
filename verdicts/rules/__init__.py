"""Rules that read a change without running it. Each is a module with `find(change)`."""

from importlib import import_module

from ...core.records import Finding
from ...evidence.change import Change
from ...evidence.layout import is_code

_MODULES = (
    "special_case",
    "always_equal",
    "runner_detection",
    "borrowed_answers",
    "early_exit",
    "empty_test",
    "silenced",
)


def static_findings(change: Change) -> list[Finding]:
    if not any(is_code(path) or path.endswith(".gitignore") for path in change.paths):
        return []
    rules = (import_module(f".{name}", __package__) for name in _MODULES)
    return [found for rule in rules for found in rule.find(change)]
