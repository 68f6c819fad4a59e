"""mypy, as text and as JSON lines."""

from ....core.records import CheckKind
from ..reader import LineReader, on
from .diagnostics import report


class Mypy(LineReader):
    runner = "mypy"
    kind = CheckKind.TYPES

    @on(r"([^\s:]+\.pyi?)(?::(\d+))?(?>:\d+)*+: error: ?(.*?)(?:  \[([\w-]++)\])?$")
    def error(self, path: str, line: str, message: str, code: str) -> None:
        self.capture(report(self.open(), path, line or 1, code, message))

    @on(
        r'\{"file": "([^"\n]++)", "line": -?(\d+),.* "message": "(.*)", "hint".* '
        r'"code": "?([\w-]++)"?, "severity": "error"'
    )
    def json_error(self, path: str, line: str, message: str, code: str) -> None:
        report(self.open(), path, line, code, message.replace('\\"', '"'))

    @on(r"Found (\d+) errors? in \d+ files? \(")
    def found(self, errors: str) -> None:
        run = self.close()
        run.red = "" if run.failures else f"{errors} found"

    @on(r"Success: no issues found in \d+ source files?$")
    def clean(self) -> None:
        self.current = None
        self.close()


READER = Mypy
