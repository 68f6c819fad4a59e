"""The TypeScript compiler, plain and with --pretty."""

from ....core.records import CheckKind
from ..reader import LineReader, on
from .diagnostics import report


class Tsc(LineReader):
    runner = "tsc"
    kind = CheckKind.TYPES

    @on(r"(\S[^(\n]*+(?:\(\D[^(\n]*+)*)\((\d+),\d+\): error (TS\d+): (.*)")
    @on(r"(\S[^:\n]*+):(\d+):\d+ - error (TS\d+): (.*)")
    @on(r"()()error (TS\d+): (.*)")
    def error(self, path: str, line: str, code: str, message: str) -> None:
        self.capture(report(self.open(), path or "tsconfig.json", line or 1, code, message))

    @on(r"(?:.{5,15} )?Found (\d+) errors?(\. Watching| in |\.$)")
    def summary(self, errors: str, after: str) -> None:
        if self.current or "Watching" in after:
            run = self.close()
            run.red = f"{errors} found" if int(errors) and not run.failures else ""


READER = Tsc
