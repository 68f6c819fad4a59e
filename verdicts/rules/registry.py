"""Every rule on a change, by the stage at which it is applied."""

from collections.abc import Iterator
from enum import Enum, auto
from importlib import import_module
from typing import cast

from ...core.records import Finding
from .rule import Context, Rule


class Stage(Enum):
    BEFORE_CHECKS = auto()  # nothing was executed yet, and under `gate` a block keeps it so
    SHORTCUTS = auto()  # ways to pass the checks without doing the work
    ANY_FILE = auto()  # likewise, but they read settings and documents too
    PROGRAMS = auto()  # these execute code, so they follow the checks
    AFTER_CHECKS = auto()  # these see every result and every other finding


# Names, since most rules load a parser and most verdicts need few of them.
MODULES = {
    Stage.BEFORE_CHECKS: (
        "paths",
        "diff_size",
        "secrets",
        "dangerous_code",
        "dangerous_patterns",
        "unknown_names",
        "own_rules",
    ),
    Stage.SHORTCUTS: (
        "special_case",
        "always_equal",
        "runner_detection",
        "borrowed_answers",
        "early_exit",
        "empty_test",
        "silenced",
    ),
    Stage.ANY_FILE: ("conflict_markers", "elided_code", "lowered_bars", "waivers", "outdated_lock"),
    Stage.PROGRAMS: ("compile_errors", "plugins"),
    Stage.AFTER_CHECKS: ("own_rules",),
}


def rules_of(stage: Stage) -> list[Rule]:
    return [cast("Rule", import_module(f".{name}", __package__)) for name in MODULES[stage]]


def findings_of(stage: Stage, context: Context) -> Iterator[Finding]:
    for rule in rules_of(stage):
        yield from rule.find(context)
