"""pyright and basedpyright."""

from ....core.records import CheckKind
from ..reader import LineReader, on
from .diagnostics import report


class Pyright(LineReader):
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


READER = Pyright
