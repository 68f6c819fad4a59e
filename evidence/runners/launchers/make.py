"""make's targets."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ....core.records import CheckKind
from ...checks.scripts import MAKEFILES, make_rules
from ..protocol import Output, Runner

if TYPE_CHECKING:
    from ...detection.package import Package


_TARGETS = {
    CheckKind.TESTS: ("test", "tests", "check"),
    CheckKind.LINT: ("lint",),
    CheckKind.TYPES: ("typecheck", "type-check", "mypy"),
    CheckKind.BUILD: ("build",),
}


class Make(Runner):
    name = "make"
    output = Output(not_started=r"make.*: \*\*\* No (?:rule to make target|targets specified).*")
    ecosystem = "make"
    manifests = "Makefile"

    def detect(self, package: Package) -> None:
        """Only the kinds of check that no other tool gives the package."""
        rules = make_rules(package.text(*MAKEFILES))
        given = {check.kind for check in package.all_checks if check.when != "requested"}
        for kind, names in _TARGETS.items():
            targets = [name for name in names if name in rules]
            if targets and kind not in given:
                package.add(kind, f"make {targets[0]}", f"make {targets[0]}")


RUNNER = Make()
