"""The scripts in composer.json."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ....core.records import CheckKind
from ....core.tables import as_table
from ..protocol import Runner

if TYPE_CHECKING:
    from ...detection.package import Package


class Composer(Runner):
    name = "composer"
    ecosystem = "php"
    manifests = r"composer\.json"

    def detect(self, package: Package) -> None:
        if "test" in as_table(package.table("composer.json"), "scripts"):
            package.add(CheckKind.TESTS, "composer test", "composer test")


RUNNER = Composer()
