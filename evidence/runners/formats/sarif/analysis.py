"""One run of a SARIF report, with every default and reference of the specification resolved."""

from collections.abc import Iterator
from typing import NamedTuple

from .....core.records import Json
from .....core.text import one_line
from .descriptors import LEVELS, Descriptors, text_of
from .locations import Locations
from .values import InvalidError, an_object, array, choice, integer, string, table, tables

_KINDS = ("fail", "pass", "open", "review", "informational", "notApplicable")
_HARMLESS = ("pass", "informational", "notApplicable")
_STATES = ("new", "unchanged", "updated", "absent")
_STATUSES = ("accepted", "underReview", "rejected")
_NOTIFICATIONS = ("toolExecutionNotifications", "toolConfigurationNotifications")


class Result(NamedTuple):
    kind: str
    level: str
    is_suppressed: bool
    rule: str = ""
    path: str = ""
    line: int = 1
    text: str = ""


class Analysis:
    """Raises InvalidError. A flaw in one result is only noted, so that the others still count."""

    def __init__(self, run: Json) -> None:
        self._run = run
        self._tool = table(run, "tool")
        self._invocations = tables(run, "invocations")
        self._rules = Descriptors(
            self._tool, self._invocations, "rules", "ruleConfigurationOverrides"
        )
        self._locations = Locations(run)
        self.flaw = ""

    @property
    def command_lines(self) -> list[str]:
        return [string(each, "commandLine") for each in self._invocations]

    def results(self) -> Iterator[Result]:
        """Without those that only an earlier run had."""
        for item in array(self._run, "results"):
            try:
                result = an_object(item, "results")
                if choice(result, "baselineState", _STATES) != "absent":
                    yield self._result(result)
            except InvalidError as error:
                self.flaw = self.flaw or str(error)

    def failure(self) -> str:
        """Why the tool itself failed, if it did (3.14.23, 3.20.14, 3.20.21, 3.20.22)."""
        if errors := list(self._error_notifications()):
            return f"its report says: {one_line(errors[0], 160) or 'an error stopped it'}"
        for invocation in self._invocations:
            succeeded = invocation.get("executionSuccessful")
            if not isinstance(succeeded, bool):
                raise InvalidError("`executionSuccessful` is neither true nor false")
            if not succeeded:
                cause = string(invocation, "processStartFailureMessage")
                return f"its report says: {one_line(cause, 160) or 'the execution failed'}"
        if self._run.get("results") is None:
            return "its report has no list of results, so the analysis did not begin"
        return ""

    def _error_notifications(self) -> Iterator[str]:
        overrides = "notificationConfigurationOverrides"
        known = Descriptors(self._tool, self._invocations, "notifications", overrides)
        for number, invocation in enumerate(self._invocations):
            for each in (each for key in _NOTIFICATIONS for each in tables(invocation, key)):
                reference = table(each, "descriptor")
                if (choice(each, "level", LEVELS) or known.level(reference, number)) == "error":
                    yield text_of(table(each, "message"), known.described(reference))

    def _result(self, result: Json) -> Result:
        kind = choice(result, "kind", _KINDS) or "fail"
        level = choice(result, "level", LEVELS)
        defaults = {"id": string(result, "ruleId"), "index": integer(result, "ruleIndex")}
        rule = defaults | table(result, "rule")
        if kind in _HARMLESS and level == "error":
            raise InvalidError(f"a result of kind `{kind}` has the level `error`")
        if kind == "fail" and not level:
            level = self._rules.level(rule, integer(table(result, "provenance"), "invocationIndex"))
        bare = Result(kind, level or "none", _is_suppressed(result))
        try:
            described = self._rules.described(rule)
            name = string(rule, "id") or string(described.descriptor, "id")
            path, line = self._locations.of(result)
            text = text_of(table(result, "message"), described)
        except InvalidError as error:  # an error stays one, though it cannot be told in full
            self.flaw = self.flaw or str(error)
            return bare
        return bare._replace(rule=name, path=path, line=line, text=text)


def _is_suppressed(result: Json) -> bool:
    """3.27.23. A request that is rejected or still under review hides nothing."""
    requests = tables(result, "suppressions")
    for request in requests:
        choice(request, "kind", ("inSource", "external"))
    statuses = {choice(each, "status", _STATUSES) or "accepted" for each in requests}
    return statuses == {"accepted"}
