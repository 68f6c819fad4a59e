"""Clippy. It is judged by its exit code."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ...core.records import CheckKind
from .cargo import workspace_flag
from .protocol import Runner, Setup

if TYPE_CHECKING:
    from ..detection.package import Package


class Clippy(Runner):
    name = "clippy"
    lint_setup = Setup(
        r"\.?clippy\.toml", keys={"Cargo.toml": [("lints",), ("workspace", "lints")]}
    )
    ecosystem = "cargo"

    def detect(self, package: Package) -> None:
        if package.has("Cargo.toml"):
            package.add(CheckKind.LINT, "clippy", f"cargo clippy{workspace_flag(package)}")


RUNNER = Clippy()
