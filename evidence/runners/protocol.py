"""What holdsup asks of a test runner, a linter or a type checker.

Reading a log imports this module and the runner's own. So both import the engines for detection,
probes and replay only for their types, or inside the method that needs them.
"""

from __future__ import annotations

import posixpath
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from ...core.records import CheckKind, Json

if TYPE_CHECKING:
    from pathlib import Path

    from ...core.commands import Step
    from ..change import Change
    from ..checks import Check
    from ..checks.context import RunContext
    from ..checks.expansion import Expansion
    from ..checks.probes import ProbeResults
    from ..coverage import Meter
    from ..detection.package import Package
    from ..exams.running import Examining
    from ..logs.limits import Budget
    from ..logs.reader import Reader
    from ..logs.run import Run
    from ..source import Source
    from ..workspaces import Workspace
    from .formats.sarif.analysis import Analysis

Key = tuple[str, ...]  # the path to a value in a TOML or JSON file


class JsonReport(NamedTuple):
    """A report that is one JSON value. The registry lists the keys that it may start with."""

    read: Callable[[Run, Any], None]  # may raise where the report has another form
    proof: str = ""  # a pattern that tells it from other JSON with the same first key
    kind: CheckKind = CheckKind.TESTS


class Output(NamedTuple):
    """What it prints, and how to read that."""

    console: type[Reader] | None = None
    events: type[Reader] | None = None  # one JSON event a line
    report: JsonReport | None = None
    # Reads a file whole, given its text and its folder. It finds no run in another kind of file.
    document: Callable[[str, Path | None, Budget], list[Run]] | None = None
    sarif: Callable[[Run, Analysis], None] | None = None  # where its SARIF means more than errors
    files: tuple[str, ...] = ()  # globs for the names of the reports that a check may write
    companions: tuple[str, ...] = ()  # likewise, for the files that those refer to
    asks_for_a_report: str = ""  # a pattern for a command that must print or write one
    told_once: Callable[[list[Run]], list[Run]] | None = None  # for runs of several forms
    tests_print_first: bool = False  # a test may print before the runner has printed anything
    has_one_summary: bool = False  # for the whole run, and not for each package
    ids_have_places: bool = False  # so a failure that is a place alone is one that did not load
    wrong_value: str = ""  # a pattern for a failure that is a wrong value, and not an error
    fatal: str = ""  # a pattern for the id of a lint or type error that hides other errors
    not_started: str = ""  # a pattern for a whole line that says that it could not set itself up
    no_summary: str = ""  # the detail of a run that has ended well if its exit code says so
    builds_tests: bool = False  # so where its build fails in a check of tests, they fail
    versions: Mapping[str, str] = {}  # by tool, a pattern for the text before its version


class Setup:
    """The files, and the parts of shared files, that configure it. Replay takes these back."""

    def __init__(
        self,
        files: str = "",
        *,
        paths: str = "",
        keys: Mapping[str, Sequence[Key]] | None = None,
        sections: Mapping[str, Sequence[str]] | None = None,
    ) -> None:
        self.files = files  # a pattern for the name of a file in any folder
        self.paths = paths  # a pattern for a path from the project's root
        self.keys = keys or {}  # by the name of a TOML or JSON file
        self.sections = sections or {}  # by the name of an INI file, how its sections start

    def has_changed_file(self, change: Change, path: str) -> bool:
        """Whether a file that `files` does not name is set-up because of what it holds."""
        return False

    def changed_keys(self, change: Change, path: str) -> Sequence[Key]:
        return self.keys.get(posixpath.basename(path), ())

    def runs_doctests(self, change: Change, check: Check, commands: str) -> bool:
        """Whether, in the base, the check ran the examples in documentation."""
        return False


class Probe:
    """Gets more from a run than it prints, without changing the user's command."""

    measured_endings: tuple[str, ...] = ()  # of the files whose coverage it measures when asked
    maps_calls = False  # it can write down which functions each test calls

    def install(self, context: RunContext) -> None:
        """Add files and variables to a run, so that it does what the context asks."""

    def read(self, report: Json, results: ProbeResults) -> None:
        """Take in a file `NAME-*.report` that the run wrote to the context's folder."""


class Interpreter:
    """Measures coverage under any runner. A runner that measures by itself does so in its probe."""

    def start(self, context: RunContext, paths: Collection[str]) -> None:
        """Add files and variables to a run, so that it measures those paths that it can."""

    def read(self, context: RunContext, workspace: Workspace, meter: Meter) -> None:
        """Give the meter the lines that ran."""

    def leaves_code_out(self, source: Source) -> bool:
        """Whether the project's own coverage settings may keep some code out of the total."""
        return False


class Selection:
    """How to run a part of the suite. Unless `command_for` does it, the probe follows the plan."""

    test_endings: tuple[str, ...] = ()  # of the files that it can be given
    by_test = False  # its probe picks single tests, times them, and can stop between them
    needs_whole_suite = False  # the command must not choose tests by itself

    def fits(self, expansion: Expansion) -> bool:
        """Whether a command of this form can be narrowed."""
        return True

    def command_for(self, command: str, planned: Sequence[str]) -> str:
        return command

    def to_repeat(self, failures: Sequence[str], planned: Sequence[str]) -> list[str]:
        """What to plan, so that these failed tests run again: by default, their files."""
        from ...core.case_ids import CaseId

        return [CaseId(failure).place for failure in failures]


class Reach:
    """Which of the base's tests an edit of the tests can affect. By default, any of them.

    `paths` are the files that replay would take back. A runner answers one of the two questions.
    """

    def affected(
        self, change: Change, paths: Sequence[str], expansion: Expansion
    ) -> list[str] | None:
        """The files of those tests, where the runner keeps the others apart."""
        return None

    def additions(self, change: Change, paths: Sequence[str]) -> Json | None:
        """Where tests were only added, what its probe must watch to see that they affect none.

        Each process then writes a file `*.watched`, with the `trace` that an old test may have
        met, and with what it did `outside` itself. Both are null where there is none.
        """
        return None


class Written(NamedTuple):
    """A command that a project has written down, and that may run its tests."""

    command: str
    file: str
    cwd: str = "."
    name: str = ""  # of its recipe, where it is one
    objection: str = ""  # why it is not to be run, where the command alone does not show that
    is_plain: bool = True  # its expansion shows all that it sets
    is_for_ci: bool = False  # so it was not written for a developer's machine


class Runner(Protocol):
    """A runner subclasses this, gives its name, and overrides the parts that it has."""

    name: str  # as in the registry, and in core/tools.py
    output: Output = Output()
    test_setup: Setup = Setup()
    lint_setup: Setup = Setup()  # for type checks too
    probe: Probe = Probe()
    interpreter: Interpreter = Interpreter()
    selection: Selection | None = None
    reach: Reach = Reach()
    ecosystem: str = ""  # runners that share one are alternatives for the same packages
    manifests: str = ""  # a pattern for the name of a file that makes its folder a package
    script_manifest: str = ""  # the name of the one that holds the scripts that `follow` finds

    @property
    def picks_single_tests(self) -> bool:
        """Whether running a few tests again is cheap, however slow the suite is."""
        return self.selection is not None and self.selection.by_test

    def detect(self, package: Package) -> None:
        """Add the checks that it gives a package, with `package.add`."""

    def follow(self, step: Step, source: Source, expansion: Expansion) -> list[str]:
        """The project's scripts that a step runs through it. Notes where they are written."""
        return []

    def written(self, package: Package) -> list[Written]:
        """The commands by which it runs each of the package's recipes."""
        return []

    def scripts(self, package: Package, is_wanted: Callable[[str], bool]) -> list[Written]:
        """The package's scripts with these names, whatever they do."""
        return []

    def command_for_files(self, package: Package, paths: Sequence[str]) -> str | None:
        """A command that runs these test files of its own, though its settings leave them out."""
        return None

    def command_for_label(self, package: Package, label: str, usual: Sequence[str]) -> str | None:
        """One for the tests with this marker or tag, where the usual commands leave those out."""
        return None

    def examining(self) -> Examining | None:
        """How it runs an exam, if it can."""
        return None

    def hints(self, package: Package) -> list[Written]:
        """Commands that may run the package's tests, to name where none is detected."""
        return []

    def stand_in(self, step: Step, package: Package, folder: str) -> str | None:
        """A command that does the same as a step without this launcher, where there is one."""
        return None

    def amend(self, command: str) -> str:
        """Any check's command as it is run. What does not concern this runner stays as it is."""
        return command

    def runs_package(self, step: Step, folder: str, package: Package) -> bool:
        """Whether a step in a folder above a package is sure to run that package's tests too."""
        return False

    def checks_only_a_part(self, step: Step) -> str:
        """Why a step of its own cannot be green, where its arguments leave work out."""
        return ""

    def keep_from_watching(self, context: RunContext) -> None:
        """See to it that, wherever any check starts it, it ends and waits for no edit."""

    def missing(self, check: Check, root: Path) -> str | None:
        """What a check lacks before it can start, apart from the command's first program."""
        return None
