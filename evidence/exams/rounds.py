"""Run some of an exam's files in a copy, again and again while that gives more tests an answer."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from ...core.groups import grouped
from ...core.records import new_id
from ...core.text import sniff_encoding
from ..checks.builds import BuiltPackages
from ..checks.environment import project_environment
from ..detection.package import Package
from ..languages import missing_dependency
from ..layout import is_code, is_test_setup
from ..source import folders_above, inside
from ..workspaces import Finished, Workspace
from .answers import Answer, Result
from .finding import Found, without
from .laid import Laid, lay
from .marking import Ending, Marking, shown
from .running import Run, shell_words
from .style import exam_style_of
from .usages import Choice, examinings

_MOST_ROUNDS = 12
_MOST_TIMEOUTS = 2
_MOST_OUTPUT = 32 << 20
_RED = (Result.FAILED, Result.NOT_LOADED)


@dataclass
class Outcome:
    answers: list[Answer] = field(default_factory=list[Answer])
    trouble: str | None = None
    timed_out: bool = False


class _Output:
    """Keeps what a run prints to itself."""

    def __init__(self, tick: Callable[[], None]) -> None:
        self.data = bytearray()
        self.last = time.time()
        self._tick = tick

    def receive(self, chunk: bytes) -> None:
        if chunk:
            self.last = time.time()
            self.data += chunk
            if len(self.data) > _MOST_OUTPUT:
                del self.data[_MOST_OUTPUT // 4 : _MOST_OUTPUT // 2]
        self._tick()

    @property
    def text(self) -> str:
        return self.data.decode(errors="replace")


class Rounds:
    def __init__(
        self,
        choice: Choice,
        source: Laid,
        workspace: Workspace,
        seconds: float,
        tick: Callable[[], None],
    ) -> None:
        self._examining, self._usage = choice
        self._source = source
        self._workspace = workspace
        self._seconds = seconds
        self._tick = tick
        self._laid: dict[str, bytes | None] = {}
        self._timeouts = 0
        self._trouble: str | None = None

    def outcome(self, paths: Sequence[str], tests: Sequence[Found]) -> Outcome:
        workspace = self._workspace
        self._remove_ignored_setup(paths)
        built = BuiltPackages(self._source.under, workspace.root, workspace.folder, "")
        is_built = all(self._build(command, folder) for command, folder in self._usage.builds)
        run = self._new_run(paths, tests)
        if command := self._examining.warm_up(run):
            self._execute(command, run.cwd, run.variables, self._seconds)
        workspace.forget_from_now()
        answers = self._answers(paths, tests)
        # A recipe may build what the tests have no use for.
        is_built = is_built or all(each.result not in _RED for each in answers)
        if not self._timeouts and (builds := built.outdated()):
            self._trouble = None
            is_built = all(self._build(each.command, each.folder) for each in builds)
            answers = self._answers(paths, tests)
        if not is_built:
            self._trouble = "a build that comes before the tests failed."
        return Outcome(answers, self._trouble, bool(self._timeouts))

    def _build(self, command: str, folder: str) -> bool:
        return self._execute(command, folder, {}, self._seconds)[0].exit_code == 0

    def _remove_ignored_setup(self, paths: Sequence[str]) -> None:
        """No change shows a file that git ignores, so the base cannot take it back."""
        copy = self._workspace.folder
        for folder in {folder for path in paths for folder in folders_above(path)}:
            if (copy / folder).is_dir() and (copy / folder).resolve().is_relative_to(copy):
                for path in [inside(folder, each.name) for each in (copy / folder).iterdir()]:
                    if is_test_setup(path) and path not in self._source:
                        lay(copy, path, None)

    def _answers(self, paths: Sequence[str], tests: Sequence[Found]) -> list[Answer]:
        for path, content in self._source.files.items():
            self._laid[path] = self._as_laid(path, content)
            lay(self._workspace.folder, path, self._laid[path])
        answers: list[Answer] = []
        for batch in self._examining.batches(paths, self._source):
            own = [each for each in tests if each.question.path in batch]
            answers += self._answers_of(batch, own, tests)
        by_question = {each.question: each for each in reversed(answers)}
        for each in answers:  # a test that several files share must pass in all of them
            if each.result in _RED or by_question[each.question].result is Result.NOT_RUN:
                by_question[each.question] = each
        return list(by_question.values())

    def _as_laid(self, path: str, content: bytes) -> bytes:
        """Few compilers read UTF-16, and some stumble on a byte-order mark."""
        style = exam_style_of(path)
        if not (style and is_code(path)):
            return content
        text = self._source.text(path)
        unfocused = style.unfocused(path, text)
        is_fit = unfocused == text and sniff_encoding(content) == "utf-8" and b"\r" not in content
        return content if is_fit else unfocused.encode(errors="replace")

    def _answers_of(
        self, paths: list[str], own: Sequence[Found], tests: Sequence[Found]
    ) -> list[Answer]:
        marking = Marking(self._source, tests)
        deadline = time.monotonic() + self._seconds
        output, is_doubted = "", False
        for _ in range(_MOST_ROUNDS if self._timeouts < _MOST_TIMEOUTS else 0):
            run = self._new_run(paths, [each for each in marking.open if each in own])
            answered, removed = len(marking.answers), len(marking.obstacles)
            finished, output = self._round(run, marking, deadline - time.monotonic())
            is_doubted = self._is_doubted(run, finished)
            waiting = {each.question.path for each in marking.open if each in own} - marking.closed
            has_moved = run.is_mended or len(marking.answers) > answered
            if is_doubted or finished.exit_code is None or not (waiting and has_moved):
                break
            paths = [path for path in paths if path not in marking.closed]
            for path, found in _by_path(marking.obstacles[removed:]).items():
                if run.text(path):
                    run.write(path, without(run.text(path), found))
        answers = [self._fair(each, is_doubted) for each in marking.answers.values()]
        left = [each.question for each in marking.open if each in own]
        return [*answers, *(Answer(each, Result.NOT_RUN, shown(output)) for each in left)]

    def _round(self, run: Run, marking: Marking, seconds: float) -> tuple[Finished, str]:
        command = self._examining.command(run)
        finished, output = self._execute(command, run.cwd, run.variables, max(seconds, 1))
        reports = self._examining.read(run, output.text)
        # Where a run is only slow, the test that it ends in is not to blame.
        hung_before = time.time() - finished.seconds / 3 if finished.timed_out else None
        known = len(marking.obstacles), len(marking.closed)
        marking.take(reports, Ending(output.text, hung_before, output.last))
        is_explained = known != (len(marking.obstacles), len(marking.closed))
        is_whole = not any(each in run.tests for each in marking.open)
        has_begun = is_explained or any(each.names for each in reports)
        # A file may hold no test that its runner takes for one.
        has_begun |= bool(reports) and finished.exit_code in self._examining.usual_exits
        name = self._examining.tools[0]
        if finished.timed_out:
            self._timeouts += 1
            if not (is_explained and is_whole):
                limit = f"{self._seconds:g} s"
                self._trouble = f"the time limit of {limit} ran out. Raise it with --timeout."
        elif finished.error:
            self._trouble = f"{name} could not be run in a copy of the project."
        elif not (has_begun or run.is_mended) and (finished.exit_code or run.tests):
            self._trouble = f"{name} did not start them. Check that it is installed, and runs."
        return finished, output.text

    def _is_doubted(self, run: Run, finished: Finished) -> bool:
        if finished.doubt:
            self._trouble = "the run may have used something other than the source in its copy."
            return True
        for path in run.paths:
            file = self._workspace.folder / path
            if self._laid[path] != (file.read_bytes() if file.is_file() else None):
                self._trouble = "the run changed the tests' own files."
                return True
        return False

    def _fair(self, answer: Answer, is_doubted: bool) -> Answer:
        if is_doubted:
            return replace(answer, result=Result.NOT_RUN, missing=())
        is_for_a_runner = any(each.tools[0] in answer.missing for each in examinings())
        is_declared = missing_dependency(answer.output, self._source.under) is not None
        if answer.result in _RED and (is_for_a_runner or is_declared):
            self._trouble = "a package that they need is not installed. Install it."
            return replace(answer, result=Result.NOT_RUN, missing=())
        return answer

    def _new_run(self, paths: Sequence[str], tests: Sequence[Found]) -> Run:
        workspace, source, usage = self._workspace, self._source, self._usage
        folder = workspace.scratch / new_id()
        folder.mkdir()
        package = Package(source, workspace.root, usage.folder, ())
        return Run(list(paths), usage, package, source, workspace, folder, list(tests), self._laid)

    def _execute(
        self, command: str, cwd: str, variables: dict[str, str], seconds: float
    ) -> tuple[Finished, _Output]:
        workspace = self._workspace
        temp = workspace.scratch / "tmp"
        temp.mkdir(exist_ok=True)
        env = {**project_environment(workspace.root, cwd), "TMPDIR": str(temp), **variables}
        exports = [f"export {shell_words([each])}; " for each in self._usage.variables]
        output = _Output(self._tick)
        argv = ["sh", "-c", "".join([*exports, command])]
        finished = workspace.run(argv, cwd=cwd, env=env, timeout=seconds, on_output=output.receive)
        return finished, output


def _by_path(tests: Sequence[Found]) -> dict[str, list[Found]]:
    return grouped(tests, lambda each: each.question.path)
