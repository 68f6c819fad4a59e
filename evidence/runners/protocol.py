"""What holdsup asks of a test runner, a linter or a type checker.

Reading a log imports this module and the runner's own. So both import the engines for detection,
probes and replay only for their types, or inside the method that needs them.
"""

from __future__ import annotations

import posixpath
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from ...core.records import CheckKind

if TYPE_CHECKING:
    from pathlib import Path

    from ..change import Change
    from ..checks import Check
    from ..detection.package import Package
    from ..logs.reader import Reader
    from ..logs.run import Run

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
    tests_print_first: bool = False  # a test may print before the runner has printed anything
    has_one_summary: bool = False  # for the whole run, and not for each package
    id_separator: str = ""  # in each test's id, and in no id of a file that did not load
    wrong_value: str = ""  # a pattern for a failure that is a wrong value, and not an error
    not_started: str = ""  # a pattern for a whole line that says that nothing was run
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


class Runner(Protocol):
    """A runner subclasses this, gives its name, and overrides the parts that it has."""

    name: str  # as in the registry, and in core/tools.py
    output: Output = Output()
    test_setup: Setup = Setup()
    lint_setup: Setup = Setup()  # for type checks too
    ecosystem: str = ""  # runners that share one are alternatives for the same packages
    manifests: str = ""  # a pattern for the name of a file that makes its folder a package

    def detect(self, package: Package) -> None:
        """Add the checks that it gives a package, with `package.add`."""

    def missing(self, check: Check, root: Path) -> str | None:
        """What a check that runs it lacks, apart from the command's first program."""
        return None
