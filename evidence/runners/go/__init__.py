"""The go command: its tests, vet and build."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ....core.records import CheckKind
from ..protocol import Output, Runner
from .events import GoEventReader
from .reader import GoReader

if TYPE_CHECKING:
    from ...detection.package import Package


class Go(Runner):
    name = "go"
    output = Output(GoReader, GoEventReader, id_separator="::", wrong_value=r"_test\.go:\d+: ")
    ecosystem = "go"
    manifests = r"go\.mod"

    def detect(self, package: Package) -> None:
        if not package.has("go.mod"):
            return
        if package.has_match(r".*_test\.go"):
            package.add(CheckKind.TESTS, "go test", "go test ./...")
        package.add(CheckKind.LINT, "go vet", "go vet ./...")
        package.add(CheckKind.BUILD, "go build", "go build ./...")


RUNNER = Go()
