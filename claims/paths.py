"""Which files a message means by a path."""

from collections.abc import Iterable


def matching_paths(name: str, paths: Iterable[str]) -> list[str]:
    """Messages shorten paths from the left, lengthen them to absolute ones, and name folders."""
    name = "/" + name.removeprefix("./").strip("/")
    return [path for path in paths if f"{name}/" in f"/{path}/" or name.endswith(f"/{path}")]
