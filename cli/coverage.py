"""Record which test calls which function, so that the tests likeliest to fail can run first."""

import argparse

from ..core.errors import HoldsupError
from ..core.text import counted, one_line
from ..evidence.checks.expansion import expand
from ..evidence.runners import all_runners, runner_named
from ..evidence.snapshots import Snapshots
from ..evidence.source import Source
from ..verdicts.gathering.runs import Runs
from ..verdicts.gathering.selection import choose_checks
from ..verdicts.gathering.suite_notes import CoverageMap
from ..verdicts.judge.wording import describe
from ..verdicts.options import Options
from ..verdicts.request import Request
from .flags import add_shared
from .terminal import Progress


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "holdsup coverage build [options] [-- COMMAND...]"
    add = parser.add_argument
    add("action", choices=["build"], help="run the tests once, and record what each calls")
    add_shared(add, "--cwd", "--timeout")
    parser.set_defaults(command=[])


def run(args: argparse.Namespace) -> int:
    with Progress() as progress:
        options = Options.from_flags(command=args.command, timeout=args.timeout)
        request = Request.in_folder(args.cwd, options, on_output=progress.show)
        snapshots = Snapshots(request.project)
        source = Source(snapshots, snapshots.take())
        checks, _ = choose_checks(request, (), source, source, sorted(source.paths))
        lines: list[str] = []
        for check in checks:
            runners = expand(check, source).runners
            if any(runner_named(each.name).probe.maps_calls for each in runners):
                mapped = CoverageMap(request.project, check.cwd)
                result = Runs(request).steered(check, source, mapped, "for the map")
                if not mapped.found:
                    raise HoldsupError(f"no map was made: {describe(result)}. Fix that first.")
                lines.append(f"Mapped {counted(mapped.keep(), 'test')} of {one_line(check.name)}.")
    if not lines:
        able = " or ".join(runner.name for runner in all_runners() if runner.probe.maps_calls)
        raise HoldsupError(f"the map is for {able}, and no check here runs it. Name one after --.")
    print(*lines, sep="\n")
    return 0
