"""Find secrets in text, so that none is stored."""

import os
import re
from functools import cache
from typing import Any, cast

MASK = "[redacted]"

# Where a pattern has a group, only the group is secret.
_SHAPES = (
    r"\bsk-[A-Za-z0-9_-]{20,}",
    r"\b[sr]k_(?:live|test)_[A-Za-z0-9]{16,}",
    r"\b(?:gh[pousr]_|github_pat_|glpat-|npm_|hf_|pypi-Ag)[A-Za-z0-9_-]{20,}",
    r"\b(?:AKIA|ASIA)[A-Z0-9]{16}\b",
    r"\bAIza[A-Za-z0-9_-]{30,}",
    r"\bxox[abeprs]-[A-Za-z0-9-]{10,}",
    r"\beyJ[A-Za-z0-9_-]{8,}\.eyJ[A-Za-z0-9_-]{8,}\.[A-Za-z0-9_-]*",
    r"-----BEGIN [A-Z ]*PRIVATE KEY-----[\s\S]{0,8000}?(?:-----END [A-Z ]*PRIVATE KEY-----|\Z)",
    r"://[^\s/:@]{1,100}:([^\s/@]{3,200})@",
    r"(?i:\b(?:bearer|authorization: basic)) ([A-Za-z0-9._~+/=-]{16,})",
    r"(?i:api[_-]?key|access[_-]key|secret(?:_key)?|token|passw(?:or)?d)[\"']?[ ]?[:=][ ]?[\"']?"
    r"((?=[A-Za-z_/+-]{0,100}[0-9])[A-Za-z0-9_/+=-]{8,})(?![\w(.\[])",
)
_SECRET_NAME = re.compile(r"(?:^|_)(?:API_?KEY|KEY|TOKEN|SECRET|PASSWORD|PASSWD)(?:_|$)")


@cache
def _pattern() -> re.Pattern[str]:
    values = (
        value
        for name, value in os.environ.items()
        if _SECRET_NAME.search(name.upper())
        and len(value) >= 8
        and not (value.isalpha() or value.isdigit() or value.startswith(("/", "~")))
    )
    return re.compile("|".join([*map(re.escape, sorted(values, key=len, reverse=True)), *_SHAPES]))


def secret_spans(text: str) -> list[tuple[int, int]]:
    """Where the secrets are: known token shapes, and the secret values of our environment."""
    return [match.span(match.lastindex or 0) for match in _pattern().finditer(text)]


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
