"""The tools and files that a claim mentions."""

import re
from collections.abc import Iterable

from ..core.records import Claim

_TOOL = re.compile(
    r"ruff|flake8|pylint|eslint|biome|oxlint|prettier|black|isort|clippy|rubocop|golangci|vet"
    r"|gofmt|rustfmt|mypy|(?:based)?pyright|tsc"
)


def tools_in(text: str) -> set[str]:
    return set(_TOOL.findall(text.lower()))


def tools_named(claim: Claim) -> set[str]:
    return tools_in(" ".join(claim.names))


def matching_paths(name: str, paths: Iterable[str]) -> list[str]:
    """Messages shorten paths from the left, lengthen them to absolute ones, and name folders."""
    name = "/" + name.removeprefix("./").strip("/")
    return [p for p in paths if f"{name}/" in f"/{p}/" or name.endswith(f"/{p}")]
