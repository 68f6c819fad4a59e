"""Which package of the live environment a failure lacks."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from importlib.metadata import Distribution, distributions
from pathlib import Path

from ....source import Source
from ...installing import Machine
from ..names.installation import installation_of
from ..requirements import declared
from .lists import name_in
from .manager import Manager, live_program_folders
from .programs import is_python_program
from .venv import Venv

_MODULE = (
    r"No module named '?([\w.]*\w)"
    r'|Cannot find implementation .* named "([\w.]+)|Import "([\w.]+)" could not be'
)
_PROGRAM = (
    r"([\w.+-]+): (?:command )?not found|Failed to spawn: `([\w.+-]+)`|cannot run ([\w.+-]+):"
    r"|No such file or directory: '([\w.+-]+)'|/bin/([\w.+-]+): No such file"
)
_DISTRIBUTION = r"No package metadata was found for ([\w.-]+)|Missing required plugins: ([\w.-]+)"
# What pytest says where a plug-in is missing, and how that plug-in's code would spell it.
_OF_A_PLUGIN = {
    r"fixture '(\w+)' not found": r"""def {0}\(|name=["']{0}["']|^{0} = """,
    r"unrecognized arguments: (?:\S+ )*?(--?[a-zA-Z][\w-]*)": r"""["']{0}["']""",
    r"Unknown config option: (\w+)": r"""["']{0}["']""",
    r"'(\w+)' not found in `markers`": r"""["']{0}[(:]""",
    r"(async def) functions are not natively supported": r"iscoroutinefunction",
}
_POINTING = r"site-packages/{0}[/.]|(?:module|from|named) '{0}['.]|(?<![\w./]){0}\.(?!py\b)\w"
_IN_ANY_TRACEBACK = ("pytest", "pluggy")


class Causes:
    def __init__(
        self, venv: Venv, manager: Manager, source: Source, machine: Machine, named: Sequence[Path]
    ) -> None:
        self._venv = venv
        self._manager = manager
        self._source = source
        self._machine = machine
        self._named = named

    def of(self, output: str) -> str | None:
        causes = (self._modules, self._programs, self._plugins, self._versions)
        return next((cause for find in causes for cause in find(output)), None)

    def _modules(self, output: str) -> Iterator[str]:
        for module in _names(_MODULE, output):
            path = module.replace(".", "/")
            for name, package in self._only_live.items():
                if any(re.match(rf"{path}[/.]", str(file)) for file in package.files or ()):
                    yield self._undeclared(module, name)
            if any(any(site.glob(f"{path}.*")) or (site / path).is_dir() for site in self._sites):
                yield from self._versions(output)
                yield self._undeclared(module, module)
        for name in map(name_in, _names(_DISTRIBUTION, output)):
            if name in self._only_live:
                yield self._undeclared(name, name)

    def _programs(self, output: str) -> Iterator[str]:
        folders = [each / "bin" for each in self._named]
        folders += live_program_folders(self._manager.folder, self._machine)
        for program in _names(_PROGRAM, output):
            for name, package in self._only_live.items():
                if any(str(file).endswith(f"/bin/{program}") for file in package.files or ()):
                    yield self._undeclared(program, name)
            if any(
                path.exists() and is_python_program(path) for path in (f / program for f in folders)
            ):
                yield self._undeclared(program, program)

    def _plugins(self, output: str) -> Iterator[str]:
        for complaint, spelling in _OF_A_PLUGIN.items():
            for word in _names(complaint, output):
                pattern = re.compile(spelling.format(re.escape(word)), re.MULTILINE)
                plugins = sorted(self._only_live, key=lambda name: not name.startswith("pytest"))
                for name in plugins:
                    if any(map(pattern.search, _code_of_plugin(self._only_live[name]))):
                        yield self._undeclared(name, name)

    def _versions(self, output: str) -> Iterator[str]:
        for name, clean in self._clean.items():
            live = self._live.get(name)
            if live is None or live.version == clean.version or name in _IN_ANY_TRACEBACK:
                continue
            tops = {re.split(r"[/.]", str(file))[0] for file in clean.files or ()}
            modules = "|".join(map(re.escape, {name, *tops} - {"", "__pycache__"}))
            if re.search(_POINTING.format(f"(?:{modules})"), output):
                here = f"`{name}` is {live.version} in your environment"
                yield f"{here}, but {clean.version} is declared"

    def _undeclared(self, shown: str, name: str) -> str:
        if name_in(name) in declared(self._source):
            return (
                f"`{shown}` is installed, but not declared for tests (add `{name}` to a `dev` or "
                f"`test` group, or to {self._manager.manifest})"
            )
        what = "it" if name_in(shown) == name_in(name) else f"`{name}`"
        return f"`{shown}` is installed, but not declared (add {what} to {self._manager.manifest})"

    @cached_property
    def _sites(self) -> list[Path]:
        """Where the live check found its packages, the likeliest first."""
        live = installation_of(self._machine.root, self._manager.folder)
        prefixes = [
            *self._named,
            *([] if live else [self._venv.base.prefix, Path.home() / ".local"]),
        ]
        sites = [site for prefix in prefixes for site in prefix.glob("lib/python3*/*-packages")]
        return [*sites, *(live.sites if live else ())]

    @cached_property
    def _live(self) -> dict[str, Distribution]:
        return _installed_in(self._sites)

    @cached_property
    def _clean(self) -> dict[str, Distribution]:
        return _installed_in([self._venv.packages])

    @cached_property
    def _only_live(self) -> dict[str, Distribution]:
        own = {name_in(package.name) for package in self._manager.own}
        return {k: v for k, v in self._live.items() if k not in self._clean and k not in own}


def _names(pattern: str, output: str) -> list[str]:
    found = (next(filter(None, each.groups())) for each in re.finditer(pattern, output))
    return list(dict.fromkeys(found))[:20]


def _installed_in(sites: Sequence[Path]) -> dict[str, Distribution]:
    found = list(distributions(path=list(map(str, sites))))
    return {name_in(each.metadata["Name"] or ""): each for each in reversed(found)}


def _code_of_plugin(package: Distribution) -> Iterator[str]:
    if any(each.group == "pytest11" for each in package.entry_points):
        for file in package.files or ():
            if file.suffix == ".py" and Path(str(file.locate())).is_file():
                yield file.read_binary().decode(errors="replace")
