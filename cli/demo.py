"""See a false claim caught, its fix verified and a half-done task held back.

It needs no agent or API key.
"""

import argparse
from collections.abc import Iterator
from typing import TYPE_CHECKING

from ..core.errors import HoldsupError
from ..wrapper import agents

if TYPE_CHECKING:
    from rich.text import Text

    from ..wrapper.demo import Exchange

_MARGIN = 9
_OPENING = """\
A scripted agent works on a throwaway project, under the real `holdsup wrap`.
The project has three tests, and they really run."""
_BEFORE_THE_EXAM = """\
The agent said the same both times. Only the tests could tell which was true.
Next, an examiner writes tests from your prompt, and the agent never sees them.
Here the examiner is scripted too. Yours would be a second agent."""
_CLOSING = """\
The project's tests were green, and half of the request was not done.
Now with your own agent, in your own project:
"""


def configure(parser: argparse.ArgumentParser) -> None:
    pass


def run(args: argparse.Namespace) -> int:
    from rich.console import Console
    from rich.text import Text

    from ..wrapper.demo import play

    console = Console(highlight=False, markup=False)
    console.print(_OPENING)
    statuses: list[str] = []
    for exchange in play():
        if exchange.verdict["exams"]:
            console.print(f"\n{_BEFORE_THE_EXAM}")
        console.print()
        for speaker, text in _rows(exchange):
            for number, line in enumerate(text.wrap(console, max(20, console.width - _MARGIN))):
                line.rstrip()
                label = ("" if number else speaker).ljust(_MARGIN)
                console.print(Text.assemble((label, "bold"), line))
        statuses.append(exchange.verdict["status"])
        statuses += (each["status"] for each in exchange.verdict["requirements"])
    if statuses != ["blocked", "verified", "review", "met", "unmet"]:
        raise HoldsupError("the demo's verdicts are not as they should be. Run `holdsup doctor`.")
    console.print(f"\n{_CLOSING}")
    for command, what in _next_steps().items():
        console.print(f"  {command:41}{what}")
    return 0


def _next_steps() -> dict[str, str]:
    example, *others = agents.WRAPPED.values()
    return {
        f"holdsup wrap -- {example}": f"or {', '.join(others[:3])} and more",
        f"holdsup wrap --feedback -- {example}": "hands a false claim back to it",
        f"holdsup wrap --examiner {others[0]} -- {example}": "tests the work against your prompts",
        "holdsup watch": "shows verdicts live, beside it",
    }


def _rows(exchange: "Exchange") -> "Iterator[tuple[str, Text]]":
    """Who speaks, and what."""
    from ..tui.marks import BAD, FAINT, GOOD, mark, plain
    from ..tui.verdict import badge

    verdict = exchange.verdict
    yield "you", plain(exchange.prompt)
    yield "agent", plain("edits cart.py", FAINT)
    for line in exchange.diff.splitlines():
        if line.startswith(("+ ", "- ")):
            yield "", plain(line, GOOD if line.startswith("+") else BAD)
    yield "", plain(f"“{verdict['message']}”")
    yield "holdsup", badge(mark(verdict["status"])) + plain(f" {verdict['headline']}")
    for check in verdict["checks"]:
        for failure in check["failures"]:
            yield "", plain(failure["output"].strip().rpartition("\n")[2], FAINT)
        if verdict["exams"]:
            yield (
                "",
                mark(check["outcome"]).text() + plain(f"   the project's {check['passed']} tests"),
            )
    for each in verdict["requirements"]:
        status = mark(each["status"]).text()
        status.align("left", _MARGIN)
        yield "", status + plain(f"“{each['text']}”")
