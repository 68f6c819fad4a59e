"""RuboCop. It is judged by its exit code."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ...core.records import CheckKind
from .protocol import Runner
from .shared import ruby

if TYPE_CHECKING:
    from ..detection.package import Package


class RuboCop(Runner):
    name = "rubocop"
    ecosystem = ruby.ECOSYSTEM

    def detect(self, package: Package) -> None:
        if package.has(".rubocop.yml"):
            package.add(CheckKind.LINT, "rubocop", ruby.bundled(package, "rubocop"))


RUNNER = RuboCop()
