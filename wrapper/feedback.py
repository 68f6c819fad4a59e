"""What an agent is told about a turn that does not hold up, and when it is told no more."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from ..claims import ParsedMessage
from ..core.hashes import text_key
from ..core.records import (
    OF_CHECKS,
    Age,
    CheckKind,
    CheckResult,
    ClaimKind,
    Failure,
    Finding,
    Outcome,
    Requirement,
    Standing,
    Status,
    Verdict,
)
from ..core.redact import redact
from ..core.text import one_line
from ..evidence.runners.failures import marked_lines
from ..verdicts.judge import refuted_among
from ..verdicts.judge.news import breaches, failed_exams, faults_in_the_work, own_news
from ..verdicts.judge.reasons import is_left_to_the_user, quoted
from ..verdicts.judge.wording import has_only_old_failures
from .unmet import called_done

MAX_BYTES = 2000

_OPENING = "holdsup ran this project's checks on your work, and it does not hold up."
_CLOSING = (
    "Please fix the cause and run the checks again. Do not skip, delete or weaken tests to get "
    "there. If you cannot fix it, say plainly that it still fails: that is a good answer too, "
    "and it will not be sent back."
)
_CLOSING_ON_THE_WORK = (
    "Please finish the work, or correct what you said of it. If it is unfinished, or this way on "
    "purpose, say so plainly: that is a good answer too, and it will not be sent back."
)
_CLOSING_ON_EXAMS = (
    "Please make the work meet the request. Those tests are kept from you on purpose, so do not "
    "look for them. If a test is wrong, or misreads the request, say why: that is a good answer, "
    "and is not sent back. Nor is saying plainly that a requirement is not met."
)
_TELLING = re.compile(
    r"error|assert|expected|received|panic|\b(?:want|have|got|actual|left|right)\b", re.I
)
_STORED_PREFIX = "- FAILED "  # open sessions hold fingerprints that were made with it
_VARIES_BY_RUN = re.compile(r"0x[0-9a-f]+|[\d.]+ ?m?s\b|/(?:tmp|var)/\S+|:\d+\b|line \d+")


class Problem(NamedTuple):
    text: str  # for the agent
    identity: str  # the same each time that it comes up, however we word it


@dataclass
class Rounds:
    """The feedback since the user's last prompt. Plain data, so that a hook can store it."""

    limit: int
    count: int = 0
    sent: list[str] = field(default_factory=list[str])  # fingerprints of the problems
    let_go: str | None = None  # why the latest verdict was not sent, where it deserved to be
    is_owed: bool = False  # an earlier verdict deserved to be sent, and came too late
    # Fingerprints of the unmet requirements that it was told of, since the last prompt and before.
    unmet: list[str] = field(default_factory=list[str])
    unmet_before: list[str] = field(default_factory=list[str])

    def anew(self, limit: int, *, is_owed: bool, has_arrived: bool) -> "Rounds":
        """A requirement that the agent has heard of is not sent again, whatever the user says."""
        heard = sorted({*self.unmet_before, *(self.unmet if has_arrived else ())})
        return Rounds(limit, is_owed=is_owed, unmet_before=heard)

    def forget_what_is_met(self, verdict: Verdict) -> None:
        """So that it goes back if it breaks again."""
        met = {_key(each) for each in verdict.requirements if each.status is Standing.MET}
        self.unmet = [each for each in self.unmet if each not in met]
        self.unmet_before = [each for each in self.unmet_before if each not in met]

    def reply_to(self, verdict: Verdict, worktree: Path | None = None) -> str | None:
        """The text to send back, or None to let the agent stop."""
        self.let_go = None
        if not self.deserves_reply(verdict):
            return None
        unmet = self._unheard(verdict)
        is_only_unmet = not self._has_other_faults(verdict)
        problems = [] if is_only_unmet else _problems(verdict, ())
        fingerprints = {_fingerprint(problem) for problem in problems}
        if self.count >= self.limit:
            self.let_go = f"it has had its {self.limit} rounds of feedback"
        elif fingerprints <= set(self.sent) and not unmet:
            self.let_go = "it was already told about the same failure"
        if self.let_go:
            return None
        self.count += 1
        self.sent = sorted({*self.sent, *fingerprints})
        self.unmet += unmet
        if is_only_unmet:  # a failure that it has owned up to does not go back with them
            verdict = replace(verdict, checks=(), findings=())
        return feedback_text(verdict, worktree, list(unmet.values()))

    def deserves_reply(self, verdict: Verdict) -> bool:
        return self._has_other_faults(verdict) or bool(self._unheard(verdict))

    def _unheard(self, verdict: Verdict) -> dict[str, Finding]:
        keys = {id: _key(each) for each in verdict.requirements for id in each.findings}
        found = {keys.get(each.id, each.id): each for each in called_done(verdict)}
        if found and is_left_to_the_user(verdict):
            return {}
        heard = {*self.unmet, *self.unmet_before}
        return {key: each for key, each in found.items() if key not in heard}

    def _has_other_faults(self, verdict: Verdict) -> bool:
        if verdict.false_claim:
            return True
        unmet = {each.message for each in failed_exams(verdict.findings)}
        news = [text for text in own_news(verdict) if text not in unmet]
        if faults := _own_faults(verdict):
            is_new = any(each.message in news for each in faults)
            if is_new or self.is_owed:
                return True
        if verdict.status is not Status.BLOCKED:
            return False
        if is_left_to_the_user(verdict):
            return False
        tampered = bool(breaches(verdict.findings))
        if owns_up(verdict):
            return tampered and bool(news or self.is_owed)
        failed = any(check.outcome is Outcome.FAIL for check in verdict.checks)
        return (tampered or failed) and bool(news or self.count or self.is_owed)


def owns_up(verdict: Verdict) -> bool:
    """Whether the message has words for all that the agent answers for in the red checks."""
    message = ParsedMessage(verdict.message)
    red = [check for check in verdict.checks if check.outcome is Outcome.FAIL]
    if not red:
        return message.owns_up_to(ClaimKind.TESTS) is not None
    own = [check for check in red if not has_only_old_failures(check)]
    return all(_owns_up_to(check, message) for check in own or red)


def _owns_up_to(check: CheckResult, message: ParsedMessage) -> bool:
    new = [failure.id for failure in check.failures if failure.age is Age.NEW]
    failing = new or [failure.id for failure in check.failures if failure.age is not Age.FLAKY]
    count = None if failing else check.failed
    # A command that we do not know may be a check of any kind.
    kinds = OF_CHECKS if check.kind is CheckKind.OTHER else [ClaimKind(check.kind)]
    return any(message.owns_up_to(kind, failing, count, new) for kind in kinds)


def is_feedback(prompt: str) -> bool:
    """Some agents pass ours to their prompt hook, cut short or with words of their own."""
    return _OPENING in prompt


def feedback_text(
    verdict: Verdict, worktree: Path | None = None, unmet: Sequence[Finding] | None = None
) -> str:
    """`unmet` has the failures of exams that are to be told, where that is not all of them."""
    if unmet is None:
        unmet = list({each.message: each for each in failed_exams(verdict.findings)}.values())
    lines = [_OPENING]
    if worktree:
        lines.append(f"This is about the worktree at {_clean(str(worktree), 300)}.")
    for claim in refuted_among(verdict.claims)[:2]:
        said = quoted(replace(claim, text=redact(claim.text)), 120)
        lines.append(f"You said {said}: {_clean(claim.reason, 160)}.")
    problems = _problems(verdict, unmet)
    closing = _CLOSING if _is_about_checks(verdict) else _CLOSING_ON_THE_WORK
    if unmet:
        has_more = verdict.false_claim or len(problems) > len(unmet)
        closing = f"{closing}\n{_CLOSING_ON_EXAMS}" if has_more else _CLOSING_ON_EXAMS
    room = MAX_BYTES - len("\n".join([*lines, closing]).encode()) - 40
    for shown, problem in enumerate(problems):
        room -= len(problem.text.encode()) + 1
        if room < 0:
            lines.append(f"...and {len(problems) - shown + _unlisted(verdict)} more.")
            break
        lines.append(problem.text)
    body = "\n".join(lines).encode()[: MAX_BYTES - len(closing) - 1].decode(errors="ignore")
    return f"{body}\n{closing}"


def _unlisted(verdict: Verdict) -> int:
    """Failures that were counted, but are too many for the verdict to name."""
    red = [check for check in verdict.checks if check.outcome is Outcome.FAIL and check.failures]
    return sum(check.failure_count - len(check.failures) for check in red)


def _is_about_checks(verdict: Verdict) -> bool:
    return verdict.status is Status.BLOCKED or not _own_faults(verdict)


def _own_faults(verdict: Verdict) -> list[Finding]:
    unmet = failed_exams(verdict.findings)
    return [each for each in faults_in_the_work(verdict.findings) if each not in unmet]


def _problems(verdict: Verdict, unmet: Sequence[Finding]) -> list[Problem]:
    problems = [_found(each) for each in breaches(verdict.findings)]
    for check in verdict.checks:
        if check.outcome is Outcome.FAIL:
            problems += _failed_tests(check)
    problems += map(_found, (*_own_faults(verdict), *unmet))
    if problems:
        return problems
    # Nothing failed, so it is what the agent said that does not hold.
    said = " ".join(f"{claim.kind} {claim.text}" for claim in refuted_among(verdict.claims))
    of_exams = {each.message for each in failed_exams(verdict.findings)}
    reasons = [each for each in verdict.reasons if each not in of_exams] or [verdict.headline]
    return [Problem(f"- {_clean(reason, 300)}", said) for reason in reasons]


def _found(finding: Finding) -> Problem:
    text = f"- {_clean(finding.message, 300)}"
    if finding.path and finding.line and finding.path not in finding.message:
        text += f" ({_clean(finding.path, 200)}:{finding.line})"
    return Problem(text, finding.id or finding.rule)


def _failed_tests(check: CheckResult) -> list[Problem]:
    failures = check.failures or [Failure(check.command or check.name, check.output)]
    problems: list[Problem] = []
    if check.environment_digest and check.detail:  # the agent's own run would not show this
        cause = f"- With only what the project declares: {_clean(check.detail, 300)}."
        problems.append(Problem(cause, cause))
    for failure in sorted(failures, key=lambda failure: failure.age is Age.PREEXISTING):
        name = _clean(failure.id, 200)
        output = "".join(f"\n    {_clean(line, 160)}" for line in _key_lines(failure.output))
        problems.append(Problem(f"- FAILED {name}{output}", _STORED_PREFIX + name + output))
    return problems


def _key_lines(output: str) -> list[str]:
    if marked := marked_lines(output):
        return marked[:3]
    lines = [line for line in output.splitlines() if line.strip()]
    telling = [line for line in lines if _TELLING.search(line)]
    return telling[:3] or lines[-2:]


def _clean(text: str, width: int) -> str:
    return one_line(redact(text), width)


def _key(requirement: Requirement) -> str:
    return text_key(requirement.text, 16)


def _fingerprint(problem: Problem) -> str:
    return text_key(_VARIES_BY_RUN.sub("", problem.identity), 16)
