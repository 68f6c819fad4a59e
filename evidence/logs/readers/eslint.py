"""ESLint's default format. Warnings alone are no failure."""

from ....core.records import CheckKind
from ..reader import LineReader, on
from .diagnostics import report


class ESLint(LineReader):
    runner = "eslint"
    kind = CheckKind.LINT
    path = ""

    @on(r"((?:[A-Z]:\\|\.?/).*\.\w{1,7})$")
    def file(self, path: str) -> None:
        self.path = path

    @on(r" ++(\d+):\d+ ++error ++(.+?)(?:  ++([\w@/-]++))?$")
    def error(self, line: str, message: str, rule: str) -> None:
        report(self.open(), self.path, line, rule, message)

    @on(r"[✖×] \d+ problems? \((\d+) errors?, (\d+) warnings?\)")
    def summary(self, errors: str, warnings: str) -> None:
        run = self.close()
        run.red = f"{errors} found" if int(errors) and not run.failures else ""
        if int(warnings):
            run.notes.append(f"eslint gave {warnings} warning{'s' * (warnings != '1')}")

    @on(r"ESLint found too many warnings")
    def too_many(self) -> None:
        (self.last or self.close()).red = "more warnings than --max-warnings allows"

    @on(r"Oops! Something went wrong! :\(")
    def crashed(self) -> None:
        self.close().missing = "eslint did not start"


READER = ESLint
