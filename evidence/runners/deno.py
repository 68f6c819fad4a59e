"""deno test: its pretty and dot reporters. Its TAP and JUnit XML are read as those formats."""

from __future__ import annotations

import posixpath
import re
import shlex
from collections.abc import Sequence
from typing import TYPE_CHECKING

from ...core.case_ids import CaseId
from ...core.records import CheckKind, Json
from ...core.tables import as_table
from ..logs.reader import LineReader, counts_in, on
from ..logs.run import PASSED, SKIPPED, Role, Run
from .protocol import Key, Output, Runner, Selection, Setup
from .shared.node import SCRIPT_ENDINGS

if TYPE_CHECKING:
    from ...core.commands import Step
    from ..checks.expansion import Expansion
    from ..detection.package import Package
    from ..logs.limits import Budget
    from ..source import Source

_STEP = " ... "
_TIME = r" \([\d.]++[µmn]?s\)| \(\d+m\d+s\)"
_FILE = r"(\S+\.(?:[cm]?[jt]sx?|md))"
_EXAMPLE = r"[$#]\d+-\d+\.\w+$"  # ends the name that `--doc` gives to a block of code

_CONFIG_FILES = ("deno.json", "deno.jsonc")
_TEST_FILE = r"(?:.*[/_.])?test\.[cm]?[jt]sx?|(?:.*/)?__tests__/.*\.[cm]?[jt]sx?"


def _path(printed: str) -> str:
    return re.sub(_EXAMPLE, "", printed).removeprefix("./").removeprefix("file://")


def _id(file: str, titles: list[str]) -> str:
    if re.search(_EXAMPLE, titles[0]):  # it holds an absolute path and line numbers
        titles = ["example"]
    return CaseId.of_titles(_path(file), *titles).text


def _with_steps(summary: str, word: str) -> int:
    """Each `it` of a `describe` is a step, and a message may well count those as tests."""
    found = re.search(rf"(\d{{1,12}}) {word}(?: \((\d{{1,12}}) steps?\))?", summary)
    return sum(map(int, found.groups("0"))) if found else 0


class DenoReader(LineReader):
    runner = "deno"

    def __init__(self, budget: Budget) -> None:
        super().__init__(budget)
        self.test_is_printing = False

    def reset(self) -> None:
        self.file = ""
        self.parents: dict[int, str] = {}  # the test and steps that are running, by indentation
        self.unexplained: dict[str, list[str]] = {}  # the ids of failures, by their printed name
        self.section = ""
        self.latest = CaseId("")
        self.only_groups_passed = True  # a group is "ok" even if its every step was ignored

    @on(r"------- (?:\w++-test )?output -------$")
    def output_started(self) -> None:
        self.test_is_printing = True

    @on(r".*----- (?:\w++-test )?output end -----$", needs=("output end",))
    def output_ended(self) -> None:
        self.test_is_printing = False

    @on(r"running \d+ tests? from (.+)")
    def next_file(self, path: str) -> None:
        if self.test_is_printing:
            return
        if self.section:  # the run above was ended before its summary
            self.begin()
        self.open().unit(_path(path))
        self.file = path
        self.parents = {}

    @on(rf"{_FILE} => (.+) \.\.\. (ok|ignored)(?:{_TIME})$", chatty=True, needs=(" => ",))
    @on(rf"{_FILE} => (.+) \.\.\. (FAILED)(?:{_TIME})$", needs=(" => ",))
    def parallel_test(self, file: str, name: str, word: str) -> None:
        if self.test_is_printing or self.section:
            self.keep_capturing()
            return
        self.open().unit(_path(file))
        self._record(file, name.split(_STEP), word)

    @on(rf"( *+)(.+) \.\.\. (ok|ignored)(?:{_TIME})$", chatty=True, needs=(_STEP,))
    @on(rf"( *+)(.+) \.\.\. (FAILED)(?:{_TIME})$", needs=(" FAILED ",))
    def test(self, indent: str, name: str, word: str) -> None:
        if not self._is_listing():
            self.keep_capturing()
            return
        self._leave(len(indent))
        self._record(self.file, [*self.parents.values(), name], word)

    @on(r"( *+)(.+) \.\.\.$", needs=(" ...",))
    def test_started(self, indent: str, name: str) -> None:
        if not self._is_listing():
            self.keep_capturing()
            return
        self._leave(len(indent))
        self.parents[len(indent)] = name

    def _is_listing(self) -> bool:
        return bool(self.current and self.file and not self.section and not self.test_is_printing)

    def _leave(self, depth: int) -> None:
        self.parents = {at: title for at, title in self.parents.items() if at < depth}

    def _record(self, file: str, titles: list[str], word: str) -> None:
        """A test that fails only through a step has another ending, and is not recorded."""
        id = _id(file, titles)
        run = self.run
        if word == "ok" and not self.latest.is_inside(id):
            self.only_groups_passed = False
        self.latest = CaseId(id)
        if word != "FAILED":
            run.case(id, PASSED if word == "ok" else SKIPPED)
            return
        run.fail(id)
        if id in run.failures:
            self.unexplained.setdefault(_STEP.join(titles), []).append(id)

    @on(r" (ERRORS|FAILURES)$")
    def next_section(self, name: str) -> None:
        if not self.test_is_printing:
            _ = self.run
            self.section = name

    @on(r"(.+) => (\S+):\d+:\d+$", needs=(" => ",))
    def error(self, name: str, file: str) -> None:
        if not self.current or self.section != "ERRORS":
            return
        # For `describe` and `it`, the place is in the library that defines them.
        listed = self.unexplained.get(name, [])
        id = _id(file, name.split(_STEP))
        if listed and id not in listed:
            id = listed[0]
        if listed:
            listed.remove(id)
        self.capture(id)

    @on(r"(.+) \(uncaught error\)$", needs=("(uncaught",))
    def uncaught_error(self, file: str) -> None:
        if self.current and self.section == "ERRORS":
            self.capture(_path(file))

    @on(r"Uncaught error from (.+) FAILED$")
    def file_failed(self, file: str) -> None:
        if not self.test_is_printing:
            self.open().fail(_path(file))

    @on(r"(ok|FAILED) \| (\d+ passed.* \| \d+ failed.*)")
    def summary(self, word: str, text: str) -> None:
        if self.test_is_printing:
            return
        if self.before().rstrip().endswith(("\n.", "\n,")):  # the dot reporter names no test
            self.open()
        run = self.close()
        passed = _with_steps(text, "passed")
        skipped = _with_steps(text, "ignored")
        if word == "ok" and run.cases and self.only_groups_passed:
            passed, skipped = 0, passed + skipped
        counts = counts_in(text)
        # Deno's count of failed steps takes in the groups around them.
        run.count(passed, max(counts.get("failed", 0), len(run.failures)), skipped)
        run.retried(counts.get("flaky", 0))
        if word == "FAILED":
            run.red = "a test failed"
        self.reset()

    @on(r"\| All files *+(?:\|[ \d.]++)*?\| *+(\d+\.\d+) \|$")
    def covered_lines(self, percent: str) -> None:
        if self.last and self.last.closed:
            self.last.coverage = float(percent)

    @on(r"error: Coverage threshold not met")
    def threshold_missed(self) -> None:
        if self.last and self.last.closed:
            self.last.threshold = "coverage is below its threshold"

    @on(r"(?:SIGINT )?The following tests were pending:")
    def interrupted(self) -> None:
        if self.current and not self.test_is_printing:
            self.run.stopped = "the run was ended while a test was running"
            self.current = None
            self.reset()

    @on(r"error: Test failed( because .*)?$")
    def failed(self, reason: str) -> None:
        """After `only`, or an uncaught error under TAP or JUnit, nothing else is red."""
        if not self.test_is_printing:
            self._ending().red = f"deno test failed{reason}"

    @on(r"error: No test modules found")
    def nothing(self) -> None:
        if not self.current:
            self.close().count(0)

    @on(r"  hint: Re-run with --no-check to skip type-checking")
    def types_failed(self) -> None:
        """`deno check` prints the same errors without this hint."""
        if self.current:
            return
        errors = re.findall(r"(TS\d+ \[ERROR\].*?)\n    at (\S+):\d+:\d+", self.before(), re.DOTALL)
        run = self.close()
        run.red = "type checking failed"
        for message, file in errors:
            run.fail(_path(file), f"{message}\n")

    @on(r"    at (file://\S+):\d+:\d+$", needs=("error: ",))
    def module_failed(self, file: str) -> None:
        problem = r"\nerror: ((?:SyntaxError: |Module not found ).*)(?:\n *\d* \|.*)*\Z"
        found = None if self.current else re.search(problem, self.before())
        if found:
            self.did_not_load(found[1], file)
        else:
            self.keep_capturing()

    @on(r"error: The module's source code could not be parsed: (.*) at (file://\S+):\d+:\d+$")
    def did_not_load(self, cause: str, file: str) -> None:
        """Any of Deno's commands may have printed this, so it is no run of tests."""
        if self.current:
            self.keep_capturing()
            return
        run = self._ending()
        run.kind = CheckKind.OTHER
        run.opened = False  # before a run of tests, it did not stop the job
        run.red = f"{posixpath.basename(file)} did not load: {cause}"

    def _ending(self) -> Run:
        run = self.aside(Role.WRAPPER)
        run.opened = True
        run.closed = True
        return run


class _FileSelection(Selection):
    test_endings = SCRIPT_ENDINGS
    needs_whole_suite = True

    def fits(self, expansion: Expansion) -> bool:
        """The command itself, or a task that is nothing else and is handed the files."""
        steps = expansion.steps
        if len(steps) > 2 or len(steps) != len(expansion.commands):
            return False
        return all(step.program == "deno" for step in steps) and "--" not in steps[-1].arguments

    def command_for(self, command: str, planned: Sequence[str]) -> str:
        return f"{command} {shlex.join(f'./{path}' for path in sorted(planned))}"


def _setup(*keys: Key) -> Setup:
    return Setup(keys=dict.fromkeys(_CONFIG_FILES, keys))


class Deno(Runner):
    name = "deno"
    output = Output(DenoReader, wrong_value="AssertionError")
    test_setup = _setup(("test",), ("exclude",))
    lint_setup = _setup(("lint",), ("exclude",), ("compilerOptions",))
    selection = _FileSelection()
    ecosystem = "node"  # a script in package.json comes first
    manifests = r"deno\.jsonc?"
    script_manifest = "deno.json"

    def detect(self, package: Package) -> None:
        file = next(filter(package.has, _CONFIG_FILES), None)
        if file is None:
            return
        if not package.has_check(CheckKind.TESTS):
            _detect_tests(package, package.table(file))
        if not package.has_check(CheckKind.LINT):
            package.add(CheckKind.LINT, "deno lint", "deno lint")
        if not package.has_check(CheckKind.TYPES):
            package.add(CheckKind.TYPES, "deno check", "deno check .")

    def follow(self, step: Step, source: Source, expansion: Expansion) -> list[str]:
        if step.program != "deno" or "task" not in step.arguments:
            return []
        from ..source import inside

        commands: list[str] = []
        for file in _CONFIG_FILES:
            tasks = as_table(source.table(inside(expansion.cwd, file)), "tasks")
            names = _with_dependencies(step.scripts, tasks)
            expansion.script_keys.setdefault(file, set()).update(("tasks", each) for each in names)
            commands += (_command_of(tasks[name]) for name in names if name in tasks)
        return commands


def _detect_tests(package: Package, settings: Json) -> None:
    is_workspace = "workspace" in settings
    if "test" in as_table(settings, "tasks"):
        package.add(CheckKind.TESTS, "deno task test", "deno task test")
    elif is_workspace or package.has_match(_TEST_FILE):
        # Without the permissions that any other runner has, sound tests would fail.
        package.add(CheckKind.TESTS, "deno test", "deno test --allow-all")
    if is_workspace:
        package.cover_nested()


def _with_dependencies(asked_for: Sequence[str], tasks: Json) -> list[str]:
    names = list(asked_for)
    for name in names:
        match tasks.get(name):
            case {"dependencies": [*needed]}:
                names += [each for each in map(str, needed) if each not in names]
            case _:
                pass
    return names


def _command_of(task: object) -> str:
    return task if isinstance(task, str) else str(as_table(task).get("command", ""))


RUNNER = Deno()
