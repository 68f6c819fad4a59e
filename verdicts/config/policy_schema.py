"""The tables under `[policy]`."""

import posixpath
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from ...core.records import Outcome
from ..rules.catalogue import RULES
from .policy import Condition, Limits, OwnRule, Plugin
from .values import FROM_LIST, PathPatterns, Regex, Seconds, Table, Text, nearest


def _rule_id(rule: str) -> str:
    if rule not in RULES:
        raise ValueError(f"there is no rule {rule!r}. The nearest is `{nearest(rule, RULES)}`")
    return rule


def _result(result: str) -> str:
    if result.rpartition(":")[2] not in list(Outcome):
        raise ValueError(f"write OUTCOME or CHECK:OUTCOME, with one of {', '.join(Outcome)}")
    return result


def _function(function: str) -> str:
    path, _, name = function.rpartition(":")
    path = posixpath.normpath(path)
    if not (path.endswith(".py") and name.isidentifier()) or path.split("/")[0] in ("", ".."):
        raise ValueError('name a file of the project and a function, as in "tools/rules.py:check"')
    return f"{path}:{name}"


class ConditionTable(Table):
    paths: PathPatterns = ()
    diff_lines_over: Annotated[int, Field(ge=0)] | None = None
    findings: Annotated[tuple[Annotated[str, AfterValidator(_rule_id)], ...], FROM_LIST] = ()
    results: Annotated[tuple[Annotated[str, AfterValidator(_result)], ...], FROM_LIST] = ()
    blast_radius: Literal["low", "medium", "high"] | None = None
    message_matches: Regex | None = None
    message_lacks: Regex | None = None

    @model_validator(mode="after")
    def _say_when(self) -> Self:
        if not self.model_dump(exclude_defaults=True):
            raise ValueError(f"give at least one of {', '.join(ConditionTable.model_fields)}")
        return self


class RuleTable(Table):
    when: ConditionTable
    then: Literal["note", "review", "block"]
    say: str = ""


class PluginTable(Table):
    command: Text | None = None
    function: Annotated[str, AfterValidator(_function)] | None = None
    paths: PathPatterns = ()
    files: PathPatterns = ()
    timeout: Seconds | None = None

    @model_validator(mode="after")
    def _one_form(self) -> Self:
        if (self.command is None) == (self.function is None):
            raise ValueError("give either `command` or `function`")
        return self


class PolicyTable(Table):
    allow: PathPatterns | None = None
    deny: PathPatterns = ()
    max_diff_lines: Annotated[int, Field(gt=0)] | None = None
    personal_data: bool = False
    test_values: Annotated[tuple[Text, ...], FROM_LIST] = ()
    test_value_paths: PathPatterns = ()
    dangerous: dict[str, Regex] = Field(default={})
    rules: dict[str, RuleTable] = Field(default={})
    plugins: dict[str, PluginTable] = Field(default={})

    def limits(self) -> Limits:
        return Limits(
            rules=tuple(
                OwnRule(name, Condition(**rule.when.model_dump()), rule.then, rule.say)
                for name, rule in self.rules.items()
            ),
            plugins=tuple(Plugin(name, **each.model_dump()) for name, each in self.plugins.items()),
            **self.model_dump(exclude={"rules", "plugins"}),
        )
