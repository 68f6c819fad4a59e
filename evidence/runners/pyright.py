"""pyright and basedpyright."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ...core.records import CheckKind, Json
from ..logs.diagnostics import report
from ..logs.reader import LineReader, on
from ..logs.run import Run
from .protocol import JsonReport, Output, Runner, Setup
from .shared import python

if TYPE_CHECKING:
    from ..detection.package import Package


class PyrightReader(LineReader):
    runner = "pyright"
    kind = CheckKind.TYPES

    @on(r" ++(\S.*?\.(?:pyi?|ipynb)):(\d+):\d+ - error: (.*?)(?: \((report\w++)\))?$")
    def error(self, path: str, line: str, message: str, rule: str) -> None:
        self.capture(report(self.open(), path, line, rule, message))

    @on(r"(?:/| ++\S+:\d+:\d+ - )")
    def other(self) -> None:
        """Ends the output of the error above."""

    @on(r"(\d+) errors?, \d+ warnings?, \d+ (?:informations?|notes?|infos?)$")
    def summary(self, errors: str) -> None:
        run = self.close()
        run.red = f"{errors} found" if int(errors) and not run.failures else ""


def _read_report(run: Run, data: Json) -> None:
    for found in data["generalDiagnostics"]:
        if found["severity"] == "error":
            line = found["range"]["start"]["line"] + 1 if "range" in found else 1
            message = found["message"].partition("\n")[0]
            report(run, found["file"], line, found.get("rule", ""), message)
    if data["summary"]["errorCount"] and not run.failures:
        run.red = "the report counts errors"


class Pyright(Runner):
    name = "pyright"
    output = Output(
        PyrightReader, report=JsonReport(_read_report, '"generalDiagnostics"', CheckKind.TYPES)
    )
    lint_setup = Setup(
        r"pyrightconfig\.json",
        keys={"pyproject.toml": [("tool", "pyright"), ("tool", "basedpyright")]},
    )
    ecosystem = python.ECOSYSTEM

    def detect(self, package: Package) -> None:
        configured = set(python.tool_tables(package))
        if package.has("pyrightconfig.json"):
            configured.add("pyright")
        for name in ("pyright", "basedpyright"):
            python.add_linter(
                package, CheckKind.TYPES, name, name, is_configured=name in configured
            )


RUNNER = Pyright()
