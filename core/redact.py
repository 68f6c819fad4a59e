"""Find secrets in text, so that none is stored."""

import os
import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any, cast

MASK = "[redacted]"

# Keys are random, so a digit or a change of case tells one from `hf_hub_download_with_retries`.
_RANDOM = r"(?=[\w-]{0,80}?(?:[0-9][A-Za-z]|[A-Za-z][0-9]{2}|[a-z][A-Z]|[0-9]{6}|[A-Za-z]{24}))"
_NAME = (
    r"(?i:(?:api|access|private|secret|auth)[_-]?key|secret|token|passw(?:or)?d)"
    r"(?:\\?[\"'])?"
)
_VALUE = r"[\w/+.~!@#%^&*-]"

# Each shape is tried only where one of its lower-case hints occurs, which keeps bulk text quick.
# Where a pattern has a group, only the group is secret.
_SHAPES = (
    (("sk-",), rf"(?<![A-Za-z0-9])sk-{_RANDOM}[\w-]{{20,}}"),
    (("k_live_", "k_test_"), r"\b[sr]k_(?:live|test)_[A-Za-z0-9]{16,}"),
    (
        ("ghp_", "gho_", "ghu_", "ghs_", "ghr_", "npm_", "hf_", "gsk_", "xai-"),
        r"\b(?:gh[pousr]_|npm_|hf_|gsk_|xai-)[A-Za-z0-9]{20,}",
    ),
    (
        ("github_pat_", "glpat-", "pypi-ag"),
        rf"\b(?:github_pat_|glpat-|pypi-Ag){_RANDOM}[\w-]{{20,}}",
    ),
    (("akia", "asia"), r"\b(?:AKIA|ASIA)[A-Z0-9]{16}\b"),
    (("aiza",), r"\bAIza[\w-]{30,}"),
    (("xox",), r"\bxox[abeprs]-[A-Za-z0-9-]{10,}"),
    (("sg.",), r"\bSG\.[\w-]{22}\.[\w-]{43}"),
    (("accountkey=",), r"AccountKey=([A-Za-z0-9+/=]{88})"),
    (("sq0csp-",), r"sq0csp-[\w-]{43}"),
    (("-us",), r"\b[0-9a-f]{32}-us[0-9]{1,2}\b"),
    ((":aa",), r"(?<![0-9])[0-9]{8,10}:AA[\w-]{33}"),
    (("hooks.slack.com",), r"hooks\.slack\.com/services/([\w/]{20,})"),
    ((".eyj",), r"(?<![\w-])eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]*"),
    (
        ("private key",),
        # The body must look like one: code that merely names the header is left alone.
        r"-----BEGIN [A-Z ]*PRIVATE KEY(?: BLOCK)?-----(?=[\s\S]{0,200}?[A-Za-z0-9+/]{16})"
        r"(?:[\s\S]{0,8000}?-----END [A-Z ]*PRIVATE KEY(?: BLOCK)?-----"
        r"|(?:(?:\s|\\[rn])[\s+>-]{0,40}[A-Za-z0-9+/=]{16,})+)",
    ),
    (("://",), r"://[^\s/:@]{0,100}:(?![$<{%]|pass(?:word|wd)?@)([^\s/@]{3,200})@"),
    (("bearer ", ": basic "), rf"(?i:\bbearer|authorization: basic) {_RANDOM}([\w.~+/=-]{{16,}})"),
    (
        ("key", "secret", "token", "passw"),
        rf"{_NAME} ?[:=] ?\\?[\"']((?={_VALUE}{{0,100}}?[0-9]){_VALUE}{{8,}}=*)",
    ),
    (
        ("key", "secret", "token", "passw"),
        # Without quotes it may be code, as in `token=next_token2`, or a test's id.
        rf"{_NAME}(?:=|: | = )(?![A-Za-z]+_[A-Za-z_]+\d?\b|[A-Za-z]+\d\b|\d+\b|\.?/)"
        r"((?=[\w/+-]{0,100}?[0-9])[\w/+-]{8,}+=*+)(?![(\[\]]|\.\w| = )",
    ),
)
_SECRET_NAME = re.compile(r"(?:^|_)(?:API_?KEY|KEY|TOKEN|SECRET|PASSWORD|PASSWD|PAT)(?:_|$)")
_NAME_OF_SOMETHING_ELSE = re.compile(r"^GIT_CONFIG_|PUBLIC|_(?:FILE|PATH|DIR|NAME|URL|TYPE|ID)$")


_remembered: set[str] = set()


def remember(values: Iterable[str]) -> None:
    """Mask these too, whatever their shape, for as long as this process lives."""
    _remembered.update(filter(None, values))


@cache
def _environment_secrets() -> tuple[str, ...]:
    return tuple(
        value
        for name, value in os.environ.items()
        if _SECRET_NAME.search(name.upper())
        and not _NAME_OF_SOMETHING_ELSE.search(name.upper())
        and len(value) >= 8
        and not (len(value) < 20 and (value.isalpha() or value.isdigit()))
        and not value.startswith(("/", "~"))
    )


def _matches(text: str) -> Iterator[re.Match[str]]:
    for value in (*_environment_secrets(), *_remembered):
        if value in text:
            yield from re.finditer(re.escape(value), text)
    lowered = text.lower()
    for hints, shape in _SHAPES:
        if any(hint in lowered for hint in hints):
            yield from re.finditer(shape, text, re.ASCII)


def secret_spans(text: str) -> list[tuple[int, int]]:
    """Where the secrets are: known shapes, remembered values, and those of our environment."""
    spans: list[tuple[int, int]] = []
    for start, end in sorted(match.span(match.lastindex or 0) for match in _matches(text)):
        if spans and start <= spans[-1][1]:
            start, earlier_end = spans.pop()
            end = max(end, earlier_end)
        spans.append((start, end))
    return spans


def redact(text: str) -> str:
    pieces: list[str] = []
    position = 0
    for start, end in secret_spans(text):
        pieces += [text[position:start], MASK]
        position = end
    return "".join([*pieces, text[position:]])


def redact_json(value: Any) -> Any:
    """Redact every string in plain lists and dicts."""
    if isinstance(value, str):
        return redact(value)
    if isinstance(value, dict):
        return {key: redact_json(item) for key, item in cast("dict[str, Any]", value).items()}
    if isinstance(value, list):
        return [redact_json(item) for item in cast("list[Any]", value)]
    return value
