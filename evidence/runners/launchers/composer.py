"""The scripts in composer.json."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ....core.records import CheckKind
from ....core.tables import as_table
from ...source import Source, inside
from ..protocol import Runner

if TYPE_CHECKING:
    from ....core.commands import Step
    from ...checks.expansion import Expansion
    from ...detection.package import Package


class Composer(Runner):
    name = "composer"
    ecosystem = "php"
    manifests = r"composer\.json"

    def detect(self, package: Package) -> None:
        if "test" in as_table(package.table("composer.json"), "scripts"):
            package.add(CheckKind.TESTS, "composer test", "composer test")

    def follow(self, step: Step, source: Source, expansion: Expansion) -> list[str]:
        if step.program != "composer":
            return []
        scripts = as_table(source.table(inside(expansion.cwd, "composer.json")), "scripts")
        return [str(scripts[name]) for name in step.scripts if name in scripts]


RUNNER = Composer()
