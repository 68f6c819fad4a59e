"""Call each changed Python function as it was and as it is now, with the same arguments, and
report what differs."""

import argparse
import json
from dataclasses import replace

from ..core.records import EXIT_CODES, Severity, Status, as_json
from ..core.text import one_line
from ..verdicts.consent import with_consent
from ..verdicts.harden import Hardening, harden
from ..verdicts.working_tree import working_change
from .flags import add_shared
from .terminal import Progress, paint


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--write", action="store_true", help="save the old behaviour as tests")
    add_shared(parser.add_argument, "--unconfined", "--base", "--cwd", "--json")
    parser.epilog = "Exits 0 if nothing differs, and 3 if something does or nothing ran."


def run(args: argparse.Namespace) -> int:
    request, change, base = working_change(args.cwd, args.base)
    with Progress() as progress:
        request = replace(request, on_output=progress.show)
        report = harden(change, request, Hardening(args.unconfined))
    findings = with_consent(request.project, report.findings)
    written: list[str] = []
    if args.write:
        from ..gate.characterise import write_tests

        root = request.project.root
        written = [path.relative_to(root).as_posix() for path in write_tests(report, root)]
    is_open = any(each.severity is not Severity.NOTE for each in findings)
    code = EXIT_CODES[Status.REVIEW] if is_open or (report.gaps and not report.cases) else 0
    if args.json:
        found = report.to_json() | {"findings": as_json(findings), "base": as_json(base)}
        print(json.dumps(found | {"written": written, "exit_code": code}, indent=2))
        return code
    print(f"{paint('REVIEW')}  {report.summary}" if code else report.summary)
    for each in findings:
        print(f"\n  {one_line(each.path or '')}:{each.line or 1}\n  {one_line(each.message, 500)}")
    print("", *report.gaps, *(f"Wrote {one_line(path)}." for path in written), sep="\n")
    print(f"base: {one_line(base.description)}")
    return code
