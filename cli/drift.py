"""Say whether an agent is getting less trustworthy.

It compares the latest pin (see `holdsup pin`) with the verdicts since. With no pin, it compares the
latest session with the earlier ones. Exits 0 if steady, 1 on drift, and 3 on too little data.
"""

import argparse
import json
from pathlib import Path

from ..core.project import Project
from ..history.pins import Pin, Pins
from ..history.selection import Selection
from .flags import add_shared
from .sources import add_selection, add_sources, load_history, selection


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--against",
        metavar="BASELINE",
        help="what to compare with: a pin's name, or a filter such as model=NAME, label=NAME, "
        "session=ID or since=14d,until=7d",
    )
    add_shared(parser.add_argument, "--json")
    add_selection(parser, "verdicts to judge")
    add_sources(parser)


def run(args: argparse.Namespace) -> int:
    from ..history.drift import measure_drift

    chosen, baseline = selection(args), _baseline(args.against)
    drift = measure_drift(load_history(args), chosen, baseline)
    if args.json:
        print(json.dumps(drift.to_json()))
    else:
        from rich.console import Console

        from ..tui.drift import render_drift

        Console().print(render_drift(drift))
    return drift.exit_code


def _baseline(against: str | None) -> Pin | Selection | None:
    pins = Pins.of(Project.at(Path.cwd()))
    if against is None:
        return next(reversed(pins.all()), None)
    return Selection.parse(against) if "=" in against else pins.get(against)
