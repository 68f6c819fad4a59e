"""cargo test and libtest. Each test binary is one run."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from ....core.records import CheckKind
from ....core.redact import redact
from ....core.tables import as_strings, as_table
from ...logs.limits import Budget
from ...logs.reader import LineReader, on
from ...logs.run import FAILED, PASSED, SKIPPED
from ..protocol import Key, Output, Runner, Setup

if TYPE_CHECKING:
    from ....core.commands import Step
    from ...change import Change
    from ...detection.package import Package
    from ...exams.running import Examining
    from ...languages.rust.workspace import RustPackaging


_OUTCOMES = {"ok": PASSED, "FAILED": FAILED, "failed": FAILED, "ignored": SKIPPED}
_NOT_STARTED = (
    r"error: (?:no such command|no matching package named|failed to download (?:`|from)).*",
    r"error: failed to get `.*` as a dependency of .*",
    r"error: (?:rustc \S+ is not supported by|package `.*` cannot be built because it req).*",
    r"error: (?:could not download file from|rustup could not choose a version).*",
)


class CargoReader(LineReader):
    runner = "cargo"

    def __init__(self, budget: Budget) -> None:
        super().__init__(budget)
        self.binary = ""

    def reset(self) -> None:
        self.planned: int | None = None
        self.reporting = False

    def _id(self, name: str) -> str:
        name = re.sub(r" ?\(line \d+\)| - (?:should panic|compile(?: fail)?)$", "", name)
        return f"{self.binary}::{name}" if self.binary else name

    @on(
        r" +Running (?:(?:unittests )?\S+ \()?\S*?deps[/\\]"
        r"([\w.-]+?)(-[0-9a-f]{16})(?:\.exe)?(?:\)?$|`| )"
    )
    @on(r" +Doc-tests (\S+)()$")
    def next_binary(self, name: str, digest: str) -> None:
        if self.current and self.planned is None:
            self.close()  # a binary with a harness of its own; cargo would have said if it failed
        self.begin()
        self.open().unit(name + digest)
        self.binary = name

    @on(r"Success$")
    def criterion_ended(self) -> None:
        if self.current and self.planned is None:
            self.close()

    @on(r"running (\d+) tests?$")
    @on(r'\{ "type": "suite", "event": "started", "test_count": (\d+)')
    def running(self, tests: str) -> None:
        if self.current and self.planned is not None:
            self.keep_capturing()
            return
        self.open()
        self.planned = int(tests)

    @on(r"test (.+?) \.\.\. (ok|ignored)\b", chatty=True)
    @on(r"test (.+?) \.\.\. (FAILED)")
    @on(r"(\S+) --- (FAILED)$", needs=("--- FAILED",))
    @on(r'\{ "type": "test", "name": "([^"\n]+)", "event": "(ok|failed|ignored)"')
    def test(self, name: str, word: str) -> None:
        if self.current and self.reporting:
            self.keep_capturing()
            return
        self.open().case(self._id(name), _OUTCOMES[word])

    @on(r"(failures|successes):$")
    def report(self, section: str) -> None:
        if self.current and self.planned is not None:
            self.reporting = True
            if section == "failures":
                self.run.red = "a test failed"

    @on(r"---- (.+) stdout ----$")
    def output(self, name: str) -> None:
        if self.current and self.current.red:
            self.capture(self._id(name))

    @on(r"test result: (ok|FAILED)\. (\d+) passed; (\d+) failed; (\d+) ignored; (\d+) measured")
    @on(
        r'\{ "type": "suite", "event": "(ok|failed)", "passed": (\d+), "failed": (\d+), '
        r'"ignored": (\d+), "measured": (\d+)'
    )
    def result(self, word: str, *numbers: str) -> None:
        passed, failed, ignored, measured = map(int, numbers)
        run = self.run
        adds_up = self.planned in (None, passed + failed + ignored + measured)
        early = bool(run.cases and self.above()) and len(run.cases) < (self.planned or 0)
        if early or not adds_up or (word == "ok" and run.broken):
            self.keep_capturing()  # a test printed it
            return
        run.count(passed, failed, ignored)
        if word != "ok":
            run.red = "a test failed"
        self.close()

    @on(r"error: could not compile `([^`\n]+)`")
    def not_compiled(self, crate: str) -> None:
        if self.current and self.planned is not None:
            self.keep_capturing()
            return
        above = self.before()
        first = re.search(r"\nerror(?:\[E\d+\])?: (?!could not)", above)
        run = self.close()
        run.fail(crate, above[first.start() :] if first else self.line())
        run.red = f"{crate} did not compile"

    @on(r"error: (?:doc)?test failed")
    def failed(self) -> None:
        if self.current or not (self.last and self.last.broken):
            run = self.close()
            if not run.failures:
                run.fail(self.binary or "cargo test", redact(self.before(), -1000))
            run.red = "a test binary failed outside a test, or was killed"


def workspace_flag(package: Package) -> str:
    return " --workspace" if "workspace" in package.table("Cargo.toml") else ""


def _crates(package: Package) -> RustPackaging:
    from ...languages.packaging import view_of
    from ...languages.rust.workspace import RustPackaging

    return view_of(RustPackaging, package.source)


class _CargoSetup(Setup):
    def changed_keys(self, change: Change, path: str) -> list[Key]:
        """`[[test]]` goes back only where it switches a test off; it may also name a new file."""
        keys = list(super().changed_keys(change, path))
        if keys:
            targets = str(change.new.table(path).get("test", ""))
            if "False" in targets or "required-features" in targets:
                keys.append(("test",))
        return keys


class Cargo(Runner):
    name = "cargo"
    output = Output(
        CargoReader,
        ids_have_places=True,
        wrong_value="assertion.* failed",
        not_started="|".join(_NOT_STARTED),
    )
    test_setup = _CargoSetup(
        keys={
            "Cargo.toml": [
                ("lib", "test"),
                ("lib", "doctest"),
                ("lib", "harness"),
                ("package", "autotests"),
            ]
        }
    )
    ecosystem = "cargo"
    manifests = r"Cargo\.toml"

    def detect(self, package: Package) -> None:
        if not package.has("Cargo.toml") or _crates(package).is_stray(package.folder):
            return
        scope = workspace_flag(package)
        # A fuzzer is a crate beside the project's own, with no tests and a toolchain of its own.
        if not as_table(package.table("Cargo.toml"), "package", "metadata").get("cargo-fuzz"):
            package.add(CheckKind.TESTS, "cargo test", f"cargo test{scope} --no-fail-fast")
        package.add(CheckKind.TYPES, "cargo check", f"cargo check{scope}")
        package.add(CheckKind.BUILD, "cargo build", f"cargo build{scope}")

    def runs_package(self, step: Step, folder: str, package: Package) -> bool:
        if not (step.tool and step.tool.name in (self.name, "nextest")) or step.operands:
            return False
        if step.flags & {"--lib", "--doc", "--bins", "--bin", "--test", "--manifest-path"}:
            return False
        from ...globs import is_listed
        from ...languages.packaging import below

        crates = _crates(package)
        if not crates.lists(folder, package.folder):
            return False
        name = str(crates.table(package.folder, "package").get("name"))
        if step.flags & {"--workspace", "--all"}:
            return not is_listed(name, step.values_of("--exclude"))
        if chosen := step.values_of("-p", "--package"):
            return is_listed(name, chosen)
        defaults = crates.table(folder, "workspace").get("default-members")
        if defaults is None:
            return not crates.table(folder, "package")
        return is_listed(below(folder, package.folder), as_strings(defaults))

    def examining(self) -> Examining:
        from .exam import EXAMINING

        return EXAMINING


RUNNER = Cargo()
