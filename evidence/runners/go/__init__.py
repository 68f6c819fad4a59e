"""The go command: its tests, vet and build."""

from __future__ import annotations

import os
import posixpath
import re
import shlex
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from ....core.records import CheckKind
from ....core.text import decode
from ..protocol import Output, Probe, Runner, Selection
from ..shared.apart import Apart
from .events import GoEventReader
from .reader import GoReader
from .tags import tags_needed

if TYPE_CHECKING:
    from ....core.commands import Step
    from ...change import Change
    from ...checks.context import RunContext
    from ...checks.expansion import Expansion
    from ...detection.package import Package
    from ...exams.running import Examining
    from ...languages.go.workspace import GoPackaging


_ALL_PACKAGES = "./..."
_PROFILE = "go.profile"
_NOT_STARTED = (
    r"pattern \S+: directory prefix \S+ does not contain modules listed in go\.work.*",
    r"go: (?:download go\d|.* requires go >= |creating work dir|could not create module cache).*",
    r'(?:go|\S+\.go:\d+:\d+): (?:\S+@v\S+: (?:Get "|reading http|verifying|mkdir )).*',
    r"(?:go|\S+\.go:\d+:\d+): .*module lookup disabled by .*",
    r"(?:go: )?failed to initialize build cache at .*",
    r"(?:\S+ )?open \S*go-build\S*: (?:permission denied|operation not permitted|read-only).*",
)


def _measures_itself(expansion: Expansion) -> bool:
    flags = (flag for step in expansion.steps for flag in step.flags)
    return any(flag.startswith(("-cover", "--cover")) for flag in flags)


def _stored_flags() -> str:
    """Those of `go env -w`, which count only while the variable is empty."""
    usual = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config")
    if sys.platform == "darwin":
        usual = Path.home() / "Library/Application Support"
    try:
        text = decode(Path(os.environ.get("GOENV") or usual / "go/env").read_bytes())
    except OSError:
        return ""
    return " ".join(re.findall(r"(?m)^GOFLAGS=(.*)", text))


class _GoProbe(Probe):
    measured_endings = (".go",)

    def install(self, context: RunContext) -> None:
        # Its cache sees no file outside the module, and none that a test's child process reads.
        # It does go by GODEBUG, where a setting that it does not know has no other effect.
        context.prepend("GODEBUG", f"holdsup={context.folder.name}", ",")
        if re.search(r"\$[({]?GOFLAGS|(?m:^GOFLAGS\s*[:+]?= )", context.scripts):
            return  # the project's own variable, which ours would change, or make would export
        if not os.environ.get("GOFLAGS") and (stored := _stored_flags()):
            context.prepend("GOFLAGS", stored)
        # Or else it names no test that passes. Plain -v would make a test's `go build` talk too.
        context.prepend("GOFLAGS", "-test.v=true -count=1")
        if context.coverage and not _measures_itself(context.expansion):
            profile = context.folder / _PROFILE
            context.prepend("GOFLAGS", f"-coverpkg={_ALL_PACKAGES} -coverprofile={profile}")
            context.coverage_reports.append(_PROFILE)


class _PackageSelection(Selection):
    test_endings = ("_test.go",)

    def fits(self, expansion: Expansion) -> bool:
        return expansion.is_one_program and _ALL_PACKAGES in expansion.steps[0].arguments

    def command_for(self, command: str, planned: Sequence[str]) -> str:
        packages = sorted({f"./{posixpath.dirname(path)}" for path in planned})
        return command.replace(_ALL_PACKAGES, shlex.join(packages))

    def to_repeat(self, failures: Sequence[str], planned: Sequence[str]) -> list[str]:
        return list(planned)  # an id has a package's import path, and not its folder


class _Packages(Apart):
    """Each has a binary of its own, so `init` and `TestMain` reach no further than their folder."""

    test_files = r"^(?!.*testdata/).*_test\.go$"
    goes_outside = r"\b(?:os|ioutil|exec)\.(?:Write|Create|OpenFile|Rename|Remove|Symlink|Command)"

    def sharing_with(self, change: Change, paths: Sequence[str], expansion: Expansion) -> list[str]:
        folders = {posixpath.dirname(path) for path in paths}
        tests = (path for path in change.base.paths if re.search(self.test_files, path))
        return sorted(path for path in tests if posixpath.dirname(path) in folders)


def _modules(package: Package) -> GoPackaging:
    from ...languages.go.workspace import GoPackaging
    from ...languages.packaging import view_of

    return view_of(GoPackaging, package.source)


def go_in(package: Package) -> str:
    """Go refuses a module below a go.work that does not list it."""
    is_outside = package.has_above("go.work") and not _modules(package).workspace_of(package.folder)
    return "GOWORK=off go" if is_outside else "go"


class Go(Runner):
    name = "go"
    output = Output(
        GoReader,
        GoEventReader,
        ids_have_places=True,
        wrong_value=r"_test\.go:\d+: ",
        not_started="|".join(_NOT_STARTED),
    )
    probe = _GoProbe()
    selection = _PackageSelection()
    reach = _Packages()
    ecosystem = "go"
    manifests = r"go\.mod"

    def detect(self, package: Package) -> None:
        if not package.has("go.mod"):
            return
        go = go_in(package)
        if package.has_match(r".*_test\.go"):
            package.add(CheckKind.TESTS, "go test", f"{go} test ./...")
        package.add(CheckKind.LINT, "go vet", f"{go} vet ./...")
        package.add(CheckKind.BUILD, "go build", f"{go} build ./...")

    def command_for_files(self, package: Package, paths: Sequence[str]) -> str | None:
        if not package.has("go.mod") or not all(path.endswith("_test.go") for path in paths):
            return None
        texts = [package.text(path) for path in paths]
        tags = ",".join(sorted({tag for text in texts for tag in tags_needed(text)}))
        tests = [name for text in texts for name in re.findall(r"(?m)^func (Test\w*)\(", text)]
        folders = sorted({f"./{posixpath.dirname(path)}" for path in paths})
        options = ["-tags", tags] if tags else []
        return shlex.join(["go", "test", *options, "-run", f"^({'|'.join(tests)})$", *folders])

    def command_for_label(self, package: Package, label: str, usual: Sequence[str]) -> str | None:
        if any(re.search(rf"-tags[ =]\S*\b{re.escape(label)}\b", command) for command in usual):
            return None
        tests = [path for path in package.files if path.endswith("_test.go")]
        paths = [path for path in tests if label in tags_needed(package.text(path))]
        return self.command_for_files(package, paths) if paths else None

    def runs_package(self, step: Step, folder: str, package: Package) -> bool:
        """`./...` stops at each go.mod, so a module of a workspace must be named."""
        if not (step.tool and step.tool.name in (self.name, "gotestsum")) or step.chooses_tests:
            return False
        from ...languages.packaging import below

        modules = _modules(package)
        names = [f"./{below(folder, package.folder)}", *modules.import_words(package.folder)]
        patterns = {"all", "work", *(f"{name}/..." for name in names)}
        return modules.lists(folder, package.folder) and not patterns.isdisjoint(step.operands)

    def examining(self) -> Examining:
        from .exam import EXAMINING

        return EXAMINING


RUNNER = Go()
