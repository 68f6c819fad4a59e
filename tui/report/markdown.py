"""One verdict as GitHub-flavoured Markdown. It imports no Rich, so it is quick to start."""

import re
from collections.abc import Iterator, Mapping, Sequence

from ...core.records import (
    FROM_TRANSCRIPT,
    Age,
    CheckResult,
    ClaimStatus,
    Finding,
    Outcome,
    Reason,
    ReasonKind,
    Requirement,
    Severity,
    Verdict,
)
from ...core.redact import redact
from ...core.text import counted, listing, one_line, printable
from ...verdicts.checklist import (
    checklist,
    describe_exam,
    open_findings,
    other_findings,
    source_of,
    tally,
)
from ...verdicts.judge.reasons import is_given_for_a_claim, reasons_below_headline
from ...verdicts.judge.wording import counts, is_told_by_counts

_MOST_ROWS = 15
_MOST_REQUIREMENTS = 30
_MOST_QUOTED = 3
_QUOTED_LINES = 15
_MOST_CHARACTERS = 50_000  # GitHub refuses a comment of over 65,536, and a report adds to this
_SIGNS = {
    **dict.fromkeys(("verified", "confirmed", "pass", "met"), "✅"),
    **dict.fromkeys(("blocked", "refuted", "fail", "timeout", "block", "unmet"), "❌"),
    **dict.fromkeys(("note", "unchecked", "not verified", "untested"), "➖"),
}
_MARKUP = re.compile(r"[\\`*\[\]<>&|~$]|(?<![^\W_])_|_(?![^\W_])|:(?=//|\w+:)|(?<=[Ww]{3})\.")
_BLOCK_START = re.compile(r"^(\d*)((?<!\d)[-+=#/]|(?<=\d)[.)](?= |$))")
# A forge links these, and notifies people, even when they are escaped.
_REFERENCE = re.compile(r"[@#!](?=\w)")


def render_markdown(verdict: Verdict, more: Sequence[str] = ()) -> str:
    """Fits a pull request's comment. `more` are last blocks."""
    reasons = reasons_below_headline(verdict)
    blocks = [
        f"## {title(verdict)}",
        escape(verdict.headline, 400),
        _bullets([reason.text for reason in reasons if not _is_in_a_table(reason, verdict)]),
        table(("Claim", "Status", "Why"), list(_claims(verdict))),
        table(("Check", "Outcome", "Result"), [_check(check) for check in verdict.checks]),
        _checklist(verdict),
        table(("Finding", "Severity", "Where"), list(map(_finding, other_findings(verdict)))),
        *(_failures(check) for check in verdict.checks[:_MOST_ROWS]),
        folded(counted(len(verdict.notes), "note"), _bullets(verdict.notes)),
        *more,
    ]
    blocks = [block for block in blocks if block]
    if sum(map(len, blocks)) > _MOST_CHARACTERS:
        while sum(map(len, blocks)) > _MOST_CHARACTERS:
            blocks.pop()
        blocks.append(f"The rest is too long to show here: {code(f'holdsup show {verdict.id}')}")
    return "\n\n".join([*blocks, _footer(verdict)]) + "\n"


def title(verdict: Verdict) -> str:
    if verdict.origin == FROM_TRANSCRIPT:
        return f"{marked('not verified')}: read from a transcript"
    return marked(verdict.status) + (": false claim" if verdict.false_claim else "")


def marked(state: str) -> str:
    return f"{_SIGNS.get(state, '⚠️')} {escape(state, 20)}"


def escape(text: str, width: int = 200) -> str:
    """Other people's text on one line: never markup, a link, a mention or a slash command."""
    text = _MARKUP.sub(r"\\\g<0>", one_line(redact(text), width))
    return _REFERENCE.sub(r"\g<0>&#8203;", _BLOCK_START.sub(r"\1\\\2", text))


def code(text: str) -> str:
    """Not for a table's cell, which a `|` ends even inside code."""
    text = one_line(redact(text))
    ticks, space = _ticks_around(text, 1), " " * ("`" in text or not text)
    return f"{ticks}{space}{text}{space}{ticks}"


def table(header: Sequence[str], rows: Sequence[Sequence[str]], most: int = _MOST_ROWS) -> str:
    """The cells are Markdown already. Empty where there are no rows."""
    lines = (f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows[:most]))
    return "\n".join(lines) + _more(len(rows) - most) if rows else ""


def _is_in_a_table(reason: Reason, verdict: Verdict) -> bool:
    if reason.check is None:
        return reason.kind is not ReasonKind.OTHER
    check = verdict.checks[reason.check]
    return is_told_by_counts(check) or is_given_for_a_claim(check, verdict)


def _claims(verdict: Verdict) -> Iterator[tuple[str, str, str]]:
    for claim in sorted(verdict.claims, key=lambda claim: claim.status is not ClaimStatus.REFUTED):
        yield f"“{escape(claim.text)}”", marked(claim.status), escape(claim.reason)


def _check(check: CheckResult) -> tuple[str, str, str]:
    facts = [counts(check), check.detail, *check.notes]
    facts.append("" if check.seconds is None else f"{check.seconds:.1f} s")
    return escape(check.name, 100), marked(check.outcome), escape(" · ".join(filter(None, facts)))


def _checklist(verdict: Verdict) -> str:
    listed, held = checklist(verdict), open_findings(verdict)
    rows = [_requirement(each, held) for each in listed[:_MOST_REQUIREMENTS]]
    blocks = [table(("Requirement", "Status", "Tested by"), rows, _MOST_REQUIREMENTS)]
    if rest := listed[_MOST_REQUIREMENTS:]:
        blocks.append(f"… and {len(rest):,} more: {tally(rest)}")
    blocks += [escape(describe_exam(exam)) for exam in verdict.exams]
    return "\n\n".join(filter(None, blocks))


def _requirement(requirement: Requirement, held: Mapping[str, Finding]) -> tuple[str, str, str]:
    source = source_of(requirement)
    if found := [held[id] for id in requirement.findings if id in held]:
        source += f" ({found[0].rule} {listing([each.id for each in found])})"
    why = f": {escape(requirement.reason)}" if requirement.reason else ""
    return f"“{escape(requirement.text)}”", marked(requirement.status) + why, escape(source)


def _finding(finding: Finding) -> tuple[str, str, str]:
    place = ":".join(str(part) for part in (finding.path, finding.line) if part)
    about = finding.rule if finding.severity is Severity.NOTE else f"{finding.rule} {finding.id}"
    said = f"{escape(finding.message, 400)} ({escape(about)})"
    return said, marked(finding.severity), escape(place)


def _failures(check: CheckResult) -> str:
    if not check.failures:
        output = "" if check.outcome is Outcome.PASS else _quoted(check.output)
        return folded(f"Output of {check.name}", output)
    ordered = sorted(check.failures, key=lambda failure: failure.age is Age.PREEXISTING)
    items: list[str] = []
    for number, failure in enumerate(ordered[:_MOST_ROWS]):
        items.append(f"- {code(failure.id)}" + (f" ({failure.age})" if failure.age else ""))
        if number < _MOST_QUOTED and (quoted := _quoted(failure.output)):
            items += [f"  {line}" for line in quoted.split("\n")]
    body = "\n".join(items) + _more(check.failure_count - len(ordered[:_MOST_ROWS]))
    return folded(f"{counted(check.failure_count, 'failure')} in {check.name}", body)


def _quoted(output: str) -> str:
    lines = [line[:200] for line in printable(redact(output)).split("\n") if line.strip()]
    if len(lines) > _QUOTED_LINES:  # some runners put the cause first, and some last
        lines[_QUOTED_LINES // 2 : -(_QUOTED_LINES // 2)] = ["…"]
    return fenced(lines)


def fenced(lines: Sequence[str]) -> str:
    text = "\n".join(lines)
    fence = _ticks_around(text, 3)
    return text and f"{fence}text\n{text}\n{fence}"


def _ticks_around(text: str, fewest: int) -> str:
    return "`" * max([fewest, *(len(run) + 1 for run in re.findall("`+", text))])


def folded(summary: str, body: str) -> str:
    # A summary is HTML, where a backslash escapes nothing.
    text = re.sub(r"[&<>]", lambda sign: f"&#{ord(sign[0])};", one_line(redact(summary), 100))
    text = re.sub(r"(?<!&)[@#!](?=\w)", r"\g<0>&#8203;", text)
    return body and f"<details><summary>{text}</summary>\n\n{body}\n\n</details>"


def _bullets(lines: Sequence[str]) -> str:
    shown = "\n".join(f"- {escape(line, 400)}" for line in lines[:_MOST_ROWS])
    return shown + _more(len(lines) - _MOST_ROWS)


def _more(hidden: int) -> str:
    return f"\n\n… and {hidden:,} more" if hidden > 0 else ""


def _footer(verdict: Verdict) -> str:
    from_logs = bool(verdict.checks) and not any(check.command for check in verdict.checks)
    facts = (
        f"holdsup verdict {code(verdict.id)}",
        verdict.branch and f"branch {escape(verdict.branch)}",
        verdict.source_digest and f"source {code(verdict.source_digest[:12])}",
        verdict.base and f"base: {escape(verdict.base.description)}",
        verdict.isolation and f"ran: {escape(verdict.isolation)}",
        verdict.ran_clean and "environment: clean",
        from_logs and "read from logs; holdsup ran nothing",
    )
    return f"<sub>{' · '.join(fact for fact in facts if fact)}</sub>"
