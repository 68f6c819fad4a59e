"""Find secrets in text, so that none is stored."""

import os
import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any, cast

from .secret_shapes import SECRET_SHAPES

MASK = "[redacted]"

_PATTERN_BY_CUE = [
    (cue, shape.pattern) for shape in SECRET_SHAPES if shape.pattern for cue in shape.cues
]
_SECRET_NAME = re.compile(r"(?:^|_)(?:API_?KEY|KEY|TOKEN|SECRET|PASSWORD|PASSWD|PAT)(?:_|$)")
_NAME_OF_SOMETHING_ELSE = re.compile(r"^GIT_CONFIG_|PUBLIC|_(?:FILE|PATH|DIR|NAME|URL|TYPE|ID)$")


_remembered: set[str] = set()


def remember(values: Iterable[str]) -> None:
    """Mask these too, whatever their shape, for as long as this process lives."""
    _remembered.update(filter(None, values))


@cache
def _environment_secrets() -> tuple[str, ...]:
    return tuple(value for name, value in os.environ.items() if _is_secret(name.upper(), value))


def _is_secret(variable: str, value: str) -> bool:
    if not _SECRET_NAME.search(variable) or _NAME_OF_SOMETHING_ELSE.search(variable):
        return False
    if len(value) < 8 or value.startswith(("/", "~")):
        return False
    # Masking a word or a number would garble ordinary text.
    return len(value) >= 20 or not (value.isalpha() or value.isdigit())


def _matches(text: str) -> Iterator[re.Match[str]]:
    for value in (*_environment_secrets(), *_remembered):
        if value in text:
            yield from re.finditer(re.escape(value), text)
    lowered = text.lower()
    for pattern in {pattern for cue, pattern in _PATTERN_BY_CUE if cue in lowered}:
        yield from re.finditer(pattern, text, re.ASCII)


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
