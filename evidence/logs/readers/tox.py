"""tox and nox, which run other tools in one environment after another."""

from ....core.records import CheckKind
from ..reader import LineReader, on
from ..run import Role


class Tox(LineReader):
    runner = "tox"
    kind = CheckKind.OTHER
    role = Role.WRAPPER

    @on(r"([\w.-]++)(?:: commands(?:_pre|_post)?\[\d+\]>| run-test: commands\[)")
    def command(self, environment: str) -> None:
        self.open()
        self.aside(Role.SCENE).place = environment

    @on(r"([\w.-]++): (?:OK ✔|SKIP ⚠) in ")
    def environment_ended(self, environment: str) -> None:
        self.open()
        self.aside(Role.SCENE).place = f"after-{environment}"

    @on(r" *+([\w.-]++): FAIL (?:code|✖)")
    @on(r"ERROR: +([\w.-]++): (?:commands failed|InterpreterNotFound)")
    def failed(self, environment: str) -> None:
        self.environment_ended(environment)
        self.run.red = f"the environment {environment} failed"

    @on(r"  (congratulations :\)|evaluation failed :\()")
    def verdict(self, words: str) -> None:
        self.open()
        run = self.close()
        if "failed" in words:
            run.red = run.red or "an environment failed"

    @on(r"nox > Running session (.+)")
    def session(self, name: str) -> None:
        self.open().runner = "nox"
        self.aside(Role.SCENE).place = name

    @on(r"nox > Session (.+?) (was successful|skipped|failed|aborted|interrupted|raised)")
    def session_ended(self, name: str, how: str) -> None:
        run = self.close()
        run.runner = "nox"
        if how not in ("was successful", "skipped"):
            run.red = f"the session {name} {how}"


READER = Tox
