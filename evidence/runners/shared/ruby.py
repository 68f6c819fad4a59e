"""What the runners and linters of Ruby have in common."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ...detection.package import Package

ECOSYSTEM = "ruby"
MANIFESTS = "Gemfile"


def bundled(package: Package, command: str) -> str:
    return f"bundle exec {command}" if package.has("Gemfile") else command
