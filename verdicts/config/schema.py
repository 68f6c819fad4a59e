"""Validate a config, and say where a bad one goes wrong."""

import posixpath
import re
from collections.abc import Iterable, Sequence
from typing import Annotated, Any, Literal

from pydantic import Field, ValidationError, field_validator

from ...core.errors import HoldsupError
from ...core.records import CheckKind, Json
from ...evidence.checks import Check, When
from ..rules.catalogue import TUNABLE_RULES
from .policy import Isolation, Policy
from .policy_schema import ConditionTable, PluginTable, PolicyTable, RuleTable
from .values import FROM_LIST, PathPatterns, Seconds, Table, Text, nearest


class CheckTable(Table):
    command: Annotated[str, Field(pattern=r"\S")]
    kind: Literal["tests", "lint", "types", "build", "other"] | None = None
    cwd: str = "."
    timeout: Seconds | None = None
    when: When = "always"
    in_place: bool = False

    @field_validator("cwd")
    @classmethod
    def _stay_inside(cls, cwd: str) -> str:
        if (path := posixpath.normpath(cwd)).split("/")[0] in ("", ".."):
            raise ValueError("give a folder inside the project, relative to its root")
        return path


class IsolationTable(Table):
    isolated: bool = False
    image: str | None = None
    memory_mb: Annotated[int, Field(gt=0)] | None = None
    processes: Annotated[int, Field(gt=0)] | None = None
    follow_agent: bool = True


class ConfigFile(Table):
    version: Literal[1] = 1
    timeout: Seconds = Policy.timeout
    allow_preexisting: bool = False
    feedback_rounds: Annotated[int, Field(ge=0)] = Policy.feedback_rounds
    fail_first: bool = Policy.fail_first
    coverage: bool = False
    coverage_files: Annotated[tuple[Text, ...], FROM_LIST] = ()
    test_paths: PathPatterns = ()
    checks: dict[str, CheckTable] = Field(default={})
    rules: dict[str, Literal["off", "note", "review", "block"]] = Field(default={})
    isolation: IsolationTable = IsolationTable()
    policy: PolicyTable = PolicyTable()


# By the first step of a key, and its length.
_TABLES: dict[tuple[str, int], type[Table]] = {
    ("checks", 3): CheckTable,
    ("isolation", 2): IsolationTable,
    ("policy", 2): PolicyTable,
    ("rules", 3): RuleTable,
    ("rules", 4): ConditionTable,
    ("plugins", 3): PluginTable,
}


def validate(table: Json, text: str, origin: str) -> Policy:
    try:
        config = ConfigFile.model_validate(table)
    except ValidationError as error:
        # A mistyped key also leaves the right one missing; the typo is the one to name.
        first = min(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
        key = [step for step in first["loc"] if isinstance(step, str)]
        raise _fault(origin, text, key, _explain(first["type"], first["msg"], key)) from None
    for rule in config.rules:
        if rule not in TUNABLE_RULES:
            raise _fault(origin, text, ["rules", rule], _unknown(rule, TUNABLE_RULES))
    return Policy(
        checks=tuple(_check(name, check) for name, check in config.checks.items()),
        limits=config.policy.limits(),
        isolation=Isolation(**config.isolation.model_dump()),
        **config.model_dump(exclude={"version", "checks", "policy", "isolation"}),
    )


def _check(name: str, table: CheckTable) -> Check:
    values: dict[str, Any] = table.model_dump() | {"kind": table.kind and CheckKind(table.kind)}
    return Check(name, **values)


def _explain(fault: str, message: str, key: Sequence[str]) -> str:
    if fault == "extra_forbidden":
        inner = key[1:] if key[0] == "policy" and len(key) > 2 else key
        table = _TABLES.get((inner[0], len(inner)), ConfigFile)
        return _unknown(key[-1], table.model_fields)
    if fault == "missing":
        return "is missing. Add it"
    if key[0] == "checks" and len(key) <= 2:
        return 'must be a table: write [checks.NAME], with command = "..." under it'
    if fault in ("dict_type", "model_type"):
        return f"must be a table: write [{'.'.join(key)}], with its keys under it"
    if fault == "tuple_type":
        return 'must be a list, such as ["a", "b"]'
    if key == ["version"]:
        return "is not 1, the only version that this holdsup reads. Upgrade holdsup"
    return f"is not valid: {message.removeprefix('Value error, ').replace('Input', 'it', 1)}"


def _unknown(key: str, valid: Iterable[str]) -> str:
    return f"is not a known key. The nearest valid key is `{nearest(key, valid)}`"


def _fault(origin: str, text: str, key: Sequence[str], problem: str) -> HoldsupError:
    position = max(0, text.find("[tool.holdsup"))
    for step in key:
        name = rf"""(?m)^[^#\n]*?(?<![\w-])({re.escape(step)})["']?\s*[=.\]]"""
        if found := re.compile(name).search(text, text.rfind("\n", 0, position) + 1):
            position = found.start(1)
    line = text.count("\n", 0, position) + 1
    return HoldsupError(f"{origin}, line {line}: `{'.'.join(key)}` {problem}.")
