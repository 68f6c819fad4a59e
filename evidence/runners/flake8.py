"""flake8. Its lines are ruff's without a summary, so ruff's reader reads them."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ...core.records import CheckKind
from .protocol import Runner, Setup
from .shared import python

if TYPE_CHECKING:
    from ..detection.package import Package


class Flake8(Runner):
    name = "flake8"
    lint_setup = Setup(r"\.flake8|tox\.ini", sections={"setup.cfg": ["flake8", "pycodestyle"]})
    ecosystem = python.ECOSYSTEM

    def detect(self, package: Package) -> None:
        is_configured = package.has(".flake8") or "[flake8]" in package.text("setup.cfg", "tox.ini")
        python.add_linter(package, CheckKind.LINT, "flake8", "flake8", is_configured=is_configured)


RUNNER = Flake8()
