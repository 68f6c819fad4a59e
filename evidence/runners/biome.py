"""Biome. It is judged by its exit code."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ...core.records import CheckKind
from .protocol import Runner, Setup
from .shared.node import ECOSYSTEM

if TYPE_CHECKING:
    from ..detection.package import Package


class Biome(Runner):
    name = "biome"
    lint_setup = Setup(r"biome\.jsonc?")
    ecosystem = ECOSYSTEM

    def detect(self, package: Package) -> None:
        if package.has("biome.json", "biome.jsonc") and not package.has_check(CheckKind.LINT):
            # Its formatter is asked apart, and only about the changed files.
            package.add(CheckKind.LINT, "biome", "biome lint .", "requested")


RUNNER = Biome()
