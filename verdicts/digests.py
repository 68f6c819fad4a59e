"""The text that finding ids and `policy_digest` are hashes of.

Users' consent is stored under a finding's id, and attestations sign the digest, so this text must
never change for the same input. Every name in it is therefore spelled out here, and none is taken
from a class. A config key that is added later must leave no trace while it has its default.
"""

import hashlib
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple, cast

from ..core.records import CheckKind, FileChange

if TYPE_CHECKING:
    from ..evidence.checks import Check
    from .config.model import Config, OwnRule, Plugin, Policy


class _Encoded(NamedTuple):
    text: str


def finding_id(rule: str, path: str | None, subject: str, about: object) -> str:
    return _hash((rule, path, subject, about))[:8]


def policy_digest(config: "Config", chosen: Sequence["Check"]) -> str:
    """Of a config, and of the checks that it led to."""
    return _hash((_config(config), [_check(check) for check in chosen]))


def _hash(value: object) -> str:
    return hashlib.sha256(_encode(value).encode()).hexdigest()


def _encode(value: object) -> str:
    """As a Python literal in ASCII. A type that is not listed here has no fixed text."""
    if isinstance(value, _Encoded):
        return value.text
    if isinstance(value, FileChange):
        return _file_change(value).text
    if value is None or type(value) in (str, bytes, int, float, bool):
        return ascii(value)
    if type(value) is dict:
        pairs = cast("Mapping[object, object]", value).items()
        return "{" + ", ".join(f"{_encode(key)}: {_encode(item)}" for key, item in pairs) + "}"
    if type(value) not in (list, tuple):
        raise TypeError(f"a digest cannot hold a {type(value).__name__}")
    items = [_encode(item) for item in cast("Sequence[object]", value)]
    if isinstance(value, list):
        return f"[{', '.join(items)}]"
    return f"({items[0]},)" if len(items) == 1 else f"({', '.join(items)})"


def _record(title: str, **fields: object) -> _Encoded:
    inside = ", ".join(f"{name}={_encode(value)}" for name, value in fields.items())
    return _Encoded(f"{title}({inside})")


def _file_change(change: FileChange) -> _Encoded:
    return _record(
        "FileChange",
        path=change.path,
        status=change.status,
        added=change.added,
        removed=change.removed,
        old_path=change.old_path,
    )


def _kind(kind: CheckKind) -> _Encoded:
    return _Encoded(f"<CheckKind.{kind.value.upper()}: '{kind.value}'>")


def _check(check: "Check") -> _Encoded:
    return _record(
        "Check",
        name=check.name,
        command=check.command,
        kind=_kind(check.kind) if check.kind else None,
        cwd=check.cwd,
        timeout=check.timeout,
        when=check.when,
        in_place=check.in_place,
        **({"paths": check.paths} if check.paths else {}),
    )


def _config(config: "Config") -> _Encoded:
    isolation = _record(
        "Isolation",
        isolated=config.isolation.isolated,
        image=config.isolation.image,
        memory_mb=config.isolation.memory_mb,
        processes=config.isolation.processes,
        follow_agent=config.isolation.follow_agent,
    )
    return _record(
        "Policy",
        checks=tuple(map(_check, config.named_checks)),
        timeout=config.timeout,
        allow_preexisting=config.allow_preexisting,
        feedback_rounds=config.feedback_rounds,
        fail_first=config.fail_first,
        coverage=config.coverage,
        coverage_files=config.coverage_files,
        test_paths=config.test_paths,
        rules=config.rules,
        isolation=isolation,
        limits=_policy(config.policy),
        **_exams(config),
        **({"clean": True} if config.clean else {}),
    )


def _exams(config: "Config") -> dict[str, object]:
    named = {"hidden": config.hidden, "request": config.request, "examiner": config.examiner}
    keys: dict[str, object] = {key: value for key, value in named.items() if value}
    if config.examiner_timeout != 300:
        keys["examiner_timeout"] = config.examiner_timeout
    if config.examiner_tokens != 500_000:
        keys["examiner_tokens"] = config.examiner_tokens
    return keys


def _policy(policy: "Policy") -> _Encoded:
    return _record(
        "Limits",
        allow=policy.allow,
        deny=policy.deny,
        max_diff_lines=policy.max_diff_lines,
        personal_data=policy.personal_data,
        test_values=policy.test_values,
        test_value_paths=policy.test_value_paths,
        dangerous=policy.dangerous,
        rules=tuple(_own_rule(name, rule) for name, rule in policy.rules.items()),
        plugins=tuple(_plugin(name, plugin) for name, plugin in policy.plugins.items()),
    )


def _own_rule(name: str, rule: "OwnRule") -> _Encoded:
    when = _record(
        "Condition",
        paths=rule.when.paths,
        diff_lines_over=rule.when.diff_lines_over,
        findings=rule.when.findings,
        results=rule.when.results,
        blast_radius=rule.when.blast_radius,
        message_matches=rule.when.message_matches,
        message_lacks=rule.when.message_lacks,
    )
    return _record("OwnRule", name=name, when=when, then=rule.then, say=rule.say)


def _plugin(name: str, plugin: "Plugin") -> _Encoded:
    return _record(
        "Plugin",
        name=name,
        command=plugin.command,
        function=plugin.function,
        paths=plugin.paths,
        files=plugin.files,
        timeout=plugin.timeout,
    )
