"""List the modules, public API and tests that your changes can affect. Nothing is run."""

import argparse
import json
from collections.abc import Sequence

from ..core.records import as_json
from ..core.text import one_line
from ..evidence.impact import impact_of
from ..verdicts.working_tree import working_change
from .flags import add_shared

_MOST_LISTED = 15


def configure(parser: argparse.ArgumentParser) -> None:
    add_shared(parser.add_argument, "--base", "--cwd", "--json")


def run(args: argparse.Namespace) -> int:
    _, change, base = working_change(args.cwd, args.base)
    impact = impact_of(change)
    assert impact
    if args.json:
        found = as_json(impact) | {"tests": list(impact.tests), "base": as_json(base)}
        print(json.dumps({"schema": "holdsup.impact/1"} | found, indent=2))
        return 0
    print(f"Blast radius: {impact.score}")
    print(*(f"  {one_line(reason)}" for reason in impact.reasons), sep="\n")
    changed = [f"{c.status:8}  {c.path}{c.symbol and f'  {c.symbol}'}" for c in impact.changed]
    _section("Changed", changed)
    _section("Not analysed", impact.unanalysed)
    _section("Modules that depend on it", impact.modules)
    _section("Public API that depends on it", impact.public_api)
    _section("Tests that reach it, nearest first", list(impact.tests))
    print(f"\nbase: {one_line(base.description)}")
    return 0


def _section(title: str, lines: Sequence[str]) -> None:
    if lines:
        print(f"\n{title} ({len(lines):,})")
        print(*(f"  {one_line(line)}" for line in lines[:_MOST_LISTED]), sep="\n")
    if lines[_MOST_LISTED:]:
        print(f"  and {len(lines) - _MOST_LISTED:,} more, which --json lists")
