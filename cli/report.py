"""Write a report: Markdown for a pull request, or one HTML page with charts."""

import argparse
import sys
from pathlib import Path

from ..core.errors import HoldsupError
from ..core.records import Verdict
from ..wrapper.enclosing import enclosing_agent
from .files import write_file
from .sources import add_selection, add_sources, load_history, selection


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("id", nargs="?", metavar="ID", help="report on this verdict alone")
    add("-o", "--output", type=Path, metavar="FILE", help="where to write (default: stdout)")
    add(
        "--format",
        choices=("markdown", "html"),
        help="what to write (default: by the file's ending, else Markdown)",
    )
    add_selection(parser)
    add_sources(parser)


def run(args: argparse.Namespace) -> int:
    from ..tui.exam_tests import HOLDS_HIDDEN_TESTS, ExamTests, exam_tests
    from ..tui.report import digest, markdown_tests, page
    from ..tui.report.summary import summarise

    chosen, path = selection(args), None if args.output == Path("-") else args.output
    if args.id and chosen.terms:
        raise HoldsupError("an id and filters were both given. Give one or the other.")
    named_html = path is not None and path.suffix.lower() in (".html", ".htm")
    is_html = args.format == "html" if args.format else named_html
    history = load_history(args)
    if path and history.sources.includes(path):
        raise HoldsupError(f"{path} is being read, and would be lost. Name another file.")
    included: list[ExamTests] = []

    def tests_of(verdict: Verdict) -> ExamTests:
        state = history.state_of(verdict.id) if verdict.exams else None
        included.append(exam_tests(verdict, state, enclosing_agent))
        return included[-1]

    if args.id:
        render = page.render_verdict_page if is_html else markdown_tests.render_with_tests
        verdict = history.verdict(args.id)
        text = render(verdict, tests_of(verdict))
    else:
        render_all = page.render_page if is_html else digest.render_digest
        text = render_all(summarise(history, chosen), tests_of)
    if any(each.has_hidden for each in included):
        print(f"holdsup: {HOLDS_HIDDEN_TESTS}", file=sys.stderr)
    if path:
        write_file(path, text)
        print(f"Wrote {path}.", file=sys.stderr)
    else:
        print(text, end="")
    return 0
