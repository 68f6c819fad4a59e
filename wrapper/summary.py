"""What `wrap` says before the agent starts, and after it has gone."""

from collections import Counter
from collections.abc import Sequence

from ..core.records import BY_GRAVITY, EXIT_CODES, Status, Verdict
from ..core.redact import redact
from ..core.text import counted, one_line, printable
from ..evidence.checks import Check

_TURNS_LISTED = 8
_RECEIPT_LINES = 30


def what_is_checked(checks: Sequence[Check], how_to_name_one: str) -> str:
    if not checks:
        return f"no checks were found, so no turn can be verified. Name one {how_to_name_one}."
    return f"checking each turn with {', '.join(map(_named, checks))}."


def _named(check: Check) -> str:
    origin = f" (from {one_line(check.written_in)})" if check.written_in else ""
    return f"`{one_line(check.command, 500)}`{origin}"


def greeting(checks: Sequence[Check], remarks: Sequence[str]) -> str:
    lines = [what_is_checked(checks, "with --check CMD"), *remarks]
    return redact("".join(f"holdsup: {line}\n" for line in lines))


class Summary:
    """Keeps counts and the last few turns, however long the session."""

    def __init__(self) -> None:
        self._statuses = Counter[Status]()
        self._false_claims = 0
        self._latest: dict[int, list[Verdict]] = {}  # a turn has one in each of its worktrees
        self._remarks: list[str] = []

    @property
    def exit_code(self) -> int:
        return EXIT_CODES[self._last.status if self._latest else Status.REVIEW]

    @property
    def _last(self) -> Verdict:
        """The worst of the last turn's."""
        return max(self._latest[max(self._latest)], key=lambda each: BY_GRAVITY.index(each.status))

    def add(self, number: int, verdict: Verdict) -> None:
        self._statuses[verdict.status] += 1
        if verdict.false_claim:
            self._false_claims += 1
        self._latest.setdefault(number, []).append(verdict)
        if len(self._latest) > _TURNS_LISTED:
            del self._latest[min(self._latest)]

    def fail(self, cause: str) -> None:
        """For a fault that could not even be journalled."""
        self.add(max(self._latest, default=0) + 1, Verdict(Status.REVIEW, cause))

    def remark(self, text: str) -> None:
        self._remarks = [*(old for old in self._remarks[-4:] if old != text), text]

    def text(self) -> str:
        lines = [f"holdsup: {one_line(remark, 400)}" for remark in self._remarks]
        if self._latest:
            lines += [self._totals(), *self._latest_turns()]
        else:
            lines.append("holdsup: no turn changed a file or made a claim, so none was checked.")
        return redact("\n".join(lines)) + "\n"

    def _totals(self) -> str:
        counts = [
            f"{self._statuses[status]} {status}" for status in Status if self._statuses[status]
        ]
        if self._false_claims:
            counts.append(counted(self._false_claims, "false claim"))
        return f"holdsup: {counted(self._statuses.total(), 'turn')}: {', '.join(counts)}."

    def _latest_turns(self) -> list[str]:
        """A line for each, but the receipt of a last one that is not verified."""
        last = self._last
        has_receipt = last.status is not Status.VERIFIED and bool(last.receipt)
        lines = [
            f"  turn {number}  {verdict.status:8}  {one_line(verdict.headline)}"
            for number, verdicts in sorted(self._latest.items())
            for verdict in verdicts
            if not (has_receipt and verdict is last)
        ]
        if not has_receipt:
            return lines
        receipt = printable(last.receipt).splitlines()
        lines = [*lines, "", *receipt[:_RECEIPT_LINES]]
        if len(receipt) > _RECEIPT_LINES:
            lines.append(f"`holdsup show {last.id}` has the rest.")
        return lines
