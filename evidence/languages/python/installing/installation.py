"""One Python environment. Its dependencies are kept, and each copy gets a thin one of links."""

import json
import os
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path

from .....core.records import Tool
from ....snapshots.checkout import remove
from ....source import Source
from ....workspaces.processes import Launch
from ...installing import Installation, Machine, Place, Site, ToolFailed
from ..requirements import declared
from .building import Workshop, backend_call, short_digest
from .commands import Commands
from .interpreters import Interpreter, interpreter_for
from .manager import Manager, NotInRegistry
from .manifests import Package
from .own import install_own, requirements_to_build
from .poetry import Poetry
from .programs import hide_live_programs, lend_managers, reachable
from .uv import Uv
from .venv import Venv

_COMPILE = "import compileall, sys; compileall.compile_dir(sys.argv[1], quiet=2, workers=0)"
_RUNNER = "pytest"  # many projects install it by hand, in CI too
_NOT_INSTALLED = "does not build, so the check ran without installing it"


class PythonInstallation(Installation):
    linked = ("venv", "runner")

    def __init__(self, manager: Manager, source: Source, machine: Machine) -> None:
        self.tool = manager.tool
        self.folder = manager.folder
        self.files = manager.files
        self.notes = self._notes = list(manager.notes)
        self._manager = manager
        self._source = source
        self._machine = machine
        self._named: list[Path] = []  # live environments that a command named
        self._is_set_up = False
        self._lacks_its_runner = False

    @cached_property
    def _python(self) -> Interpreter:
        python, notes = interpreter_for(self._source, self.folder, self._machine)
        self._notes += notes
        return python

    def expect(self, runners: Collection[str]) -> None:
        self._lacks_its_runner = _RUNNER in runners and _RUNNER not in declared(self._source)

    def toolchain(self) -> Sequence[Tool]:
        version = self._manager.version(self._python)
        return [
            Tool("python", self._python.version),
            *([Tool(self.tool, version)] if version else []),
        ]

    def key(self) -> str:
        builds = [
            [each.name, each.backend, each.is_optional, requirements_to_build(each)]
            for each in self._manager.own
        ]
        python = [self._python.implementation, self._python.flags]
        parts = [self._manager.declared(), builds, python, self._lacks_its_runner]
        return json.dumps(parts, default=str)

    def install(self, site: Site) -> None:
        manager = self._manager
        workshop = Workshop(site, self._python, manager.supply)
        venv = Venv(site.folder / "venv", self._python).create()
        manager.install(workshop, venv)
        if self._lacks_its_runner and not (venv.programs / _RUNNER).exists():
            with suppress(NotInRegistry):
                manager.supply(workshop, [_RUNNER], self._runner(site.folder).create())
        for package in manager.own:
            builder = self._builder(package, site.folder)
            if package.backend is None or builder.folder.exists():
                continue
            if not manager.builds_itself(package):
                _equip(workshop, builder, package)
            elif isinstance(manager, Poetry):
                manager.lend_backend(builder.folder)
        for folder in (workshop.folder, site.tree):  # they may hold the user's settings
            remove(folder)
        self._compile(site, venv)

    def set_up(self, place: Place) -> None:
        """Made anew each time, so nothing lasts that a check installs."""
        venv = self._venv(place)
        for folder in (venv.folder, self._stand_ins(place)):
            remove(folder)
        venv.create()
        for package in self._manager.own:
            if not install_own(package, venv, self._source, place, partial(self._build, place)):
                self._notes.append(f"the package in {package.manifest} {_NOT_INSTALLED}")
        venv.take_from(Venv(place.kept / "venv", self._python))
        if (self._runner(place.kept).programs / _RUNNER).exists():
            venv.take_from(self._runner(place.kept))
            self._notes.append(
                f"{_RUNNER} is not declared, so holdsup fetched it to run the tests. Add it to "
                f"{self._manager.manifest}"
            )
        self._stand_ins(place).mkdir()
        lend_managers(self._stand_ins(place), place, self._source, self.folder, self._machine)
        hide_live_programs(self._stand_ins(place), self._machine)
        self._is_set_up = True

    def enter(self, launch: Launch, place: Place) -> Launch:
        venv = self._venv(place)
        if self._is_set_up:
            commands = Commands(venv, place, self._source, self._machine.root)
            launch = commands.turned(launch)
            self._named += commands.named
            self._notes += [note for note in commands.notes if note not in self._notes]
        variables = {
            "PATH": os.pathsep.join(
                map(str, (venv.programs, self._stand_ins(place), launch.env["PATH"]))
            ),
            "VIRTUAL_ENV": str(venv.folder),
            "PYTHONNOUSERSITE": "1",
            "UV_PROJECT_ENVIRONMENT": str(venv.folder),
            "UV_PYTHON": str(venv.python),
            "UV_NO_SYNC": "1",
            "UV_OFFLINE": "1",
            "UV_CACHE_DIR": str(place.cache / "uv-cache"),  # not with what `uvx` has fetched
            "UV_TOOL_DIR": str(place.cache / "uv-tools"),
        }
        return replace(launch, env={**launch.env, **variables})

    def cause(self, output: str, kept: Path) -> str | None:
        from .causes import Causes

        venv = Venv(kept / "venv", self._python)
        causes = Causes(venv, self._manager, self._source, self._machine, self._named)
        return causes.of(output)

    def _venv(self, place: Place) -> Venv:
        return Venv(place.cache / "venv", self._python)

    def _runner(self, kept: Path) -> Venv:
        return Venv(kept / "runner", self._python)

    def _stand_ins(self, place: Place) -> Path:
        return place.cache / "programs"

    def _builder(self, package: Package, kept: Path) -> Venv:
        name = short_digest(self._manager.builds_itself(package), requirements_to_build(package))
        return Venv(kept / "builders" / name, self._python)

    def _build(self, place: Place, package: Package, result: Path) -> None:
        manager, builder = self._manager, self._builder(package, place.kept)
        if isinstance(manager, Uv) and manager.builds_itself(package):
            uv = reachable(manager.program, place, self._machine)
            argv = [str(uv), "build-backend", "build-editable", str(result)]
        else:
            backend = package.backend or ""
            argv = backend_call(builder, place.kept, "editable", result, backend, package.settings)
        path = os.pathsep.join([str(builder.programs), self._machine.variables["PATH"]])
        place.run(argv, package.folder, {"PATH": path})

    def _compile(self, site: Site, venv: Venv) -> None:
        """Checks cannot write bytecode there, and would compile each package on every run."""
        start = [str(self._python.path), "-I", "-S", "-c", _COMPILE]
        others = (f"{each}/lib/*/site-packages" for each in ("builders/*", "runner"))
        for packages in (
            venv.packages,
            *(each for glob in others for each in site.folder.glob(glob)),
        ):
            if any(packages.iterdir()):
                with suppress(ToolFailed):
                    site.build([*start, str(packages)], site.folder)
        if (venv.programs / "pytest").exists():  # it compiles its plug-ins in a way of its own
            argv = [
                str(venv.python),
                "-I",
                "-m",
                "pytest",
                "-c",
                os.devnull,
                "--version",
                "--version",
            ]
            with suppress(ToolFailed):
                site.build(["sh", "-c", '"$@" >/dev/null 2>&1', "sh", *argv], venv.programs)


def _equip(workshop: Workshop, builder: Venv, package: Package) -> None:
    try:
        workshop.equip(builder.create(), requirements_to_build(package), package.manifest)
    except NotInRegistry:
        if not package.is_optional:
            raise
